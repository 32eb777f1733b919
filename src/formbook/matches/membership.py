"""Who plays in which league each season, and so who was promoted, relegated, new or gone.

A *division* is a league with a fixed set of teams a season. Cups, friendlies and tournaments are
not: playing in one changes no team's membership. The only results used are finished seasons'.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from enum import IntEnum
from typing import NamedTuple

import polars as pl

from formbook.matches.results import Results

USUAL_RELEGATIONS = 3
_LONGEST_SUMMER = timedelta(days=300)
_SETTLED = 10  # matches after which a team has a rating worth keeping


class Move(IntEnum):
    FOUNDED = 0  # was there when the data begins
    JOINED = 1  # came from outside the data
    STAYED = 2
    PROMOTED = 3
    RELEGATED = 4


class Entry(NamedTuple):
    """A team starts a season. One that joins takes the place of the teams in `replaces`."""

    date: date
    league: str
    season: str
    team: str
    move: Move
    tier: int = 0
    replaces: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Season:
    league: str
    season: str
    start: date
    end: date
    table: list[str]  # best first
    settled: list[str]  # those that had played enough elsewhere
    everyone_seen_twice: bool

    def height(self, team: str) -> float:
        """From 1/2 at the top of the table to -1/2 at the bottom."""
        return 0.5 - (self.table.index(team) + 0.5) / len(self.table)


def entries(matches: pl.DataFrame) -> list[Entry]:
    """Every team's entry to every season of a division."""
    seasons = _division_seasons(matches)
    tiers = _tiers(seasons)
    movers = defaultdict(set)
    for team, origin, _ in _transfers(seasons):
        movers[origin.league, origin.season].add(team)
    origins = {(s.league, s.season, team): origin for team, origin, s in _transfers(seasons)}

    found: list[Entry] = []
    previous: dict[str, _Season] = {}
    had_turnover: dict[str, bool] = defaultdict(bool)
    for season in seasons:
        league, tier, last = season.league, tiers[season.league], previous.get(season.league)
        members = list(season.table)
        replaces: tuple[str, ...] = ()
        if last:
            gone = {*members, *movers[league, last.season]}
            absent = [team for team in last.table if team not in gone]
            turnover = bool(set(members) - set(last.table))
            if len(members) < len(last.table) and not season.everyone_seen_twice:
                # The first round is not all listed yet, so most of the absent are still to come.
                left = absent[-USUAL_RELEGATIONS:] if turnover or had_turnover[league] else []
                members += [team for team in absent if team not in left]
                absent = left
            if tier > 0:  # the top of the table went up, whether or not that is listed yet
                absent = [team for team in absent if last.height(team) < 0]
            replaces = tuple(absent or last.table[-USUAL_RELEGATIONS:])
            had_turnover[league] = turnover
        for team in members:
            if came_from := origins.get((league, season.season, team)):
                steps = tiers[came_from.league] - tier
                move = Move.PROMOTED if steps > 0 else Move.RELEGATED if steps else Move.STAYED
            elif last:
                move = Move.STAYED if team in last.table else Move.JOINED
            else:
                move = Move.STAYED if team in season.settled else Move.FOUNDED
            pool = replaces if move == Move.JOINED else ()
            found.append(Entry(season.start, league, season.season, team, move, tier, pool))
        previous[league] = season
    return found


def moves(results: Results) -> pl.DataFrame:
    """`league, season, team, move` for each team that is new to its league that season."""
    changes = [
        (entry.league, entry.season, entry.team, entry.move.name.lower())
        for entry in entries(results.matches)
        if entry.move not in (Move.FOUNDED, Move.STAYED)
    ]
    schema = dict.fromkeys(["league", "season", "team", "move"], pl.String)
    return pl.DataFrame(changes, schema=schema, orient="row").sort(pl.all())


