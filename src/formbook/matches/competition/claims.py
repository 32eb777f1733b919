"""What a league's past shows of its title and relegation, where no rules say."""

from math import comb

import polars as pl

from formbook.matches.competition.fixtures import pairings
from formbook.matches.leagues.standings import appearances, standings
from formbook.matches.results import teams_in

SUMMERS = 3  # that relegation is inferred from
_EVEN = 0.9  # the share of pairs that meet equally often in a round robin, give or take slips


def unexplained(this: pl.DataFrame, last: pl.DataFrame, added: int) -> str | None:
    """Why first place may not be the title, from all the rows of this season and the last.

    `added` is the number of matches that complete this season's round robin.
    """
    if last["playoff"].any() and _leader_played_on(last):
        return "Last season ended in play-offs"
    if this["playoff"].any() and _leader_played_on(this):
        return "This season has play-offs"
    this, last = (it.filter(~pl.col("playoff")) for it in (this, last))
    if not added and not _is_round_robin(this):
        return "Its teams do not all meet equally often, as with conferences or a split"
    if len(last) > len(this) + added and not _is_round_robin(last):
        return "Last season went on after its round robin, as with a split"
    return None


def went_down(seasons: list[pl.DataFrame], teams: list[str]) -> int | None:
    """The fewest that left from the bottom half after any of these seasons; None if none did."""
    counts, following = [], set(teams)
    for season in reversed(seasons):
        table = _table(season)
        left = set(table[(len(table) + 1) // 2 :]) - following
        counts.append(len(left) if following - set(table) else 0)
        following = set(table)
    return min(counts, default=0) or None


def _table(season: pl.DataFrame) -> list[str]:
    return standings(appearances(season)).collect()["team"].to_list()


def _leader_played_on(season: pl.DataFrame) -> bool:
    """Play-offs for promotion or relegation leave the leader out."""
    return bool(set(_table(season)[:1]) & teams_in(season.filter("playoff")))


def _is_round_robin(season: pl.DataFrame) -> bool:
    met = list(pairings(season).values())
    usual = max(set(met), key=met.count, default=0)
    return met.count(usual) >= _EVEN * comb(len(teams_in(season)), 2)
