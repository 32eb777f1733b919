"""The matches to price for later stages: those that rows list, and any pair that could meet."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.competition.games import Teams
from formbook.matches.competition.play import Dice
from formbook.matches.competition.season import Season, latest_result
from formbook.matches.reading.sides import turned
from formbook.matches.results import PLAYED

_KEY = {"home": pl.String, "away": pl.String, "neutral": pl.Boolean, "playoff": pl.Boolean}

Cell = tuple[int, int, int, bool]
"""The first team and the second, with what a `Venue` holds for them."""


class Venue(NamedTuple):
    rows: NDArray[np.uint32]  # [first team, second team]: of the plan
    reversed: NDArray[np.bool_]  # likewise: whether that row names the second team first
    listed: Mapping[int, list[Cell]]  # by their places among the season's later rows

    def with_listed(self, places: Iterable[int]) -> "Venue":
        """These later rows' teams meet as listed: on that day, with that rest and team news."""
        found = self._replace(rows=self.rows.copy(), reversed=self.reversed.copy())
        for place in places:
            for first, second, row, swap in self.listed.get(place, ()):
                found.rows[first, second], found.reversed[first, second] = row, swap
        return found

    def play(
        self, dice: Dice, first: Teams, second: Teams, runs: Any, in_full: bool
    ) -> tuple[Teams, Teams]:
        """The scores of the first team and of the second, for matches each in its own run."""
        cells = first.astype(np.int32) * len(self.rows) + second
        home, away = dice.play_each(self.rows.take(cells), runs, in_full)
        swap = self.reversed.take(cells) * (away - home)
        return home + swap, away - swap


class Pairs:
    """The plan's rows: the first table's remaining matches, and then those that stages ask for."""

    def __init__(self, season: Season) -> None:
        self._season = season
        self._rows: dict[tuple[str, str, bool, bool, int | None], int] = {}
        latest = max(latest_result(season.played), latest_result(season.later))
        self._listed = season.later.with_row_index("row").filter(
            ~PLAYED,
            ~pl.col("postponed"),
            pl.col("date") >= latest,
            pl.col("home", "away").is_in(season.teams),
        )

    def venue(
        self, pairs: Iterable[tuple[int, int]], playoff: bool, hosts: Collection[str] | None = None
    ) -> Venue:
        """The first team's ground or, with `hosts`, neutral ground for all but them."""
        teams = self._season.teams
        rows, swaps = (np.zeros((len(teams), len(teams)), kind) for kind in (np.uint32, bool))
        for i, j in pairs:
            one, other = teams[i], teams[j]
            neutral = hosts is not None and (one in hosts) == (other in hosts)
            swap = hosts is not None and (i > j if neutral else other in hosts)
            rows[i, j], swaps[i, j] = self._row(one, other, swap, neutral, playoff), swap
        return Venue(rows, swaps, self._as_listed(hosts))

    def _as_listed(self, hosts: Collection[str] | None) -> dict[int, list[Cell]]:
        season, found = self._season, {}
        # Few files say that a final is on neutral ground, but a tournament's may say it of all.
        is_told = season.rules.neutral and season.played["neutral"].any()
        for place, home, away, neutral, playoff in self._listed.select("row", *_KEY).rows():
            swap = False
            if hosts is not None and not neutral and not is_told:
                neutral = (home in hosts) == (away in hosts)
                swap = not neutral and away in hosts
            row = self._row(home, away, swap, neutral, playoff, place)
            i, j = season.teams.index(home), season.teams.index(away)
            found[place] = [(i, j, row, swap)]
            if neutral or hosts is not None:
                found[place].append((j, i, row, not swap))
        return found

    def _row(
        self, one: str, other: str, swap: bool, neutral: bool, playoff: bool, row: int | None = None
    ) -> int:
        home, away = (other, one) if swap else (one, other)
        key = home, away, neutral, playoff, row
        return len(self._season.remaining) + self._rows.setdefault(key, len(self._rows))

    def fixtures(self) -> pl.DataFrame:
        season = self._season
        if not self._rows:
            return season.remaining
        keys = pl.DataFrame(list(self._rows), _KEY | {"row": pl.UInt32}, orient="row")
        later = keys.select("row").join(self._listed, "row", "left", maintain_order="left")
        later = turned(later, (later["away"] == keys["home"]).fill_null(False)).with_columns(
            *keys.drop("row"),
            date=pl.col("date").fill_null(season.later_day),
            league=pl.lit(season.league),
            # A match that no row lists has no true date, so it says nothing of anyone's rest.
            postponed=pl.col("row").is_null(),
        )
        return pl.concat([season.remaining, later.drop("row")], how="diagonal")
