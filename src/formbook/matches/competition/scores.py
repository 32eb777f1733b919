"""Distributions of scores, compressed into the tables that a simulation draws from."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.spec import Spec
from formbook.matches.score_grids import score_grids, score_unit
from formbook.matches.sport import Sport
from formbook.numerics.compile import kernel
from formbook.numerics.normal import normal_quantile

_NEGLIGIBLE = 1e-5  # the chance of the scores that a table leaves out, in a match of its chunk
_CELLS = 2**21  # of the grids in memory at once
_ALL = 2**16 - 1


class ScoreTables(NamedTuple):
    """A row for each priced match. A normal variable picks a margin, and a uniform one a score."""

    cuts: NDArray[np.float32]  # [match, margin]: the standard normal value at which each begins
    shares: NDArray[np.uint16]  # [match, margin, lower score]: the chance of less, out of 2^16
    least_margin: NDArray[np.int32]
    least_score: NDArray[np.int32]
    unit: int  # what one step is worth in the sport's scores


def score_tables(spec: Spec, priced: pl.DataFrame, sport: Sport) -> ScoreTables:
    """Grids can be large, so they are made and compressed a chunk at a time."""
    chunks, first, count = [], 0, 2048 if sport.goal_like else 32
    while first < len(priced):
        grids = score_grids(spec, priced[first : first + count])
        chunks.append(compress(grids))
        first, count = first + count, max(_CELLS // grids[0].size, 1)
    margins, lows = np.max([chunk.shares.shape[1:] for chunk in chunks], axis=0)
    cuts = np.full((len(priced), margins), np.inf, np.float32)
    shares = np.full((len(priced), margins, lows), _ALL, np.uint16)
    first = 0
    for chunk in chunks:
        count, margins, lows = chunk.shares.shape
        cuts[first : first + count, :margins] = chunk.cuts
        shares[first : first + count, :margins, :lows] = chunk.shares
        first += count
    least_margin = np.concatenate([chunk.least_margin for chunk in chunks])
    least_score = np.concatenate([chunk.least_score for chunk in chunks])
    return ScoreTables(cuts, shares, least_margin, least_score, score_unit(spec, sport))


def compress(grids: NDArray[np.float64]) -> ScoreTables:
    """The tables of [match, home score, away score], over the margins and scores that can occur."""
    grids = np.ascontiguousarray(grids, np.float64)
    count, homes, aways = grids.shape
    margins, lows = np.zeros((count, homes + aways - 1)), np.zeros((count, min(homes, aways)))
    _marginals(grids, margins, lows)
    (first, stop), (low, high) = _bulk(margins), _bulk(lows)
    kept = margins[:, first:stop]
    below = kept.cumsum(axis=1) - kept
    cuts = normal_quantile(below / kept.sum(axis=1, keepdims=True)).astype(np.float32)
    shares = np.empty((count, stop - first, high - low), np.uint16)
    least_margin = first - (aways - 1)
    _conditionals(grids, least_margin, low, shares)
    least_margins, least_scores = (np.full(count, it, np.int32) for it in (least_margin, low))
    return ScoreTables(cuts, shares, least_margins, least_scores, 1)


def _bulk(chances: NDArray[np.float64]) -> tuple[int, int]:
    """The range of columns that holds all but a negligible part of every row."""
    most = chances.max(axis=0)
    first, from_end = (int((it.cumsum() > _NEGLIGIBLE).argmax()) for it in (most, most[::-1]))
    return first, len(most) - from_end


@kernel
def _marginals(grids: Any, margins: Any, lows: Any) -> None:
    """Sum each grid by its margin, counted from the worst defeat, and by its lower score."""
    for match in range(len(grids)):
        aways = grids.shape[2]
        for home in range(grids.shape[1]):
            row, by_margin, by_low = grids[match, home], margins[match, home:], lows[match]
            for away in range(aways):
                by_margin[away] += row[aways - 1 - away]
            for away in range(min(home, aways)):
                by_low[away] += row[away]
            if home < aways:
                by_low[home] += row[home:].sum()


@kernel
def _conditionals(grids: Any, least_margin: int, least_score: int, shares: Any) -> None:
    below = np.empty(shares.shape[2])
    for match in range(len(grids)):
        for row in range(shares.shape[1]):
            margin, total = least_margin + row, 0.0
            home, away = least_score + max(margin, 0), least_score + max(-margin, 0)
            for step in range(len(below)):
                below[step] = total
                if home + step < grids.shape[1] and away + step < grids.shape[2]:
                    total += grids[match, home + step, away + step]
            scale = _ALL / max(total, 1e-300)
            for step in range(len(below)):
                shares[match, row, step] = below[step] * scale + 0.5
