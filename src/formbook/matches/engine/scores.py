"""What a model's distribution of scores must give. Markets and simulations both draw on it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray


class Distribution(NamedTuple):
    """Of a whole number, such as the margin, in each of some matches."""

    values: NDArray[np.int64]
    chances: NDArray[np.float64]  # [match, value]

    @property
    def mean(self) -> NDArray[np.float64]:
        return self.chances @ self.values

    def past(self, lines: Any) -> NDArray[np.float64]:
        """[won or lost, match]: the expected `stake_shares` at one line, or at one for each."""
        return np.vecdot(self.chances, stake_shares(self.values - np.reshape(lines, (-1, 1))))


@dataclass(frozen=True)
class Scores(ABC):
    """Each method takes a frame with the three chances and `columns`, a row for each match."""

    unit: ClassVar[Literal["goals", "points"]]  # which decides the markets that people quote
    columns: ClassVar[tuple[str, ...]]  # the forecast's fields that state it, which users get too
    shape: Mapping[str, float] = field(default_factory=dict)  # what `fit_shape` found

    @abstractmethod
    def grids(self, forecasts: pl.DataFrame) -> NDArray[np.float64]:
        """[match, home score, away score]. Each outcome's scores add up to its chance."""

    @abstractmethod
    def margins(self, forecasts: pl.DataFrame) -> Distribution:
        """The home score less the away score, as the grids have it."""

    @abstractmethod
    def totals(self, forecasts: pl.DataFrame) -> Distribution:
        """The sum of the two scores, as the grids have it."""

    def past(self, forecasts: pl.DataFrame, sign: int, lines: NDArray[Any]) -> NDArray[np.float64]:
        """`Distribution.past` of home score + `sign` * away score. A model may know a short cut."""
        return (self.totals if sign > 0 else self.margins)(forecasts).past(lines)

    @abstractmethod
    def fit_shape(self, forecasts: pl.DataFrame) -> dict[str, float]:
        """From past forecasts beside their `home_score` and `away_score`."""

    @abstractmethod
    def has_term(self, name: str) -> bool:
        """Whether a shape may hold this."""


def stake_shares(ahead: NDArray[Any]) -> NDArray[np.float64]:
    """[won or lost, ...] of a stake on a number that ends so far `ahead` of its line.

    A quarter line splits the stake between its neighbours, so a quarter ahead wins half.
    """
    return np.multiply.outer([2.0, -2.0], ahead).clip(0, 1)


def chances_of(forecasts: pl.DataFrame) -> NDArray[np.float64]:
    """[match, outcome]"""
    return np.column_stack([forecasts[it].to_numpy() for it in ("p_home", "p_draw", "p_away")])


def outcome_of(margins: NDArray[np.int64]) -> NDArray[np.int64]:
    return 1 - np.sign(margins)
