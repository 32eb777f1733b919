"""Every team's start to every season, with the league that its strength is measured from."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.records import Start, day_number, record_type
from formbook.matches.leagues.promotion import Entry, Move
from formbook.matches.leagues.standings import appearances


def season_starts(
    matches: pl.DataFrame,
    members: list[Entry],
    teams: Sequence[str],
    leagues: Sequence[str],
    starters: int,
) -> tuple[NDArray[Any], NDArray[np.uint32]]:
    """`Start` records by date, and the teams that they replace."""
    # Newcomers go first, as they read the ratings that others ended the last season with.
    ordered = sorted(
        members + _entries_outside_divisions(matches, members),
        key=lambda entry: (entry.date, not entry.replaces, entry.team),
    )
    team_row = {name: i for i, name in enumerate(teams)}
    top_row = {name: len(teams) + i for i, name in enumerate(leagues)}
    nowhere = len(teams) + 2 * len(leagues) + starters
    # Teams outside divisions share the strength of the competition that they came in by. With no
    # divisions at all, as among national teams, competitions have none.
    places = {name: (row if members else nowhere, nowhere) for name, row in top_row.items()}
    latest: dict[str, str] = {}
    held: dict[str, str] = {}
    replaced: list[int] = []
    starts = []
    for entry in ordered:
        league = entry.league if entry.top else latest.get(entry.team, entry.league)
        if entry.top and entry.top != league:
            places[league] = top_row[entry.top], top_row[league] + len(leagues)
        was, before = held.get(entry.team, league), latest.get(entry.team, league)
        held[entry.team] = before if entry.move in (Move.PROMOTED, Move.RELEGATED) else league
        latest[entry.team] = league
        first = len(replaced)
        replaced += [team_row[team] for team in entry.replaces]
        who = day_number(entry.date), team_row[entry.team], int(entry.move), entry.tier
        where = *places[was], *places[league], *places[held[entry.team]]
        starts.append((*who, entry.unshown, first, len(replaced), *where))
    return np.array(starts, record_type(Start)), np.array(replaced, np.uint32)


def latest_starts(
    starts: NDArray[Any], teams: NDArray[Any], days: NDArray[Any]
) -> NDArray[np.intp]:
    """The index of each team's latest start by its day."""
    keys = (starts["team"].astype(np.int64) << 32) + starts["day"]
    order = np.argsort(keys, kind="stable")
    wanted = (teams.astype(np.int64) << 32) + days
    return order[np.searchsorted(keys[order], wanted, side="right") - 1]


def _entries_outside_divisions(matches: pl.DataFrame, members: list[Entry]) -> list[Entry]:
    """A team in no division starts at its first match, and renews at its first of each season."""
    joined = {entry.team: entry.date for entry in reversed(members)}

    def is_outside(*teams: str) -> pl.Expr:
        since = pl.col(*teams).replace_strict(joined, default=date.max, return_dtype=pl.Date)
        return pl.any_horizontal(pl.col("date") < since)

    if not matches.select(is_outside("home", "away").any()).item():
        return []
    rows = appearances(matches).with_columns(
        year=pl.col("date").min().over("league", "season").dt.year()
    )
    late = pl.col("date") > matches["date"][0] + timedelta(days=365)
    first_move = pl.when(late).then(Move.JOINED.value).otherwise(Move.FOUNDED.value)
    move = pl.when(pl.col("team").is_first_distinct()).then(first_move).otherwise(Move.STAYED.value)
    starts = (
        rows.filter(is_outside("team"))
        .with_columns(pl.col("year").cum_max().over("team"))
        .unique(["team", "year"], keep="first", maintain_order=True)
        .select("date", "league", "season", "team", move=move)
        .collect()
    )
    return [
        Entry(day, league, season, team, Move(move))
        for day, league, season, team, move in starts.iter_rows()
    ]
