"""The results as the arrays that a replay walks through, day by day."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.covariates import PER, differences, looks_back
from formbook.matches.engine.records import DAY, Arrays, Match, as_records, day_number
from formbook.matches.engine.starters import starter_names, starters
from formbook.matches.engine.starts import latest_starts, season_starts
from formbook.matches.leagues.idleness import idleness, season_lengths
from formbook.matches.leagues.promotion import Entry, entries
from formbook.matches.results import MARGIN, PLAYED, STARTERS, teams_in

Described = tuple[NDArray[Any], NDArray[np.float32]]
"""Matches as their `Match` records and their covariates."""

_DESCRIBED = ["date", "league", "season", "home", "away", "home_score", "away_score", *STARTERS]
_DESCRIBED += ["neutral", "playoff", "postponed"]


@dataclass(frozen=True)
class Timeline:
    """The arrays, and the names behind their indices."""

    arrays: Arrays
    teams: pl.Enum
    leagues: pl.Enum
    entries: list[Entry]
    lengths: pl.DataFrame  # as `season_lengths` gives them
    covariates: Sequence[str]
    starters: list[str]

    @property
    def strength_rows(self) -> int:
        """For the teams, each league as a top and as a step, the starters, and none."""
        leagues = 2 * len(self.leagues.categories)
        return len(self.teams.categories) + leagues + len(self.starters) + 1

    def top_of(self, team: str, day: date) -> str | None:
        """The league at the top of the pyramid that a team's strength is measured in."""
        number = np.array([self.teams.categories.index_of(team)])
        (start,) = latest_starts(self.arrays.starts, number, np.array([day_number(day)]))
        return self._tops.get(int(self.arrays.starts["held_top"][start]))

    @cached_property
    def met_abroad(self) -> list[tuple[str, str]]:
        """For each result between teams of two pyramids, the leagues at their tops."""
        rows = self.arrays.matches
        rows = rows[(rows["played"] > 0) & (rows["home_top"] != rows["away_top"])]
        return [(self._tops[a], self._tops[b]) for a, b in rows[["home_top", "away_top"]].tolist()]

    @cached_property
    def _tops(self) -> dict[int, str]:
        return dict(enumerate(self.leagues.categories, len(self.teams.categories)))

    def having(self, **arrays: Any) -> "Timeline":
        return replace(self, arrays=self.arrays._replace(**arrays))

    def with_only(self, covariates: Sequence[str]) -> "Timeline":
        kept = np.array([self.covariates.index(name) for name in covariates], np.intp)
        values = self.arrays.covariates.take(kept, axis=1)
        return replace(self.having(covariates=values), covariates=covariates)

    def between(self, first: date, last: date) -> "Timeline":
        """The days from `first` to `last`, with both."""
        days = self.arrays.days
        begin, end = np.searchsorted(days["day"], [day_number(first), day_number(last) + 1])
        return self.having(days=days[begin:end])

    def of(self, records: NDArray[Any], covariates: NDArray[np.float32]) -> "Timeline":
        """Other matches, in date order, among the same starts of seasons."""
        starts = self.arrays.starts
        dates = np.union1d(records["day"], starts["day"])
        days = np.empty(len(dates), DAY)
        days["day"] = dates
        ranges = ("first_start", "start_stop", starts), ("first", "stop", records)
        for first, stop, items in ranges:
            days[first] = np.searchsorted(items["day"], dates, side="left")
            days[stop] = np.searchsorted(items["day"], dates, side="right")
        weights = np.zeros(len(records), np.float32)
        return self.having(days=days, matches=records, covariates=covariates, weights=weights)

    def describe_fixtures(self, matches: pl.DataFrame, fixtures: pl.DataFrame) -> Described:
        """Any fixtures, as they would stand among the `matches` that this timeline was built on."""
        meeting = ["league", "season", "home", "away"]
        pairs = [it.removeprefix(PER) for it in self.covariates if it.startswith(PER)]
        columns = [*_DESCRIBED, *(f"{side}_{it}" for it in pairs for side in ("home", "away"))]
        matches, fixtures = matches[columns], fixtures[columns]
        if not pairs:  # whose blanks need all rows
            seasons = (pl.col(it).is_in(fixtures[it].implode()) for it in ("league", "season"))
            bearing = [pl.all_horizontal(seasons)]
            if self.starters or looks_back(self.covariates):
                bearing.append(pl.col("home", "away").is_in(list(teams_in(fixtures))))
            matches = matches.filter(pl.any_horizontal(bearing))
        others = matches.filter(~PLAYED).join(fixtures, meeting, how="anti")
        rows = pl.concat([fixtures, matches.filter(PLAYED), others])
        order = np.argsort(rows["date"].to_physical().to_numpy(), kind="stable")
        return self.describe(rows[order], np.argsort(order)[: len(fixtures)])

    def describe(self, matches: pl.DataFrame, wanted: NDArray[np.intp] | None = None) -> Described:
        """The `wanted` rows, by default all, of a table in date order."""
        matches = _enumerated(matches, self.teams, self.leagues)
        rows = slice(None) if wanted is None else wanted
        own, lengths = matches[rows], self.lengths
        if wanted is not None:
            seasons = own.select(pl.col("league", "season").cast(pl.String))
            lengths = lengths.join(seasons, seasons.columns, "semi")
        idle = idleness(matches, lengths)
        who = starters(matches, self.starters)
        first_starter = self.strength_rows - len(self.starters) - 1
        plain = own.select(
            pl.col("home", "away", "league").to_physical(),
            pl.col("home_score", "away_score").fill_null(0),
            "playoff",
            day=pl.col("date").to_physical(),
            played=PLAYED,
            at_home=~pl.col("neutral"),
            home_won=(MARGIN > 0).fill_null(False),
            away_won=(MARGIN < 0).fill_null(False),
        )
        fields = {column.name: column.to_numpy() for column in plain}
        fields["home_idle"], fields["away_idle"], fields["run_in"] = idle[rows].T
        fields["home_starter"], fields["away_starter"] = first_starter + who.numbers[rows].T
        starts = self.arrays.starts
        home, away = (latest_starts(starts, fields[it], fields["day"]) for it in ("home", "away"))
        for part in ("top", "step"):
            held = starts[f"held_{part}"]
            fields[f"home_{part}"], fields[f"away_{part}"] = held[home], held[away]
        fields["unshown_tiers"] = starts["unshown_tiers"][home] - starts["unshown_tiers"][away]
        fields["crosses"] = np.logical_or.reduce(
            [fields[f"home_{it}"] != fields[f"away_{it}"] for it in ("top", "step", "starter")]
        )
        covariates = differences(matches, self.covariates, idle[:, :2], who.stand_in)
        return as_records(Match, len(own), fields), covariates[rows]


def build_timeline(matches: pl.DataFrame, covariates: Sequence[str] = ()) -> Timeline:
    """From a results table in date order."""
    team_names, league_names = sorted(teams_in(matches)), sorted(matches["league"].unique())
    teams, leagues = pl.Enum(team_names), pl.Enum(league_names)
    matches = _enumerated(matches, teams, leagues)
    members, named = entries(matches), starter_names(matches)
    starts, replaced = season_starts(matches, members, team_names, league_names, len(named))
    none, groups = np.empty(0, np.float32), np.arange(len(league_names), dtype=np.uint32)
    arrays = Arrays(none, starts, replaced, none, none, none, groups)
    lengths = season_lengths(matches, members)
    empty = Timeline(arrays, teams, leagues, members, lengths, covariates, named)
    return empty.of(*empty.describe(matches))


def _enumerated(matches: pl.DataFrame, teams: pl.Enum, leagues: pl.Enum) -> pl.DataFrame:
    """Names as numbers, which kernels read, and by which rows are grouped twice as fast."""
    return matches.cast({"home": teams, "away": teams, "league": leagues, "season": pl.Categorical})
