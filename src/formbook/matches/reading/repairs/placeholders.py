"""The 0-0 that only holds the place of a score."""

import datetime
from typing import NamedTuple

import numpy as np
import polars as pl

from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.ordering import by_date

_TOTAL = pl.col("home_score") + pl.col("away_score")
_NEVER_GOALLESS = 60  # points a match


class _Days(NamedTuple):
    """The days on which each league of each sheet has results, in order."""

    part: np.ndarray
    ahead: np.ndarray
    """Days from today."""
    matches: np.ndarray
    zeros: np.ndarray
    points: np.ndarray


def clear_placeholders(
    rows: pl.DataFrame, today: datetime.date, decisions: Decisions
) -> pl.DataFrame:
    """Such rows become fixtures."""
    scores = rows.select(
        "date",
        part=pl.col("league").hash() ^ pl.col("sheet").hash(1),
        total=_TOTAL,
        zero=(_TOTAL == 0) & pl.col("status").is_null(),
    )
    if not scores["zero"].any():
        return rows
    played = scores.with_row_index().drop_nulls("total")
    order, part, day = by_date(played["part"], played["date"])
    is_new = (np.diff(part, prepend=-1) != 0) | (np.diff(day, prepend=0) != 0)
    date, zero = np.cumsum(is_new) - 1, played["zero"].to_numpy()[order]
    days = _Days(
        part=part[is_new],
        ahead=day[is_new] - (today - datetime.date(1970, 1, 1)).days,
        matches=np.bincount(date),
        zeros=np.bincount(date, zero),
        points=np.bincount(date, played["total"].to_numpy()[order]),
    )
    found = played["index"].to_numpy()[order[zero & _are_placeholders(days)[date]]]
    if not len(found):
        return rows
    decisions.report(rows[found], "with 0-0 in place of a score: taken as unplayed")
    cleared = pl.int_range(pl.len()).is_in(found.tolist())
    return rows.with_columns(pl.when(~cleared).then(pl.col("home_score", "away_score")))


def _are_placeholders(days: _Days) -> np.ndarray:
    """For each day: whether its 0-0s are too many in a row, still to come, or of no such sport."""
    part, ahead, matches, zeros, points = days
    blank = zeros == matches
    others = np.maximum(np.bincount(part, matches * ~blank), 1)
    mean = np.bincount(part, points) / others
    # The usual share of 0-0s is the league's own, but at least what Poisson's law gives its scores.
    share = np.maximum(np.bincount(part, zeros * ~blank) / others, np.exp(-mean))
    share = np.clip(share, 0.12, 0.3)[part]
    streak = np.cumsum(np.diff(2 * part + blank, prepend=-1) != 0)

    def in_streak(counts: np.ndarray) -> np.ndarray:
        return np.bincount(streak, counts)[streak]

    # Chance makes a streak far more often somewhere than at the very end, or just before today.
    is_last = in_streak(np.diff(part, append=-1) != 0) > 0
    unlikely = share ** in_streak(zeros) < np.where(is_last, 1e-4, 1e-7)
    leads_in = (ahead >= 0) | (share ** in_streak(zeros * (ahead < 0)) < 1e-2)
    is_void = blank & np.where(in_streak(ahead > 0) > 0, leads_in, unlikely)
    return np.asarray(is_void | (ahead > 1) | (mean[part] > _NEVER_GOALLESS))
