"""How good a subset is, from its held-out probabilities [subset, row]. Higher is better."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from formbook.numerics.compile import kernel
from formbook.selection.subsets import Floats, Labels

PICK = 0.5
"""A row is picked when its probability is above this."""


def thesis(probability: NDArray[np.float32], y: Labels) -> Floats:
    """TP^2 / (TP + FP): the hits times the precision, and 0 with no picks."""
    fitness = np.empty(len(probability))
    _hits_times_precision(np.ascontiguousarray(probability), y, fitness)
    return fitness


@kernel
def _hits_times_precision(probability: NDArray[np.float32], y: Labels, fitness: Floats) -> None:
    for subset in range(len(probability)):
        hits = picks = 0
        for row in range(len(y)):
            picked = probability[subset, row] > np.float32(PICK)
            picks += picked
            hits += picked & y[row]
        fitness[subset] = hits * hits / max(picks, 1)


def auc(probability: NDArray[np.float32], y: Labels) -> Floats:
    """The chance that a positive row outranks a negative one; a tie counts half."""
    negatives, positives = np.sort(probability[:, ~y]), probability[:, y]
    halves = [
        below.searchsorted(above, "left").sum() + below.searchsorted(above, "right").sum()
        for below, above in zip(negatives, positives, strict=True)
    ]
    return np.array(halves) / (2 * negatives.shape[1] * positives.shape[1])


def brier(probability: NDArray[np.float32], y: Labels) -> Floats:
    """One minus the mean squared error."""
    return 1 - np.square(probability - y).mean(axis=1, dtype=np.float64)


BY_NAME: dict[str, Callable[[NDArray[np.float32], Labels], Floats]] = {
    "thesis": thesis,
    "auc": auc,
    "brier": brier,
}
