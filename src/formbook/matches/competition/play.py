"""Playing matches, in many runs at once.

A match turns on a normal variable. Part of it is the day's luck, and part is the error in the two
ratings, which lasts through a run. It picks the margin through the quantiles of the model's own
distribution, so over all runs each match has exactly the forecast's chance of every score.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.competition.scores import ScoreTables, score_tables
from formbook.matches.model import Model
from formbook.numerics.compile import inline, kernel, without_allocation
from formbook.numerics.normal import normal_quantile

PERIOD_DAYS = 28  # strengths move this often
_MOST_PERIODS = 16  # in a longer season they are longer, as their cost is quadratic
HOME, AWAY, OVERTIME = range(3)  # the middle axis of scores
UNPLAYED = -1
_FEW_MARGINS = 40

Scorelines = NDArray[np.int16]
"""[match, HOME or AWAY or OVERTIME, run]"""

PLANNED = np.dtype(
    [("home", "u4"), ("away", "u4"), ("period", "u4"), ("error", "f4"), ("luck", "f4")]
)
"""`error` and `luck` are the weights that make the two add up to a standard normal."""

_NORMAL_BITS = 14
_NORMALS = normal_quantile((np.arange(2**_NORMAL_BITS) + 0.5) / 2**_NORMAL_BITS).astype(np.float32)


class Plan(NamedTuple):
    """Every match that a run may need, with its forecast."""

    matches: NDArray[Any]  # of PLANNED
    tables: ScoreTables
    paths: NDArray[np.float32]  # [team, period, normal]: how errors follow from standard normals


def plan(model: Model, priced: pl.DataFrame, teams: list[str], season: str) -> Plan:
    """`priced` are matches of one league, with their forecasts."""
    day = priced["date"].to_physical().to_numpy()
    length = max(PERIOD_DAYS, np.ptp(day) // _MOST_PERIODS + 1)
    period = np.unique((day - day.min()) // length, return_inverse=True)[1]
    days = (np.bincount(period, day) / np.bincount(period)).tolist()
    start = priced["date"][int(day.argmin())]
    errors = model.rating_errors(priced["league"][0], season, teams, start, days)
    paths = np.linalg.cholesky(errors + 1e-9 * np.eye(len(days)))
    number = {team: i for i, team in enumerate(teams)}
    home, away = ([number[team] for team in priced[it].to_list()] for it in ("home", "away"))

    luck, variances = model.spec.errors.luck(priced), (paths**2).sum(axis=2)
    spread = np.sqrt(luck**2 + variances[home, period] + variances[away, period])
    matches = np.rec.fromarrays([home, away, period, 1 / spread, luck / spread], PLANNED)
    tables = score_tables(model.spec, priced, model.sport)
    return Plan(np.asarray(matches), tables, paths.astype(np.float32))


@dataclass(frozen=True)
class Dice:
    """The chance in a batch of runs."""

    plan: Plan
    rng: np.random.Generator
    errors: NDArray[np.float32]  # [team, period, run]

    @classmethod
    def rolled(cls, plan: Plan, rng: np.random.Generator, runs: int) -> "Dice":
        errors = np.zeros((*plan.paths.shape[:2], runs), np.float32)
        _draw_errors(plan.paths, _NORMALS, _key(rng), errors)
        return cls(plan, rng, errors)

    def play(self, rows: NDArray[Any], scores: Scorelines) -> None:
        """Fill `scores` for rows of the plan: [match] in every run, or else [match, run]."""
        if rows.ndim == 1:
            chances = (self.errors, _NORMALS, _key(self.rng))
            _play_in_all(rows.astype(np.uint32), self.plan, *chances, scores)
        else:
            runs = np.broadcast_to(np.arange(rows.shape[1]), rows.shape)
            scores[:, HOME], scores[:, AWAY] = self.play_each(rows, runs)

    def play_each(
        self, rows: NDArray[Any], runs: NDArray[Any], in_full: bool = True
    ) -> NDArray[np.int16]:
        """[HOME or AWAY, ...] for rows of the plan, each in its own run.

        Unless `in_full`, only the margin is drawn, and the lower score is given as 0.
        """
        scores = np.empty((2, rows.size), np.int16)
        in_plan, in_batch = (it.astype(np.uint32).ravel() for it in (rows, runs))
        chances = (self.errors, _NORMALS, _key(self.rng))
        _play_each(in_plan, in_batch, self.plan, *chances, in_full, scores)
        return scores.reshape(2, *rows.shape)


def _key(rng: np.random.Generator) -> np.uint64:
    return rng.integers(2**64, dtype=np.uint64)


@inline
def _random_bits(key: np.uint64, count: int) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood, 2014). Any number of its stream is computed directly."""
    x = key + np.uint64(count) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@inline
