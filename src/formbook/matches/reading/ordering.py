"""Cheap sorts: of numbers that stand for names and dates, in place of those themselves."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from formbook.matches.results import MATCH, teams_in

_DAY_BITS = 20


class ByDate(NamedTuple):
    """Rows in groups, each in date order."""

    order: np.ndarray
    """The rows' places in the frame."""
    group: np.ndarray
    """Numbered from 0."""
    day: np.ndarray

    def within(self, days: int) -> np.ndarray:
        """For each row but the last, whether the next of its group follows so soon."""
        return np.asarray((np.diff(self.group) == 0) & (np.diff(self.day) <= days))


def by_date(hashes: pl.Series, dates: pl.Series) -> ByDate:
    """Sorts one number that holds both a group's hash and the day, in place of several columns."""
    day = dates.cast(pl.Int32).to_numpy()
    group = hashes.to_numpy() >> _DAY_BITS
    order = np.argsort((group << _DAY_BITS) + (day + 2 ** (_DAY_BITS - 1)).astype(np.uint64))
    group = group[order]
    return ByDate(order, np.cumsum(np.diff(group, prepend=group[:1]) != 0), day[order])


def numbered(rows: pl.DataFrame) -> pl.DataFrame:
    """With leagues and teams as enums, which sort as their names do. Empties `rows`."""
    leagues, teams = (pl.Enum(sorted(it)) for it in (rows["league"].unique(), teams_in(rows)))
    return pl.DataFrame([*_taken(rows)]).cast({"league": leagues, "home": teams, "away": teams})


def in_order(rows: pl.DataFrame) -> pl.DataFrame:
    """As `Results.matches` is. Empties `rows`."""
    order = rows.select(pl.arg_sort_by(*MATCH, "home_score", "away_score", nulls_last=True))
    return pl.DataFrame([it.gather(order.to_series()) if it.count() else it for it in _taken(rows)])


def _taken(rows: pl.DataFrame) -> Iterator[pl.Series]:
    """Takes the columns out one by one, so that no caller keeps a second copy of a large table."""
    return (rows.drop_in_place(name) for name in rows.columns)
