"""A model taken back to earlier mornings, with one replay for them all."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl

from formbook.matches.engine.records import day_number
from formbook.matches.engine.timeline import Timeline
from formbook.matches.model import Model
from formbook.matches.results import PLAYED, SCHEMA, Results
from formbook.matches.sport import describe_sport

_A_YEAR = timedelta(days=365)
_OBSERVED = [name for name, kind in SCHEMA.items() if kind.is_float()]
"""Statistics and prices, which only the replay reads. Without them, rows are filtered faster."""


class Rewind:
    """Each of the `days` must come after the first result."""

    def __init__(self, model: Model, days: Collection[date]) -> None:
        self._model, matches = model, model.results.matches
        self._scores = matches.select("date", "home_score", "away_score").filter(PLAYED)
        ends = sorted({self._scores_before(day)["date"][-1] for day in days})
        self._states = dict(zip(ends, model.replay.states_on(ends), strict=True))
        # A fixture's rest, starters and idleness follow from a year of rows. The blanks of the
        # user's covariates need all.
        first = date.min if model.parameters.covariates else min(ends[0], min(days) - _A_YEAR)
        self._recent = _seasons_since(model.results, first)

    def to(self, day: date) -> Model:
        """It prices fixtures and gives rating errors as a model of `results.as_of(day)` would.

        It is good for nothing else, as its results are only those of the latest seasons.
        """
        results, played = self._recent.as_of(day), self._scores_before(day)
        timeline = _timeline_before(self._model.timeline, day, results.matches)
        settled = self._states[played["date"][-1]]
        then = replace(self._model, results=results)
        vars(then).update(
            timeline=timeline,
            replay=self._model.replay.resumed(settled, results.matches, timeline),
            sport=describe_sport(played),
        )
        return then

    def _scores_before(self, day: date) -> pl.DataFrame:
        return self._scores.head(self._scores["date"].search_sorted(day, "left"))


def _seasons_since(results: Results, day: date) -> Results:
    kept = results.matches.select(pl.col("date").max().over("league", "season") >= day).to_series()
    listed = None if results.is_listed is None else results.is_listed.filter(kept)
    matches = results.matches.drop(_OBSERVED).filter(kept)
    return replace(results, matches=matches, is_listed=listed, early_lines=None)


def _timeline_before(timeline: Timeline, day: date, known: pl.DataFrame) -> Timeline:
    """Without the matches from `day` on, or any later start that no `known` row leads to."""
    arrays, number = timeline.arrays, day_number(day)
    horizon = np.full(len(timeline.teams.categories), number - 1)
    if (arrays.starts["day"] >= number).any():
        days = known["date"].to_physical().to_numpy()
        for side in known["home", "away"]:
            np.maximum.at(horizon, side.cast(timeline.teams).to_physical().to_numpy(), days)
    starts = arrays.starts[arrays.starts["day"] <= horizon[arrays.starts["team"]]]
    count = np.searchsorted(arrays.matches["day"], number)
    return timeline.having(starts=starts).of(arrays.matches[:count], arrays.covariates[:count])
