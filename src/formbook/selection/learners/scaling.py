"""Rescaling that is learned from training rows. Blanks, and constant columns, become 0."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from formbook.selection.subsets import Floats, Table

_FARTHEST = 1e6  # a wild value in a new row must not overflow float32


class Scaling(NamedTuple):
    centre: Floats
    factor: Floats

    @classmethod
    def standard(cls, x: Table) -> Self:
        """To mean 0 and deviation 1, once blanks are filled with the mean."""
        blank = np.isnan(x)
        mean = np.where(blank, 0, x).sum(axis=0) / np.maximum(len(x) - blank.sum(axis=0), 1)
        squares = np.square(np.where(blank, 0, x - mean)).sum(axis=0)
        varies = np.fmax.reduce(x) > np.fmin.reduce(x)
        return cls(mean, _reciprocal(varies * np.sqrt(squares / (len(x) - 1))))

    @classmethod
    def unit_range(cls, x: Table) -> Self:
        """To the range from -1 to 1."""
        low, high = np.fmin.reduce(x), np.fmax.reduce(x)
        return cls((high + low) / 2, _reciprocal((high - low) / 2))

    def apply(self, x: Table) -> NDArray[np.float32]:
        """The scaled table as [column, row], with a last column of ones for intercepts."""
        scaled = np.ones((x.shape[1] + 1, len(x)), np.float32)
        scaled[:-1] = ((x - self.centre) * self.factor).clip(-_FARTHEST, _FARTHEST).T
        scaled[np.isnan(scaled)] = 0
        return scaled


def _reciprocal(spread: Floats) -> Floats:
    return np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
