"""Running a model's kernel: for one set of parameters, or for a population."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.records import day_number
from formbook.matches.engine.spec import Spec
from formbook.matches.engine.timeline import Timeline
from formbook.matches.engine.walk import Job, State
from formbook.matches.results import PLAYED
from formbook.numerics.lanes import WIDTH, lane_zeros

_DAY = timedelta(days=1)
_PARTS = 512  # of the loss, each a run of days
_WORTH_A_THREAD = 50_000  # matches times settings; below it, the hand-over costs more than it saves


@dataclass(frozen=True, eq=False)
class Replay:
    """One set of settings, as [league, setting], on a table of matches, in float64."""

    spec: Spec
    matches: pl.DataFrame
    timeline: Timeline
    observations: NDArray[Any]
    settings: NDArray[np.float64]

    def whole(self, history: bool = False) -> State:
        """With the forecast of every match or, with `history`, the teams after each."""
        kept = {"history" if history else "forecasts": len(self.matches)}
        return self._run(self.timeline, self.observations, None, **kept)

    def state_on(self, day: date) -> State:
        """At the end of a day. After the last result, only the days since then are walked."""
        if day < self.last_result:
            return self._run(self.timeline.between(date.min, day), self.observations, None)
        since = self.timeline.between(self.last_result + _DAY, day)
        return self._run(since, self.observations, self._settled)

    def states_on(self, days: Iterable[date]) -> Iterator[State]:
        """At the end of each of these days, in rising order, from one walk through them."""
        state, first = None, date.min
        for day in days:
            state = self._run(self.timeline.between(first, day), self.observations, state)
            first = day + _DAY
            yield state

    def resumed(self, settled: State, matches: pl.DataFrame, timeline: Timeline) -> "Replay":
        """On a table that ends earlier, given the state at the end of its last result's day."""
        replay = replace(self, matches=matches, timeline=timeline)
        vars(replay)["_settled"] = settled
        return replay

    def forecasts(self, fixtures: pl.DataFrame, adjustments: Any = 0) -> NDArray[np.float64]:
        """[fixture, field] for any unplayed matches, each from the results of the days before."""
        dates = fixtures["date"].sort()
        first = min([self.last_result + _DAY, *dates.head(1)])
        known = self.timeline.arrays
        since = np.flatnonzero(
            known.matches["played"] & (known.matches["day"] >= day_number(first))
        )
        records, covariates = self.timeline.describe_fixtures(self.matches, fixtures)
        records["adjustment"] = adjustments
        records = np.concatenate([records, known.matches[since]])
        covariates = np.concatenate([covariates, known.covariates[since]])
        order = np.argsort(records["day"], kind="stable")
        ahead = self.timeline.of(records[order], covariates[order])
        ahead = ahead.between(first, max([first, *dates.tail(1)]))
        rows = np.concatenate([np.zeros(len(fixtures), np.intp), since])  # a fixture's is not read
        before, seen = self.state_on(first - _DAY), self.observations[rows[order]]
        state = self._run(ahead, seen, before, forecasts=len(rows))
        return state.forecasts[np.argsort(order)[: len(fixtures)], :, 0]

    @cached_property
    def last_result(self) -> date:
        return self.matches.select(pl.col("date").filter(PLAYED).max()).item()

    @cached_property
    def _settled(self) -> State:
        return self._run(self.timeline.between(date.min, self.last_result), self.observations, None)

    def _run(self, days: Timeline, seen: NDArray[Any], resume: State | None, **kept: int) -> State:
        state = _state(self.spec, days, lambda *shape: np.zeros((*shape, 1)), **kept)
        if resume:
            state.teams[:], state.leagues[:] = resume.teams, resume.leagues
        self.spec.replay(Job(days.arrays, seen, self.settings[..., None].copy(), state))
        return state


class Population:
    """Scores `size` candidates at a time: one to a SIMD lane, and a block of lanes to a thread."""

    def __init__(
        self,
        spec: Spec,
        timeline: Timeline,
        observations: NDArray[Any],
        size: int,
        pool: Executor | None = None,
    ) -> None:
        shape = (
            int(timeline.arrays.groups.max()) + 1,
            len(spec.settings) + len(timeline.covariates),
        )
        states = [_state(spec, timeline, lane_zeros) for _ in range(size // WIDTH)]
        self._jobs = [Job(timeline.arrays, observations, lane_zeros(*shape), it) for it in states]
        self._replay = spec.replay
        self._map = pool.map if pool and len(observations) * shape[1] >= _WORTH_A_THREAD else map

    def losses(self, settings: NDArray[np.float64]) -> NDArray[np.float64]:
        """[run of days, candidate], for any number of candidates in [group, setting, candidate]."""
        count, found = settings.shape[-1], []
        blocks = np.arange(-(-count // WIDTH) * WIDTH).reshape(-1, WIDTH) % count
        for first in range(0, len(blocks), len(self._jobs)):
            jobs = self._jobs[: len(blocks) - first]
            for job, block in zip(jobs, blocks[first:], strict=False):
                job.settings[:] = settings[..., block]
                for carried in (job.state.teams, job.state.leagues, job.state.loss):
                    carried.fill(0)
            others = self._map(self._replay, jobs[1:])
            self._replay(jobs[0])  # this thread works too, while a pool runs the others
            list(others)
            found += [job.state.loss.copy() for job in jobs]
        return np.hstack(found)[:, :count]


def _state(
    spec: Spec, timeline: Timeline, zeros: Any, forecasts: int = 0, history: int = 0
) -> State:
    days = timeline.arrays.days
    forecasts = forecasts or int((days["stop"] - days["first"]).max(initial=0))
    teams = zeros(timeline.strength_rows, len(spec.team_fields))
    return State(
        teams=teams,
        leagues=zeros(len(timeline.leagues.categories) + 1, len(spec.league_fields)),
        forecasts=zeros(forecasts, len(spec.forecast_fields)),
        history=zeros(history, 2, len(spec.team_fields)),
        loss=np.zeros((_PARTS, teams.shape[-1])),
    )
