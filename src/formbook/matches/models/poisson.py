"""Scores as two Poisson counts, tilted within each outcome to the shape that real scores have.

P(h, a) = P(outcome) * Poisson(h) Poisson(a) exp(sum of shape[k] * term k(h, a)) / Z(outcome)
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.scores import (
    Distribution,
    Scores,
    chances_of,
    outcome_of,
    stake_shares,
)
from formbook.numerics.workers import one_blas_thread

_MOST = 7  # goals a side that the terms tell apart, so that no tilt can blow up a rare rout
_PRIOR_SD = 0.1  # of each term's weight
_AT_A_TIME = 256  # matches, whose sums stay within the processor's cache
_NEWTON_STEPS = 4


def _log_factorial(goals: NDArray[np.int64]) -> NDArray[np.float64]:
    return np.cumsum(np.log(np.maximum(np.arange(goals.max() + 1), 1)))[goals]


TERMS: dict[str, Callable[[Any, Any], Any]] = {
    "dispersion": lambda h, a: _log_factorial(h) + _log_factorial(a),
    "total": lambda h, a: h + a,
    "dependence": lambda h, a: np.sqrt(h * a),
    "both_score": lambda h, a: (h > 0) & (a > 0),
    "goalless": lambda h, a: h + a == 0,
    "by_one": lambda h, a: abs(h - a) == 1,
}
"""Each is the same with the sides swapped, as neutral ground needs."""


class TiltedPoisson(Scores):
    unit = "goals"
    columns = ("home_rate", "away_rate")

    def grids(self, forecasts: pl.DataFrame) -> NDArray[np.float64]:
        home, away = _poisson(forecasts)
        h, a = np.indices((len(home), len(home)))
        tilt = self._tilt(len(home))
        scale = _scales(forecasts, home, away, tilt)[outcome_of(h - a)]
        return np.moveaxis(home[:, None] * away * tilt[..., None] * scale, -1, 0)

    def margins(self, forecasts: pl.DataFrame) -> Distribution:
        return self._summed(forecasts, -1)

    def totals(self, forecasts: pl.DataFrame) -> Distribution:
        return self._summed(forecasts, 1)

    @one_blas_thread()
    def past(self, forecasts: pl.DataFrame, sign: int, lines: NDArray[Any]) -> NDArray[np.float64]:
        """Each sum over an outcome's scores is home' M away, with one M for all at a line."""
        (home, away), chances = _poisson(forecasts), chances_of(forecasts).T
        h, a = np.indices((len(home), len(home)))
        by_outcome = self._tilt(len(home)) * (outcome_of(h - a) == np.arange(3)[:, None, None])
        found = np.empty((2, len(lines)))
        for line in np.unique(lines):
            shares = np.stack([np.ones(h.shape), *stake_shares(h + sign * a - line)])
            forms = (shares[:, None] * by_outcome).reshape(-1, len(home))
            at_line = np.flatnonzero(lines == line)
            for own in np.array_split(at_line, 1 + len(at_line) // _AT_A_TIME):
                halves = (away[:, own].T @ forms.T).reshape(len(own), 9, -1)
                sums = (halves @ home[:, own].T[..., None]).T.reshape(3, 3, -1)
                found[:, own] = (sums[1:] * (chances[:, own] / sums[0])).sum(axis=1)
        return found

    def has_term(self, name: str) -> bool:
        return name in TERMS

    def fit_shape(self, forecasts: pl.DataFrame) -> dict[str, float]:
        """The likeliest weights, given each match's outcome, by Newton's method."""
        home, away = _poisson(forecasts)
        size = min(len(home), 2 * _MOST)
        terms = _terms(size)
        scored = forecasts.select("home_score", "away_score").to_numpy().clip(max=size - 1)
        h, a = np.indices((size, size))
        cases = []
        for outcome in range(3):
            own, cells = (
                outcome_of(scored[:, 0] - scored[:, 1]) == outcome,
                outcome_of(h - a) == outcome,
            )
            cases.append((home[:, own][h[cells]] * away[:, own][a[cells]], terms[cells]))
        weights, prior = np.zeros(len(TERMS)), np.eye(len(TERMS)) / _PRIOR_SD**2
        for _ in range(_NEWTON_STEPS):
            slope, curve = terms[*scored.T].sum(axis=0) - prior @ weights, prior.copy()
            for plain, values in cases:
                tilt = np.exp(values @ weights)
                scale = 1 / (tilt @ plain)
                means = (values.T * tilt) @ plain * scale
                slope -= means.sum(axis=1)
                curve += (values.T * tilt * (plain @ scale)) @ values - means @ means.T
            weights += np.linalg.solve(curve, slope).clip(-0.3, 0.3)
        return dict(zip(TERMS, weights.tolist(), strict=True))

    def _tilt(self, size: int) -> NDArray[np.float64]:
        return np.exp(_terms(size) @ [self.shape.get(name, 0) for name in TERMS])

    def _summed(self, forecasts: pl.DataFrame, sign: int) -> Distribution:
        """Of h + sign * a, a row of the grid at a time, which saves holding all of it."""
        home, away = _poisson(forecasts)
        goals, tilt = np.arange(len(home)), self._tilt(len(home))
        scales = _scales(forecasts, home, away, tilt)
        chances = np.zeros((2 * len(goals) - 1, len(forecasts)))
        for h in goals:
            row = away * tilt[h, :, None]
            for outcome, cells in enumerate((slice(h), h, slice(h + 1, None))):
                row[cells] *= home[h] * scales[outcome]
            chances[h : h + len(goals)] += row[::sign]
        return Distribution(np.arange(len(chances)) + min(sign, 0) * goals[-1], chances.T)


def _poisson(forecasts: pl.DataFrame) -> NDArray[np.float64]:
    """[side, goals, match], but for a factor that each outcome's scale takes out."""
    rates = np.stack([forecasts[it].to_numpy() for it in TiltedPoisson.columns])
    most = rates.max(initial=0)
    found = np.ones((2, int(most + 5 * np.sqrt(most)) + 8, len(forecasts)))
    for goals in range(1, found.shape[1]):
        found[:, goals] = found[:, goals - 1] * rates / goals
    return found


def _terms(size: int) -> NDArray[np.float64]:
    """[home goals, away goals, term]"""
    h, a = np.indices((size, size)).clip(max=_MOST)
    return np.stack([term(h, a) for term in TERMS.values()], axis=-1)


def _scales(
    forecasts: pl.DataFrame, home: NDArray[Any], away: NDArray[Any], tilt: NDArray[Any]
) -> NDArray[np.float64]:
    """[outcome, match]: what brings each outcome's scores to its chance."""
    parts = np.tril(tilt, -1), np.diag(tilt.diagonal()), np.triu(tilt, 1)
    return chances_of(forecasts).T / [np.einsum("gm,gm->m", home, it @ away) for it in parts]
