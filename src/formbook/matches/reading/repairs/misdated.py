"""Results whose date cannot be right: in the future, or a year from the rest of their season."""

import datetime

import numpy as np
import polars as pl

from formbook.matches.reading.decisions import Decisions
from formbook.matches.results import DAY, teams_in

_MOST_SLIPS = 5
_FEWEST = 12  # matches, to show where a season lies
_MONTHS_APART = 200  # days from the rest of a named season
_SEASONS_APART = 400  # days from the rest of a league, which may only be between seasons


def set_aside_misdated(
    rows: pl.DataFrame, today: datetime.date, decisions: Decisions
) -> pl.DataFrame:
    """Without results from the future, and lone rows whose year must be a slip."""
    tomorrow = today + datetime.timedelta(days=1)  # it is already that day further east
    future = (rows["date"] > tomorrow) & rows["home_score"].is_not_null()
    if future.sum() > _MOST_SLIPS:
        cause = (
            "is dated {date}, which is still to come. Correct the date or clear the score; "
            "for a league that is only imagined, give a later day with --as-of."
        )
        rows = decisions.without(rows, future, cause)
    elif future.any():
        what = "with a score but a date in the future: set aside until the date is corrected"
        decisions.report(rows.filter(future), what)
        rows = rows.filter(~future)
    stray = _is_out_of_turn(rows) | _is_alone(rows)
    if not stray.any():
        return rows
    what = "dated far from the rest of the season: set aside until the date is corrected"
    decisions.report(rows.filter(stray), what)
    return rows.filter(~stray)


def _is_out_of_turn(rows: pl.DataFrame) -> np.ndarray:
    """In a sheet in date order, a row that would fit between its neighbours in another year."""
    day, sheet = rows["date"].cast(pl.Int32).to_numpy(), rows["sheet"].to_numpy()
    found = np.zeros(len(rows), bool)
    before, own, after = day[:-2], day[1:-1], day[2:]
    spikes = (
        (np.abs(own - before) > 300) & (np.abs(after - before) < 30) & (sheet[:-2] == sheet[2:])
    )
    if spikes.any():
        years = np.round((own - before) / 365.25)
        fits = np.abs(own - 365.25 * years - (before + after) / 2) <= np.abs(after - before) / 2 + 4
        leaps = np.bincount(sheet[1:], np.abs(np.diff(day)) > 300, sheet.max() + 1)
        in_order = leaps <= np.maximum(np.bincount(sheet) / 100, 2)
        league = rows["league"]
        one_league = league.shift(1).eq_missing(league) & league.shift(-1).eq_missing(league)
        found[1:-1] = spikes & fits & in_order[sheet[1:-1]]
        found &= one_league.to_numpy()
    return found


def _is_alone(rows: pl.DataFrame) -> np.ndarray:
    """A match that comes long before or after all the rest of its season or league."""
    day, part = pl.col("day"), ["league", "season"]
    parts = rows.lazy().with_columns(day=DAY).group_by(part)
    ends = parts.agg(first=day.bottom_k(2), last=day.top_k(2), matches=pl.len()).collect()
    alone = np.zeros(len(rows), bool)
    for league, season, first, last, _ in ends.filter(pl.col("matches") >= _FEWEST).iter_rows():
        for end, gap in ((min(first), max(first) - min(first)), (max(last), max(last) - min(last))):
            if gap > (_SEASONS_APART if season is None else _MONTHS_APART):
                own = rows["league"].eq_missing(league) & rows["season"].eq_missing(season)
                lone = own & (rows["date"].cast(pl.Int32) == end)
                if _has_wrong_year(end, rows.filter(own & ~lone)):
                    alone |= lone.to_numpy()
    return alone


def _has_wrong_year(day: int, others: pl.DataFrame) -> bool:
    """If the others are played week by week, and one of their rounds is on that day of the year."""
    days = np.sort(others["date"].cast(pl.Int32).to_numpy())
    is_weekly = (np.diff(days) > 45).mean() < 0.02 and len(days) >= 2 * len(teams_in(others))
    return bool(is_weekly and ((days - day + 4) % 365.25 <= 8).any())
