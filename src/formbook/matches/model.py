"""Parameters and results together: the object that forecasts and rates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.adjustments import amounts_in, checked_adjustments, refined
from formbook.matches.engine.covariates import PER
from formbook.matches.engine.parameters import Parameters
from formbook.matches.engine.prepared import observations_of, timeline_of
from formbook.matches.engine.records import day_number
from formbook.matches.engine.registry import spec_named
from formbook.matches.engine.replay import Replay
from formbook.matches.engine.signals import SIGNALS, parse_signals, signals_in
from formbook.matches.engine.spec import Spec
from formbook.matches.engine.timeline import Timeline
from formbook.matches.forecast_table import forecast_table
from formbook.matches.knockout import FirstLeg, advancing
from formbook.matches.markets import Forecast
from formbook.matches.odds import OUTCOMES
from formbook.matches.present import Present
from formbook.matches.ratings import Rater
from formbook.matches.reading.listing import with_fixtures
from formbook.matches.results import PLAYED, Results, by_team
from formbook.matches.sport import Sport, describe_sport
from formbook.messages import counted

CHANCES = [f"p_{outcome}" for outcome in OUTCOMES]
_WELL_COMPARED = 20  # matches with other leagues' teams, after which a league's strength shows

Adjust = Mapping[str, float] | None


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A model's parameters, applied to results. Ratings are replayed from them, never stored."""

    parameters: Parameters
    results: Results
    adjustments: Mapping[str, float] = field(default_factory=dict)
    """The goals or points a match that the user adds to teams, from the last result on."""

    def __repr__(self) -> str:
        return f"<Model {self.name} on {counted(len(self.results.matches), 'match')}>"

    @property
    def name(self) -> str:
        return self.parameters.model

    def describe(self) -> str:
        """The model, its signals and what it was fitted on; then the user's own knowledge in it."""
        record = self.parameters.fit
        signals = parse_signals(self.parameters.signals) & signals_in(self.results.matches)
        used = [name for name in SIGNALS if name in signals & self.spec.signals]
        using = f" (signals: {', '.join(used)})" if len(self.spec.signals) > 1 else ""
        past = record and f"fitted on {counted(record.matches, 'match')} to {record.last_match}"
        lines = [f"Model: {self.name}{using}, {past or 'with given parameters'}."]
        for name, weight in (
            self.covariates().filter(~pl.col("built_in"))["covariate", "weight"].rows()
        ):
            lines.append(f"Each 1 of {name} adds {weight:+.3g} {self.unit} to a team's margin.")
        for team, amount in self.adjustments.items():
            lines.append(f"Adjusted: {team} by {amount:+g} {self.unit} a match.")
        return "\n".join(lines)

    def covariates(self) -> pl.DataFrame:
        """Each `covariate` in use, its `weight` in a usual margin, and if it is `built_in`."""
        p = self.parameters.of(None)
        rows = [
            (name.removeprefix(PER), p[name] / self._per_point, name in self.spec.covariates)
            for name, values in zip(
                self.parameters.weights, self.timeline.arrays.covariates.T, strict=True
            )
            if values.any()
        ]
        schema = {"covariate": pl.String, "weight": pl.Float64, "built_in": pl.Boolean}
        return pl.DataFrame(rows, schema, orient="row")

    def adjusted(self, adjust: Adjust) -> "Model":
        """The model with goals or points a match added to teams, such as `{"Tottenham": 0.4}`."""
        more = checked_adjustments(self.results, adjust, self.sport)
        return replace(self, adjustments={**self.adjustments, **more}) if more else self

    def save(self, path: str | Path) -> None:
        self.parameters.save(path, self.results.files)

    def forecast(
        self, home: str, away: str, *, neutral: bool = False, adjust: Adjust = None
    ) -> Forecast:
        """Any two teams: on their date if they meet later this season, else as they stand."""
        return Forecast.of(
            self.adjusted(adjust).price(self._meeting(home, away, neutral)), self.spec.scores
        )

    def forecasts(
        self,
        fixtures: Any = None,
        *,
        match: tuple[str, str] | None = None,
        neutral: bool = False,
        all_fixtures: bool = False,
        all_markets: bool = False,
        knockout: bool = False,
        first_leg: FirstLeg | None = None,
        adjust: Adjust = None,
    ) -> pl.DataFrame:
        """The listed fixtures or else the coming round; or one `match`, or `all_fixtures`.

        `fixtures` is a frame or file with the columns home and away, and any others of a fixture
        list. `knockout` adds the home team's `p_advance`, after the `first_leg` or the data's.
        """
        model = self
        if fixtures is not None:
            model = replace(self, results=with_fixtures(self.results, fixtures))
        if match:
            rows = model._meeting(*match, neutral)
        elif all_fixtures:
            rows = model.present.coming
        elif (listed := model.results.listed) is not None:
            rows = listed
        else:
            rows = model.present.coming_round
        rows = model.adjusted(adjust).price(rows.with_columns(pl.col("neutral") | neutral))
        more = []
        if knockout or first_leg:
            more.append(advancing(self.spec, rows, model.results, self.sport, first_leg))
        return forecast_table(rows, self.name, self.spec.scores, all_markets, more)

    def price(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        """Any unplayed rows with the results' columns, and their forecasts. All routes end here."""
        hosted = self.present.hosted(fixtures)

        def priced(lifts: NDArray[np.float64]) -> pl.DataFrame:
            return self._with_forecasts(fixtures, self.replay.forecasts(hosted, lifts))

        amounts = amounts_in(fixtures, self.adjustments)
        lifts = amounts * self._per_point
        if amounts.any() and (scores := self.spec.scores):
            lifts = refined(lifts, amounts, lambda it: scores.margins(priced(it)).mean)
        return priced(lifts)

    def rating_errors(
        self, league: str, season: str, teams: Sequence[str], start: date, days: Sequence[float]
    ) -> NDArray[np.float64]:
        """[team, day, day]: the covariance of the error in each rating, as it stands on `start`."""
        state = self.replay.state_on(max(start, self.replay.last_result)).teams[..., 0]
        numbers, ever, played = self._experience
        found = []
        for name in teams:
            team = dict(zip(self.spec.team_fields, state[numbers[name]].tolist(), strict=True))
            team |= {"matches": ever[numbers[name]], "season_matches": played[league, season, name]}
            found.append(team)
        return self.spec.errors.covariance(
            self.parameters.of(league), found, day_number(start), days
        )

    def ratings(self) -> pl.DataFrame:
        """Each current team, best first within its league."""
        return self._rater.current()

    def history(self) -> pl.DataFrame:
        """Each team's rating after each match that it played."""
        return self._rater.history()

    @property
    def legend(self) -> str:
        """What the ratings mean."""
        return self.spec.ratings.legend.format(average=self._rater.average)

    @property
    def unit(self) -> str:
        return "points" if self.sport.high_scoring else "goals"

    @cached_property
    def _experience(self) -> tuple[dict[str, int], list[float], Counter[tuple[str, ...]]]:
        """Each team's number in the replay, and its results: in all, and by league and season."""
        sides = by_team(self.results.matches).filter(PLAYED).group_by("league", "season", "team")
        played = Counter({row[:3]: row[3] for row in sides.len().collect().rows()})
        names, rows = self.timeline.teams.categories, self.timeline.arrays.matches
        home, away = (np.bincount(rows[it], rows["played"], len(names)) for it in ("home", "away"))
        return {name: i for i, name in enumerate(names)}, (home + away).tolist(), played

    @cached_property
    def well_compared(self) -> set[str]:
        """The top divisions whose strength it has learned from enough matches abroad."""
        if not self.parameters.of(None).get("league_sd"):  # it learns no strength for a league
            return set()
        met = Counter(top for pair in self.timeline.met_abroad for top in pair)
        return {top for top, count in met.items() if count >= _WELL_COMPARED}

    @cached_property
    def spec(self) -> Spec:
        """With the shape of scores that was fitted."""
        spec = spec_named(self.name)
        return replace(
            spec, scores=spec.scores and replace(spec.scores, shape=self.parameters.shape)
        )

    @cached_property
    def sport(self) -> Sport:
        return describe_sport(self.results.matches.select("home_score", "away_score").drop_nulls())

    @cached_property
    def replayed(self) -> pl.DataFrame:
        """Every row of the results, with the forecast made for it from the days before."""
        return self._with_forecasts(self.results.matches, self.replay.whole().forecasts[..., 0])

    @cached_property
    def timeline(self) -> Timeline:
        return timeline_of(self.results, self.parameters.weights)

    @cached_property
    def present(self) -> Present:
        return Present(self.results, self.timeline)

    @cached_property
    def replay(self) -> Replay:
        settings = self.parameters.settings(self.timeline.leagues.categories.to_list())
        seen = observations_of(self.results, self.spec, parse_signals(self.parameters.signals))
        return Replay(self.spec, self.results.matches, self.timeline, seen, settings)

    @cached_property
    def _per_point(self) -> float:
        return self.spec.per_point(self.parameters.of(None), self.sport)

    @cached_property
    def _rater(self) -> Rater:
        lifts = {team: amount * self._per_point for team, amount in self.adjustments.items()}
        return Rater(self.replay, self.present, self.parameters.of(None), lifts)

    def _meeting(self, home: str, away: str, neutral: bool) -> pl.DataFrame:
        row = self.present.meeting(home, away, neutral)
        self.present.tell_if_unlinked(row, self.well_compared)
        return row

    def _with_forecasts(self, matches: pl.DataFrame, fields: NDArray[np.float64]) -> pl.DataFrame:
        kept = [*CHANCES, *(self.spec.scores.columns if self.spec.scores else ())]
        rows = matches.hstack(pl.from_numpy(fields, self.spec.forecast_fields, orient="row")[kept])
        if self.sport.goal_like:
            return rows
        tie = pl.when("playoff").then("p_draw").otherwise(0)  # such a game goes on until it is won
        return rows.with_columns(
            pl.col("p_home", "p_away") / (1 - tie), p_draw=pl.col("p_draw") - tie
        )
