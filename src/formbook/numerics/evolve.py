"""Minimising a loss by CMA-ES, a generation at a time."""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from formbook.messages import Progress, no_progress
from formbook.numerics.workers import generator

Losses = Callable[[NDArray[np.float64]], NDArray[np.float64]]
"""From [candidate, coordinate] to the loss of each candidate."""

MOST_GENERATIONS = 3000


class Evolution(NamedTuple):
    best: NDArray[np.float64]
    loss_per_generation: list[float]  # of the best candidate so far


# The matrices are small, and idle BLAS threads would spin on the cores that the losses need.
@threadpool_limits.wrap(1, "blas")
def evolve(
    losses: Losses,
    dimensions: int,
    population: int,
    *,
    tolerance: float,
    seed: int,
    progress: Progress = no_progress,
) -> Evolution:
    """Search from the origin, in coordinates where 1 is a long step.

    It ends when a run of generations has improved on its better candidates by under `tolerance`.
    """
    start = np.zeros(dimensions)
    scale = _step_sizes(losses, dimensions, population)
    search = _cma()(
        start, 1.0, population_size=population, seed=generator(seed, "cma").integers(2**32)
    )
    patience = 10 + dimensions // 2
    best, lowest, done = start, np.inf, 0.0
    history: list[float] = []
    typical: list[float] = []
    while len(history) < MOST_GENERATIONS and done < 1:
        candidates = np.array([search.ask() for _ in range(population)])
        # The library would rank NaN first.
        scores = np.nan_to_num(losses(candidates * scale), nan=np.inf)
        search.tell(list(zip(candidates, scores.tolist(), strict=True)))
        if scores.min() < lowest:
            best, lowest = candidates[scores.argmin()] * scale, float(scores.min())
        history.append(lowest)
        typical.append(scores[scores.argsort()[population // 4]])
        if len(history) > patience:
            # Gains shrink by about the same factor each generation, so a logarithm tells the time.
            first, latest = typical[0] - min(typical), min(typical[:-patience]) - min(typical)
            done = (
                1
                if latest <= tolerance
                else max(done, np.log(first / latest) / np.log(first / tolerance))
            )
        progress(int(100 * done), 100)
    return Evolution(best, history)


def _step_sizes(losses: Losses, dimensions: int, population: int) -> NDArray[np.float64]:
    """A step along each coordinate that costs about the same loss, from a probe either way.

    CMA-ES would learn these by itself, in a few hundred more generations.
    """
    probe = 0.5
    points = np.zeros((-(-(2 * dimensions + 1) // population) * population, dimensions))
    points[1 : 2 * dimensions + 1] = np.vstack([np.eye(dimensions), -np.eye(dimensions)]) * probe
    scores = np.concatenate([losses(rows) for rows in points.reshape(-1, population, dimensions)])
    rise = (scores[1 : 2 * dimensions + 1] - scores[0]).reshape(2, -1).sum(axis=0)
    curvature = np.nan_to_num(np.abs(rise)) / probe**2
    return probe / np.sqrt(np.maximum(curvature / max(np.median(curvature), 1e-9), 1))


def _cma() -> Any:
    # `cmaes` imports scipy.stats if it can, for variants that we don't use. That takes longer than
    # a whole fit, so it is hidden meanwhile, unless something else has loaded it.
    hidden = "scipy.stats" not in sys.modules
    if hidden:
        sys.modules["scipy.stats"] = None  # type: ignore[assignment]
    try:
        from cmaes import CMA
    finally:
        if hidden:
            del sys.modules["scipy.stats"]
    return CMA
