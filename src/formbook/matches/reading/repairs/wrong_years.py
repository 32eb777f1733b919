"""Dates that are a year out, found by the numbers of their rounds."""

import numpy as np
import polars as pl

from formbook.matches.reading.decisions import Decisions
from formbook.matches.results import DAY, teams_in

_SEASON = ["sheet", "league", "season"]
_YEAR = 365


def correct_wrong_years(rows: pl.DataFrame, decisions: Decisions) -> pl.DataFrame:
    """Move a date by a year where that, and only that, puts it beside the round before."""
    if rows["round"].null_count() == len(rows):
        return rows
    # A league that splits repeats its pairings, but in a stage of another name.
    part = pl.col("stage").str.replace_all(r"\d", "") if "stage" in rows else pl.lit("")
    numbered = rows.select(*_SEASON, "round", "home", "away", DAY, part=part)
    numbered = numbered.with_row_index().drop_nulls("round")
    jumps = pl.col("date").sort_by("round", "date").diff().abs().max() > 200
    # With a pairing twice, this may be parts of two seasons, whose rounds rightly start again.
    one_season = pl.struct("home", "away", "part").n_unique() > 0.98 * pl.len()
    suspects = numbered.filter(jumps.over(_SEASON)).filter(one_season.over(_SEASON))
    years = np.zeros(len(rows), np.int8)
    for season in suspects.partition_by(_SEASON):
        shifts = _shifts(season["round"].to_numpy(), season["date"].to_numpy())
        moved, kept = season.filter(shifts != 0), season.filter(shifts == 0)
        # A publisher that forgets the new year misdates half a season, and may respell a few teams.
        sides = pl.concat([moved["home"], moved["away"]])
        known = sides.is_in(list(teams_in(kept))).sum() >= 0.8 * len(sides)
        if len(moved) < 1.5 * len(kept) and known:
            years[season["index"].to_numpy()] = shifts
    if not years.any():
        return rows
    what = "dated a year out of order with the rounds around: year corrected"
    decisions.report(rows.filter(years != 0), what)
    return rows.with_columns(
        pl.col("date").dt.offset_by(pl.format("{}y", pl.lit(pl.Series(years))))
    )


def _shifts(rounds: np.ndarray, days: np.ndarray) -> np.ndarray:
    shifts = np.zeros(len(days), np.int8)
    before = np.median(days[np.argsort(rounds, kind="stable")[: max(len(days) // 10, 3)]])
    for number in np.unique(rounds):
        own = rounds == number
        since = days[own] - before
        # A round may follow a long pause, but a match is seldom put off for a whole year.
        early = (since + _YEAR > -45) & (since + _YEAR < 135)
        late = np.abs(since - _YEAR) < 45
        shifts[own] = early.astype(np.int8) - late
        before = np.median(days[own] + _YEAR * shifts[own].astype(int))
    return shifts
