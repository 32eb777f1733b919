"""A head start for a search in many dimensions: a few of Newton's steps, on probed derivatives.

A probe either way along each coordinate gives the slope and the Hessian's diagonal. The loss is a
sum of parts, and how the parts' slopes go together gives the rest of the Hessian, as in the method
of Berndt, Hall, Hall and Hausman (1974). Far from the minimum that is a rough guess, so each step
is the best of several lengths, and of several of Marquardt's dampings.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from formbook.messages import Progress
from formbook.numerics.workers import one_blas_thread

Parts = Callable[[NDArray[np.float64]], NDArray[np.float64]]
"""From any number of [candidate, coordinate] to the parts of their losses, [part, candidate]."""

_PROBE = 0.3
_LENGTHS = (0.3, 0.7, 1, 1.5)
_DAMPINGS = (0, 0.03, 0.3, 3)


class Approach(NamedTuple):
    point: NDArray[np.float64]
    hessian: NDArray[np.float64]
    losses: list[float]  # at the origin, and after each step


@one_blas_thread()
def approach(
    parts: Parts, prior: NDArray[np.float64], tolerance: float, steps: int, progress: Progress
) -> Approach:
    """Descend the summed parts plus x' prior x / 2 from the origin, for at most so many steps."""
    size = len(prior)
    point, probes = np.zeros(size), np.full(size, _PROBE)
    losses: list[float] = []
    for step in range(steps + 1):
        progress(99 - int(99 * 0.7**step), 100)
        found = parts(point + np.vstack([np.zeros(size), np.diag(probes), -np.diag(probes)]))
        found = np.where(np.isfinite(found), found, found[:, :1])
        here, above, below = found[:, :1], found[:, 1 : size + 1], found[:, size + 1 :]
        losses = losses or [float(here.sum())]
        slopes = (above - below) / (2 * probes)
        slope = slopes.sum(axis=0) + prior @ point
        bends = np.abs((above + below - 2 * here).sum(axis=0)) / probes**2
        hessian = _correlation(slopes) * np.sqrt(np.outer(bends, bends)) + prior
        if step == steps:
            break

        diagonal = np.diag(hessian.diagonal())
        ways = [np.linalg.solve(hessian + damping * diagonal, slope) for damping in _DAMPINGS]
        tries = point - np.array([length * way for length in _LENGTHS for way in ways])
        scores = parts(tries).sum(axis=0) + np.einsum("ci,ij,cj->c", tries, prior, tries) / 2
        best = np.nan_to_num(scores, nan=np.inf).argmin()
        gain = losses[-1] - scores[best]
        if gain > 0:
            point = tries[best]
            losses.append(float(scores[best]))
        if not gain > tolerance:
            break
        probes = _PROBE * np.sqrt(prior.diagonal() / hessian.diagonal())
    return Approach(point, hessian, losses)


def _correlation(columns: NDArray[np.float64]) -> NDArray[np.float64]:
    centred = columns - columns.mean(axis=0)
    scaled = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    return scaled.T @ scaled
