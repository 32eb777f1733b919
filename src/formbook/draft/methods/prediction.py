"""What every method is asked, and what it answers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from formbook.draft.features.catalogue import Feature
from formbook.draft.training import Floats


class Run(NamedTuple):
    after_draft: bool = False
    seed: int = 1
    jobs: int | None = None
    overall: bool = False


class Prediction(NamedTuple):
    """Of the players to rank at one position, in the pool's order."""

    probability: Floats
    use: dict[Feature, float]
    """The share of worlds that chose each feature or, with no search, its share of the weight."""
    votes: np.ndarray | None = None
    projections: Mapping[str, Floats] = {}
    """Further columns of the board."""


def shares_of(features: Sequence[Feature], weights: Floats) -> dict[Feature, float]:
    shares = np.abs(weights) / (np.abs(weights).sum() or 1.0)
    return dict(zip(features, shares.tolist(), strict=True))
