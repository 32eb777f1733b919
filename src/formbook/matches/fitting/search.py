"""Fitting a model's parameters to past results."""

from collections.abc import Mapping, Sequence

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.parameters import FitRecord, Parameters
from formbook.matches.engine.prepared import observations_of, timeline_of
from formbook.matches.engine.replay import Population, Replay
from formbook.matches.engine.spec import Range, Spec, Values
from formbook.matches.engine.timeline import Timeline
from formbook.matches.results import Results
from formbook.matches.sport import Sport, describe_sport
from formbook.messages import Progress, no_progress
from formbook.numerics.evolve import evolve
from formbook.numerics.lanes import WIDTH
from formbook.numerics.workers import thread_pool, worker_count

OWN_SETTINGS_FROM = 1000  # matches; smaller leagues share one set
MOST_BURN_IN = 0.3  # of a league's matches
YEARS_SCORED = 25  # older matches still build ratings, but the game was another one then
SHAPE_MATCHES = 15_000  # the latest, which are plenty to fit the shape of scores
RPS_PER_NAT = 1 / 3  # an error that costs 1 of log-likelihood costs about this much summed RPS
COVARIATE_SHARE = 0.2  # of a margin's spread, that a usual difference in a covariate may explain
LEAGUES_DIFFER = 0.3  # a league's own value strays from the shared one by this share of its spread
_RECENT = pl.col("date") > pl.col("date").max().dt.offset_by(f"-{YEARS_SCORED}y")