def _normal(normals: Any, bits: np.uint64) -> Any:
    return normals[bits >> np.uint64(64 - _NORMAL_BITS)]


@inline
def _uniform(bits: Any) -> Any:
    """From the lowest 16 bits. A 0 would pick the first score even where that has no chance."""
    return max(np.uint32(np.uint16(bits)), np.uint32(1))


@kernel
def _draw_errors(paths: Any, normals: Any, key: np.uint64, errors: Any) -> None:
    teams, periods, runs = errors.shape
    drawn = np.empty(runs, np.float32)
    for team in range(teams):
        for first in range(periods):
            for run in range(runs):
                count = (team * periods + first) * runs + run
                drawn[run] = _normal(normals, _random_bits(key, count))
            for period in range(first, periods):
                weight, error = paths[team, period, first], errors[team, period]
                for run in range(runs):
                    error[run] += weight * drawn[run]


@kernel
def _play_in_all(
    rows: Any, plan: Plan, errors: Any, normals: Any, key: np.uint64, scores: Any
) -> None:
    """Each step goes through all the runs before the next, so that it can use SIMD."""
    tables, runs = plan.tables, scores.shape[2]
    lows = np.uint32(tables.shares.shape[2])
    latent, uniform = np.empty(runs, np.float32), np.empty(runs, np.uint32)
    margins, cells = np.empty(runs, np.uint32), np.empty(runs, np.uint32)
    shares = np.empty(tables.shares[0].size, np.uint32)
    for i in range(len(rows)):
        row = rows[i]
        match = plan.matches[row]
        home, away = errors[match.home, match.period], errors[match.away, match.period]
        error, luck = match.error, match.luck
        for run in range(runs):
            uniform[run] = _random_bits(key, i * runs + run) >> np.uint64(32)
        for run in range(runs):
            latent[run] = normals[uniform[run] >> np.uint32(32 - _NORMAL_BITS)]
        for run in range(runs):
            latent[run] = error * (home[run] - away[run]) + luck * latent[run]
            uniform[run] = _uniform(uniform[run])
            margins[run] = 0
        cuts = tables.cuts[row]
        if len(cuts) <= _FEW_MARGINS:
            _count_below(cuts[1:], latent, margins)
        else:
            _search(cuts, len(cuts), latent, margins)
        for run in range(runs):
            cells[run] = margins[run] * lows
        own = tables.shares[row].reshape(-1)
        for cell in range(len(own)):
            shares[cell] = own[cell]
        _search(shares, lows, uniform, cells)
        least_margin, least_score = tables.least_margin[row], tables.least_score[row]
        x, y, unit = scores[i, HOME], scores[i, AWAY], np.int32(tables.unit)
        for run in range(runs):
            margin: Any = np.int32(least_margin + margins[run])
            low = np.int32(least_score + cells[run] - margins[run] * lows)
            x[run], y[run] = unit * (low + max(margin, 0)), unit * (low + max(-margin, 0))


@kernel
@without_allocation
def _play_each(
    rows: Any,
    runs: Any,
    plan: Plan,
    errors: Any,
    normals: Any,
    key: np.uint64,
    in_full: bool,
    scores: Any,
) -> None:
    tables = plan.tables
    for i in range(len(rows)):
        row, run, bits = rows[i], runs[i], _random_bits(key, i)
        match = plan.matches[row]
        error = errors[match.home, match.period, run] - errors[match.away, match.period, run]
        latent = match.error * error + match.luck * _normal(normals, bits)
        step = _last_below(tables.cuts[row], latent)
        low = 0
        if in_full:
            low = tables.least_score[row] + _last_below(tables.shares[row, step], _uniform(bits))
        margin = tables.least_margin[row] + step
        scores[HOME, i] = tables.unit * (low + max(margin, 0))
        scores[AWAY, i] = tables.unit * (low + max(-margin, 0))


@inline
def _last_below(rising: Any, value: Any) -> int:
    place, count = 0, len(rising)
    while count > 1:
        place += (count // 2) * (rising[np.uint64(place + count // 2)] < value)
        count -= count // 2
    return place


@inline
def _count_below(rising: Any, values: Any, counts: Any) -> None:
    """For a short list this beats a search, as all runs compare with the same item at once."""
    for item in rising:
        for run in range(len(values)):
            counts[run] += np.uint32(item < values[run])


@inline
def _search(rising: Any, count: Any, values: Any, places: Any) -> None:
    """Move each place to the last of its `count` items that is below its value, with no branch."""
    while count > 1:
        half = np.uint32(count // 2)
        for run in range(len(values)):
            ahead = np.uint32(places[run] + half)
            places[run] += half * np.uint32(rising[ahead] < values[run])
        count -= count // 2
