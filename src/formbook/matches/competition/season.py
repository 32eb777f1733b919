"""A season: its teams and rules, and its matches so far and to come."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Literal, NamedTuple

import polars as pl

from formbook.matches.competition.fixtures import NoTable, Pair, dates, matches_by_team, missing
from formbook.matches.competition.groups import in_first_table, teams_named
from formbook.matches.competition.rules import Rules
from formbook.matches.leagues.naming import heading
from formbook.matches.results import PLAYED, teams_in

_BREAK = timedelta(days=7)


class Assumed(NamedTuple):
    home: str
    away: str
    home_score: int
    away_score: int

    def __str__(self) -> str:
        return f"{self.home} {self.home_score}–{self.away_score} {self.away}"

    def reversed(self) -> "Assumed":
        return Assumed(self.away, self.home, self.away_score, self.home_score)


@dataclass(frozen=True, eq=False)
class Season:
    league: str
    name: str
    teams: list[str]
    groups: dict[str, list[str]]  # or divisions
    rules: Rules
    previous: pl.DataFrame  # the rows of the season before
    goal_like: bool
    last_days: Mapping[str, date]  # of each team in it, also in rows that `as_of` has left out

    # How it stands, which `at` works out.
    played: pl.DataFrame = field(default_factory=pl.DataFrame)  # in the first table
    remaining: pl.DataFrame = field(default_factory=pl.DataFrame)  # in it too, by date
    added: Sequence[Pair] = ()  # of the remaining matches, those that no row lists
    later: pl.DataFrame = field(default_factory=pl.DataFrame)  # the rows of later stages
    later_day: date = date.min  # that the matches of later stages are forecast for
    is_replayed: bool = False  # seen as of a past date, so its unplayed later rows are hindsight
    assumed: tuple[Assumed, ...] = ()
    assumed_later: tuple[Assumed, ...] = ()  # those of them that are not in the first table

    title: Literal["table", "final", "unknown"] = "unknown"
    relegated: int | None = None  # None where it is not known
    deducted: Mapping[str, int] = field(default_factory=dict)
    caveats: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{heading(self.league)} {self.name}"

    @property
    def has_table(self) -> bool:
        """Whether its teams are in one table, and not in groups or a knock-out."""
        return not self.rules.groups and self.rules.meetings != 0

    @cached_property
    def overtime_share(self) -> float:
        """Of the matches of this season and the last."""
        overtime = pl.concat([self.previous.filter(PLAYED)["overtime"], self.played["overtime"]])
        return int(overtime.sum()) / max(len(overtime), 1)

    def at(self, rows: pl.DataFrame, cutoff: date | None) -> "Season":
        """With its matches as they are among `rows`, which may be those known on a past day."""
        rules, whole = self.rules, rows.filter(league=self.league, season=self.name)
        latest = max(latest_result(self.previous), latest_result(whole))
        if not teams_in(whole).issuperset(self.teams):
            raise NoTable(f"{self}: its teams are not known yet.")
        first = in_first_table(whole, len(self.teams), rules)
        own, later = (
            (whole, whole[:0]) if first.all() else (whole.filter(first), whole.filter(~first))
        )
        if own.is_empty() and rules.meetings != 0:
            raise NoTable(f"{self} has only play-offs, which make no table.")

        last = regular(self.previous)
        tables = list(self.groups.values()) if rules.groups else [self.teams]
        is_over = rules.meetings is None and _gave_way_to_playoffs(own, later)
        lacking = [] if is_over else missing(own, last, tables, rules, self.goal_like, str(self))
        remaining = _remaining(own, last, lacking, latest, len(self.teams))
        if rules.neutral and not own["neutral"].any():
            remaining = _on_neutral_ground(remaining, teams_named(rules.hosts, self.teams))
        days = [*remaining["date"].tail(1), cutoff or latest, latest, whole["date"][0]]
        return replace(
            self,
            played=own.filter(PLAYED),
            remaining=remaining,
            added=lacking,
            later=later,
            later_day=max(days) + _BREAK,
            is_replayed=cutoff is not None,
            assumed=(),
            assumed_later=(),
        )


def regular(rows: pl.DataFrame) -> pl.DataFrame:
    """Without the play-offs."""
    return rows.filter(~pl.col("playoff")) if rows["playoff"].any() else rows


def latest_result(rows: pl.DataFrame) -> date:
    return max(rows["date"].filter(rows["home_score"].is_not_null()).tail(1), default=date.min)


def _gave_way_to_playoffs(own: pl.DataFrame, later: pl.DataFrame) -> bool:
    """Every team has played as often as the rest, and the play-offs have begun since."""
    if not later["home_score"].count():
        return False
    begun = later.filter(PLAYED, pl.col("playoff"), pl.col("date") > own["date"].max())
    return len(begun) > 0 and len(set(matches_by_team(own).values())) == 1


def _remaining(
    own: pl.DataFrame, last: pl.DataFrame, lacking: list[Pair], latest: date, teams: int
) -> pl.DataFrame:
    unplayed = own.filter(~PLAYED)
    overdue = unplayed.head(unplayed["date"].search_sorted(latest, "left"))
    if not lacking and overdue.is_empty():
        return unplayed
    added = pl.DataFrame(lacking, {"home": pl.String, "away": pl.String}, orient="row")
    undated = pl.concat([overdue, added], how="diagonal").with_columns(
        pl.col("neutral").fill_null(False),
        date=pl.Series(dates(own, last, len(overdue) + len(added), teams), dtype=pl.Date),
        league=pl.lit(own["league"][0]),
        season=pl.lit(own["season"][0]),
        playoff=False,
        postponed=False,
    )
    return pl.concat([unplayed.slice(len(overdue)), undated]).sort("date", "home", "away")


def _on_neutral_ground(rows: pl.DataFrame, hosts: list[str]) -> pl.DataFrame:
    """For a file that does not say where a tournament's matches are: only hosts are at home."""
    first, second = (pl.col(side).is_in(hosts) for side in ("home", "away"))
    return rows.with_columns(
        home=pl.when(second & ~first).then("away").otherwise("home"),
        away=pl.when(second & ~first).then("home").otherwise("away"),
        neutral=first == second,
    )
