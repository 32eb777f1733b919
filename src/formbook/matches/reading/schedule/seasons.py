"""Seasons, from dates and pairings alone: a score must never change where one begins."""

from bisect import bisect
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from formbook.matches.reading.schedule.playoffs import find_playoffs
from formbook.matches.results import DAY, teams_in

_BREAK = 21
_SHORT_BREAK = 16  # ends only a season that has overrun its year, as some did in 2020
_LOOK_AHEAD = 30
_LOCKDOWN = np.array(["2020-02-20", "2020-03-25", "2020-08-01"], "datetime64[D]").astype(int)


class Pairings(NamedTuple):
    """One league's matches in date order: days from 1970, and the teams as small numbers."""

    day: np.ndarray
    home: np.ndarray
    away: np.ndarray


def add_seasons(rows: pl.DataFrame) -> pl.DataFrame:
    """Fill in `season` and `playoff` where the files do not give them. Rows are in date order."""
    teams = pl.Enum(sorted(teams_in(rows)))
    sides = pl.col("home", "away").cast(teams).to_physical().cast(pl.Int32)
    listed = pl.col("listed") if "listed" in rows else False
    leagues = rows.select(
        "league", DAY, sides, "season", pl.col("playoff").is_not_null(), listed=listed
    ).with_row_index()
    labels: dict[str, int] = {}
    season, playoff = np.zeros(len(rows), np.uint32), np.zeros(len(rows), bool)
    for league in leagues.partition_by("league"):
        pairings = Pairings(*(league[column].to_numpy() for column in ("date", "home", "away")))
        names, numbers = _seasons(pairings, league["season"])
        index = league["index"].to_numpy()
        season[index] = np.array([labels.setdefault(name, len(labels)) for name in names])[numbers]
        said = league["playoff"].to_numpy()
        playoff[index] = find_playoffs(*pairings, numbers, said)
        # That the results mark their play-offs says nothing of a fixture list that does not.
        if said.any() and (unsaid := league["listed"].to_numpy() & ~said).any():
            playoff[index] |= unsaid & find_playoffs(*pairings, numbers, np.zeros_like(said))
    return rows.with_columns(
        season=pl.Series(list(labels)).gather(season),
        playoff=rows["playoff"].fill_null(pl.Series(playoff)),
    )


def _seasons(pairings: Pairings, given: pl.Series) -> tuple[list[str], np.ndarray]:
    """The labels in order of time, and each match's place among them."""
    if given.has_nulls():
        starts = _starts(pairings)
        numbers = np.repeat(np.arange(len(starts)), np.diff([*starts, len(given)]))
        names = _labels(np.split(pairings.day, starts[1:]), given.drop_nulls())
        if not given.count():
            return names, numbers
        nearest = pl.col("given").forward_fill().backward_fill().over("number")
        rows = pl.DataFrame({"given": given, "number": numbers})
        given = rows.select(nearest.fill_null(pl.Series(names).gather(numbers))).to_series()
    names = given.unique(maintain_order=True).to_list()
    return names, given.cast(pl.Enum(names)).to_physical().to_numpy()


def _starts(pairings: Pairings) -> list[int]:
    day = pairings.day
    gaps = np.diff(day, prepend=day[0])
    breaks = [*np.flatnonzero(gaps >= _BREAK).tolist(), len(day)]
    starts = [0]
    for index in np.flatnonzero(gaps >= _SHORT_BREAK).tolist():
        end = min(breaks[bisect(breaks, index)], index + _LOOK_AHEAD)
        if _is_new_season(pairings, starts[-1], index, end):
            starts.append(index)
    spans = list(pairwise([*starts, len(day)]))
    endless = any(day[end - 1] - day[start] > 550 for start, end in spans)
    # In a knock-out cup or among friendlies, every break brings new teams.
    loose = (np.diff(day[starts]) < 300).any() and (
        2 * len(day) < 5 * sum(len(_teams(pairings, *span)) for span in spans)
    )
    return _yearly(day) if endless or loose else starts


def _teams(pairings: Pairings, start: int, end: int) -> set[int]:
    return {*pairings.home[start:end].tolist(), *pairings.away[start:end].tolist()}


def _is_new_season(pairings: Pairings, start: int, index: int, end: int) -> bool:
    """Whether the matches from `index` to `end`, after a break, are not of the season at `start`.

    No length of break tells: pauses within a season reach 132 days, and summers fall to 17.
    """
    day, home, away = pairings
    gap, elapsed = day[index] - day[index - 1], day[index] - day[start]
    if gap >= 150:
        return True
    known, coming = _teams(pairings, start, index), _teams(pairings, index, end)
    fresh = len(coming - known)
    if gap < _BREAK:
        return bool(elapsed >= 365 and fresh >= 2 and len(coming) >= 0.6 * len(known))
    broad = len(coming) >= 0.6 * len(known)  # play-offs bring repeats and new teams, but few
    settled = index - start >= len(known)  # enough has been played to have met every team
    if fresh >= 2 and broad and (settled or gap > 60):
        return True
    if not fresh and _LOCKDOWN[0] <= day[index - 1] <= _LOCKDOWN[1] and day[index] < _LOCKDOWN[2]:
        return False
    is_due = elapsed >= (300 if broad else 320) or (gap >= 45 and fresh and settled)
    if is_due and (fresh or elapsed >= 350):
        return True
    pairs = home[start:end].astype(np.int64) << 32 | away[start:end]
    repeats = (pairs[index - start :, None] == pairs[: index - start]).any(axis=1).mean() > 0.5
    if is_due:
        return bool(repeats)
    # Leagues whose teams meet four times start again after their winter break.
    winter = _months(day[index - 1]) % 12 in (10, 11, 0) and gap < 100
    return repeats and not winter and (broad or gap >= 60)


def _months(day: np.ndarray) -> np.ndarray:
    """Months from January 1970."""
    return day.astype("datetime64[D]").astype("datetime64[M]").astype(int)


def _yearly(day: np.ndarray) -> list[int]:
    """Calendar years, or July to June for a competition that rests in summer but not in winter."""
    months = _months(day)
    counts = np.bincount(months % 12, minlength=12)
    rests = counts[[5, 6]].sum() < 0.03 * len(day) < counts[[11, 0, 1]].sum()
    return [0, *(np.flatnonzero(np.diff((months - 6 * rests) // 12)) + 1).tolist()]


def _labels(seasons: list[np.ndarray], given: pl.Series) -> list[str]:
    """2015-16 in a league that plays through New Year, else 2015."""
    ends = _months(np.array([(it[0], it[int(0.85 * (len(it) - 1))]) for it in seasons])).tolist()
    crossing = [first // 12 != late // 12 for first, late in ends]
    whole = crossing[:-1] if len(crossing) > 1 and not crossing[-1] else crossing
    split = 2 * sum(whole) >= len(whole) or (len(ends) == 1 and ends[0][0] % 12 >= 6)
    years_only = len(given) and given.str.len_chars().max() == 4
    labels, times = [], Counter[str]()
    for first, _ in ends:
        year = 1970 + (first - 5 * split) // 12
        label = f"{year}-{(year + 1) % 100:02}" if split and not years_only else str(year)
        times[label] += 1
        labels.append(f"{label} ({times[label]})" if times[label] > 1 else label)
    return labels