def appearances(matches: pl.DataFrame) -> pl.LazyFrame:
    """A row for each team in each match, in match order, with its `scored` and `conceded`."""
    rows = matches.lazy().with_row_index("match")
    sides = [
        rows.select(
            "match",
            "date",
            "league",
            "season",
            "playoff",
            team=side,
            scored=f"{side}_score",
            conceded=f"{other}_score",
        )
        for side, other in (("home", "away"), ("away", "home"))
    ]
    return sides[0].merge_sorted(sides[1], "match")


def _division_seasons(matches: pl.DataFrame) -> list[_Season]:
    margin = pl.col("scored") - pl.col("conceded")
    count = pl.col("count")
    seasons = (
        appearances(matches)
        .with_columns(earlier=pl.int_range(pl.len(), dtype=pl.Int32).over("team"))
        .filter(~pl.col("playoff"))
        .group_by("league", "season", "team")
        .agg(
            start=pl.col("date").min(),
            end=pl.col("date").max(),
            count=pl.len(),
            earlier=pl.col("earlier").min(),
            meanwhile=pl.col("earlier").max() - pl.col("earlier").min() + 1,
            points=3 * (margin > 0).sum() + (margin == 0).sum(),
            margin=margin.sum(),
        )
        .sort("points", "margin", "team", descending=[True, True, False])
        .group_by("league", "season")
        .agg(
            start=pl.col("start").min(),
            end=pl.col("end").max(),
            table="team",
            settled=pl.col("team").filter(pl.col("earlier") >= _SETTLED),
            twice=count.min() >= 2,
            usual=count.median(),
            even=count.quantile(0.25) >= 0.7 * count.quantile(0.75) - 1,
            on_the_side=(pl.col("meanwhile") > 2 * count).mean() > 0.1,
        )
        .sort("start", "league", "season")
        .collect()
    )
    fullest = seasons.sort("usual", "start").unique("league", keep="last")
    divisions = fullest.filter("even", ~pl.col("on_the_side"))
    if len(divisions) < len(fullest):  # among cups, a short competition is one more of them
        divisions = divisions.filter(pl.col("usual") >= _SETTLED)
        divisions = _bread_and_butter(divisions, matches)
    rows = seasons.filter(pl.col("league").is_in(divisions["league"].to_list())).select(
        "league", "season", "start", "end", "table", "settled", "twice"
    )
    return [_Season(*row) for row in rows.iter_rows()]


def _bread_and_butter(divisions: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """Those whose teams play mostly in divisions. One tidy qualifying year makes no league."""
    in_division = pl.col("league").is_in(divisions["league"].to_list())
    shares = appearances(matches).select("league", share=in_division.mean().over("team"))
    kept = shares.group_by("league").agg(pl.col("share").mean()).filter(pl.col("share") > 0.5)
    return divisions.join(kept.collect(), on="league", how="semi")


def _transfers(seasons: list[_Season]) -> Iterator[tuple[str, _Season, _Season]]:
    """Each team that changed division over one summer, with the seasons that it left and began."""
    latest: dict[str, _Season] = {}
    for season in seasons:
        for team in season.table:
            origin = latest.get(team, season)
            if origin.league != season.league and season.start - origin.end <= _LONGEST_SUMMER:
                yield team, origin, season
            latest[team] = season


def _tiers(seasons: list[_Season]) -> dict[str, int]:
    """0 for a top division, 1 for the next. Teams rise from the top of a table.

    Only the first summer in which two divisions swap teams decides which is higher.
    """
    first_summer: dict[tuple[str, str], date] = {}
    rise: dict[tuple[str, str], float] = defaultdict(float)
    for team, origin, season in _transfers(seasons):
        way, back = (origin.league, season.league), (season.league, origin.league)
        first_summer[back] = first_summer.setdefault(way, season.start)
        if season.start - first_summer[way] <= _LONGEST_SUMMER:
            rise[way] += origin.height(team)
            rise[back] -= origin.height(team)

    tiers = dict.fromkeys((season.league for season in seasons), 0)
    links = [(lower, upper) for (lower, upper), height in rise.items() if height > 0]
    for _ in links:  # enough passes for the longest chain, and an end to any circle
        for lower, upper in links:
            tiers[lower] = max(tiers[lower], tiers[upper] + 1)
    return tiers
