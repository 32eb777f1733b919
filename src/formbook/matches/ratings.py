"""Teams' ratings as users see them, now and after each match."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.covariates import PER, carried
from formbook.matches.engine.records import Match, day_number
from formbook.matches.engine.replay import Replay
from formbook.matches.engine.spec import Values
from formbook.matches.engine.walk import borrowed_strengths
from formbook.matches.leagues.standings import appearances
from formbook.matches.present import UNRANKED, Present
from formbook.numerics.compile import as_python

_LEADING_TEAMS = 48  # where there are no divisions; as many as a World Cup has


@dataclass(frozen=True, eq=False)
class Rater:
    replay: Replay
    present: Present
    settings: Values
    adjustments: Mapping[str, float]  # in strength

    @property
    def average(self) -> str:
        """The team that ratings are measured against, in words."""
        members = self.present.members
        if members["tier"].count() and members["league"].n_unique() > 1:
            return "an average top-division team"
        is_few = members["tier"].count() or self.present.is_ranked.sum() <= _LEADING_TEAMS
        return "an average team" if is_few else f"the average of the best {_LEADING_TEAMS} teams"

    def current(self) -> pl.DataFrame:
        teams = self._teams.copy()
        teams[:, 0] += [self.adjustments.get(team, 0) for team in self.present.members["team"]]
        shown, is_ranked = self._shown(teams), pl.Series(self.present.is_ranked)
        league = pl.when(is_ranked).then("league").otherwise(pl.lit(UNRANKED))
        return (
            self.present.members.hstack(shown)
            .select(league, "team", "rating", "matches", *shown.columns[1:])
            .sort(~is_ranked, "league", "rating", "team", descending=[False, False, True, False])
        )

    def history(self) -> pl.DataFrame:
        after = self.replay.whole(history=True).history[..., 0]
        after[..., 0] += self._from_covariates
        shown = self._shown(after.reshape(-1, after.shape[-1]))
        return (
            appearances(self.replay.matches)
            .collect()
            .hstack(shown)
            .drop_nulls("scored")
            .with_columns(matches=pl.int_range(1, pl.len() + 1).over("team"))
            .select("league", "team", "rating", "matches", "date", "season", *shown.columns[1:])
        )

    @cached_property
    def _from_covariates(self) -> NDArray[np.float64]:
        """[match, side]: the strength that the user's covariates account for, about its mean."""
        found = np.zeros((len(self.replay.matches), 2))
        for name in self.replay.timeline.covariates:
            if name.startswith(PER):
                values = carried(self.replay.matches, name.removeprefix(PER))
                found += self.settings[name] * (values - values.mean())
        return found

    @cached_property
    def _teams(self) -> NDArray[np.float64]:
        """[current team, field], with its league, its regular starter and its covariates in it."""
        timeline, today = self.replay.timeline, self.present.today
        state = self.replay.state_on(today).teams[..., 0]
        sides = self.present.members.select(
            home="team",
            away="team",
            league="latest_league",
            date=pl.lit(today),
            neutral=True,
            playoff=False,
        )
        own, _ = timeline.describe_fixtures(
            self.replay.matches, pl.concat([self.replay.matches.clear(), sides], how="diagonal")
        )
        rows = own["home"]
        state[rows, 0] += as_python(borrowed_strengths)(cast(Match, own.view(np.recarray)), state)[
            0
        ]
        if self._from_covariates.any():
            known = timeline.arrays.matches[timeline.arrays.matches["day"] <= day_number(today)]
            latest = np.zeros(len(state))
            latest[np.column_stack([known["home"], known["away"]])] = self._from_covariates[
                : len(known)
            ]
            state[:, 0] += latest
        return state[rows]

    def _shown(self, teams: NDArray[np.float64]) -> pl.DataFrame:
        spec, members = self.replay.spec, self.present.members
        if members["tier"].count():
            top = np.flatnonzero((members["tier"] == members["tier"].min()).fill_null(False))
        else:
            best_first = np.argsort(-self._teams[:, 0])
            top = best_first[self.present.is_ranked[best_first]][:_LEADING_TEAMS]
        leagues = members["latest_league"][top].cast(self.replay.timeline.leagues).to_physical()
        drifts = self.replay.state_on(self.present.today).leagues[leagues, :, 0]
        columns = spec.ratings.columns(
            self.settings,
            dict(zip(spec.team_fields, self._teams[top].mean(0), strict=True)),
            dict(zip(spec.league_fields, drifts.mean(0), strict=True)),
        )
        return pl.from_numpy(teams, spec.team_fields, orient="row").select(**columns)