class Space:
    """The search's coordinates: each counts in spreads from its default, so its prior is N(0, 1).

    Group 0 holds the shared values. Each further group is a large league, whose own coordinates
    are drawn toward the shared ones.
    """

    def __init__(
        self, spec: Spec, settings: Sequence[str], ranges: Mapping[str, Range], groups: int
    ) -> None:
        self._decode, self._settings, self._names = spec.decode, settings, list(ranges)
        default, spread, low, high, log, per_league = map(
            np.array, zip(*ranges.values(), strict=True)
        )
        free = np.flatnonzero(spread > 0)
        own = np.flatnonzero((spread > 0) & per_league)
        self.dimensions = len(free) + len(own) * (groups - 1)
        self.per_league = [self._names[i] for i in own]
        self._source = np.zeros((len(ranges), groups), np.intp)
        self._source[free] = np.arange(len(free))[:, None]
        self._source[own, 1:] = (
            np.arange(len(free), self.dimensions).reshape(groups - 1, len(own)).T
        )
        self._free, self._own = len(free), self._source[own]
        self._default, self._spread, self._low, self._high, self._log = (
            column[:, None, None] for column in (default, spread, low, high, log)
        )

    def settings(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """From [candidate, coordinate] to [group, setting, candidate]."""
        step = self._spread * points.T[self._source]
        values = self._default * np.exp(step * self._log) + step * ~self._log
        values = np.minimum(np.maximum(values, self._low), self._high)
        decoded: Values = self._decode(dict(zip(self._names, values, strict=True)))
        settings = np.empty((values.shape[1], len(self._settings), len(points)))
        for i, name in enumerate(self._settings):
            settings[:, i] = decoded[name]
        return settings

    def prior(self) -> NDArray[np.float64]:
        """P, in the penalty x' P x / 2. It rules on short data and fades on long."""
        unit = np.eye(self.dimensions)
        strays = (unit[self._own[:, 1:]] - unit[self._own[:, :1]]) / LEAGUES_DIFFER
        rows = np.vstack([unit[: self._free], strays.reshape(-1, self.dimensions)])
        return RPS_PER_NAT * rows.T @ rows


def tune(
    unfitted: Parameters,
    spec: Spec,
    training: Results,
    *,
    seed: int,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Parameters:
    """Evolve the parameters that `unfitted` lacks, to best forecast matches that are all played."""
    played, signals = training.matches, frozenset(unfitted.signals or ())
    timeline = timeline_of(training, unfitted.weights)
    weights = loss_weights(played, spec.burn_in_seasons)
    leagues = timeline.leagues.categories.to_numpy()
    counts = np.bincount(timeline.arrays.matches["league"], weights, len(leagues))
    large = (counts >= OWN_SETTINGS_FROM) & (len(leagues) > 1)
    groups = (np.cumsum(large) * large).astype(np.uint32)
    timeline = timeline.having(weights=weights, groups=groups)

    ranges = _ranges(spec, timeline, describe_sport(played.filter(_RECENT)), signals)
    ranges |= {name: Range.fixed(value) for name, value in unfitted.parameters.items()}
    space = Space(spec, unfitted.names, ranges, 1 + int(large.sum()))
    observations = observations_of(training, spec, signals)
    is_wide = space.dimensions > WIDTH  # where evolution alone would take hundreds of generations
    size = 2 * WIDTH if is_wide else WIDTH
    with thread_pool(jobs) as pool:
        threads = pool if worker_count(jobs) > 1 else None
        population = Population(spec, timeline, observations, size, threads)
        best, losses = evolve(
            lambda points: population.losses(space.settings(points)),
            space.prior(),
            size,
            tolerance=max(0.002 * space.dimensions, 2e-6 * float(weights.sum())),
            seed=seed,
            head_start=is_wide,
            progress=progress,
        )

    settings = space.settings(best[None])[..., 0]
    shared, *own = (dict(zip(unfitted.names, row, strict=True)) for row in settings.tolist())
    shape = {}
    if spec.scores:
        fields = Replay(spec, played, timeline, observations, settings).whole().forecasts[..., 0]
        forecasts = pl.from_numpy(fields, spec.forecast_fields, orient="row")
        scored = forecasts.hstack(played["home_score", "away_score"])
        shape = spec.scores.fit_shape(scored.filter(weights > 0).tail(SHAPE_MATCHES))
    return msgspec.structs.replace(
        unfitted,
        shape=shape,
        parameters=shared,
        leagues={
            league: {name: values[name] for name in space.per_league}
            for league, values in zip(leagues[large], own, strict=True)
            if space.per_league
        },
        fit=FitRecord(played["date"][-1], len(played), int(weights.sum()), seed, losses),
    )


def _ranges(
    spec: Spec, timeline: Timeline, sport: Sport, signals: frozenset[str]
) -> dict[str, Range]:
    """The model's own, and a weight for each of the user's covariates that starts from nothing."""
    rows = timeline.arrays.matches
    crosses = (rows["home_top"] != rows["away_top"]) | (rows["home_step"] != rows["away_step"])
    has = {"crossings": crosses.any(), "starters": timeline.starters}
    ranges = spec.space(sport, signals | {name for name in has if has[name]})
    usual = spec.decode({name: it.default for name, it in ranges.items()})
    plausible = COVARIATE_SHARE * sport.margin_sd * spec.per_point(usual, sport)
    for name, values in zip(timeline.covariates, timeline.arrays.covariates.T, strict=True):
        size = float(np.sqrt(np.mean(np.square(values, dtype=np.float64))))
        if not size:
            ranges[name] = Range.fixed(ranges[name].default if name in ranges else 0)
        elif name not in ranges:
            ranges[name] = Range(0, plausible / size, -np.inf, np.inf)
    return ranges


def loss_weights(played: pl.DataFrame, burn_in_seasons: int) -> NDArray[np.float32]:
    """1 for each match that counts in the loss, 0 for those that only let the ratings settle."""
    season = pl.col("season").is_first_distinct().cum_sum().over("league")
    share = (pl.int_range(pl.len()) / pl.len()).over("league")
    settled = (season > burn_in_seasons) | (share >= MOST_BURN_IN) | (pl.len().over("league") == 1)
    return played.select((settled & _RECENT).cast(pl.Float32)).to_series().to_numpy(writable=True)
