"""From a grade to an amount, such as fantasy points, with its range.

Many prospects score nothing, and a few a great deal. So the root of the amount is linear in the
grade and the year, plus normal noise, cut off at the least amount: Tobin's censored regression.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_ndtr, ndtri

from formbook.draft.labels import Label, outcomes
from formbook.draft.methods.logistic import expit
from formbook.draft.methods.ridge import Grading, Ridge, calibrate, decades
from formbook.draft.training import Floats, PlayerPool
from formbook.messages import InputError

COVERAGE = 0.8
_TAIL = (1 - COVERAGE) / 2
_FAINT, _TREND, _OWN_SLOPE = 0.1, 10.0, 100.0  # the precisions of the priors
_NOISE = ndtri((np.arange(400) + 0.5) / 400)


class Projection(NamedTuple):
    """Row for row with the pool; NaN for those who are not ranked."""

    mean: Floats
    low: Floats
    high: Floats


def projected_columns(pool: PlayerPool, fit: Ridge, overall: bool) -> dict[str, Floats]:
    """What a projected label and `overall` add to a board, row for row with the pool."""
    columns: dict[str, Floats] = {}
    if name := pool.label.projected:
        mean, low, high = project(pool, fit.gradings, pool.numbers("amount"))
        columns = {name: mean, f"{name}_low": low, f"{name}_high": high}
    if finishes := pool.label.kind.finishes:
        hit = expit(fit.log_odds)
        columns |= {f"p_top_{n}": _chance_of(f"top_{n}", pool, fit, hit) for n in finishes[:-1]}
        columns[f"p_top_{finishes[-1]}"] = hit
    if overall:
        fantasy = Label("fantasy", pool.label.window, ppr=pool.label.ppr)
        surplus = outcomes(pool.tables, fantasy)["surplus"]
        if not surplus.count():
            raise InputError("--overall needs past fantasy points. Give the pro_seasons table too.")
        columns["over_replacement"] = project(pool, fit.gradings, surplus.to_numpy()).mean
    return columns


def _chance_of(event: str, pool: PlayerPool, fit: Ridge, most: Floats) -> Floats:
    log_odds = np.zeros(len(pool.players))
    for grading in fit.gradings:
        baseline, per_grade = calibrate(pool, grading, event)
        log_odds[grading.members] = (baseline + per_grade * grading.grade)[grading.members]
    return np.minimum(expit(log_odds), most)


def project(pool: PlayerPool, gradings: list[Grading], amount: Floats) -> Projection:
    result = Projection(*np.full((3, len(amount)), np.nan))
    for members, grade, teachers in gradings:
        past = teachers & ~np.isnan(amount)
        if not past.any():
            continue
        at = pool.at_learnable[:, pool.at_learnable[past].any(axis=0)]
        least = amount[past].min()
        root = np.sqrt(np.clip(amount - least, 0, None))
        unit = at @ [root[past & own].std() or 1.0 for own in at.T]
        x = grade / (grade[past].std() or 1.0)
        # The positions share a slope, a trend and the noise. Each has its own level, and may
        # depart a little from the slope.
        design = np.column_stack([x, decades(pool, past), at, at * x[:, None]])
        precisions = np.repeat([_FAINT, _TREND, _FAINT, _OWN_SLOPE], [1, 1, *[at.shape[1]] * 2])
        weights, noise = censored_fit(design[past], root[past] / unit[past], precisions)

        most = at @ [root[past & own].max() for own in at.T]
        rows = (members | past) & at.any(axis=1)
        squares = np.zeros((3, len(amount)))
        squares[:, rows] = _squared(
            (unit * (design @ weights))[rows], (unit * noise)[rows], most[rows]
        )
        for own in at.T:  # a normal curve misses some stars, so the means are made to add up
            squares[0, own] *= (root[past & own] ** 2).sum() / (squares[0, past & own].sum() or 1.0)
        squares[0] = np.minimum(squares[0], most**2)
        for part, values in zip(result, least + squares, strict=True):
            part[members & rows] = values[members & rows]
    return result


def _squared(centre: Floats, spread: Floats, most: Floats) -> Projection:
    """The mean and the range of the square of a normal that is held between 0 and `most`."""

    def at(deviations: Floats) -> Floats:
        return np.clip(centre + spread * deviations, 0, most) ** 2

    low = at(ndtri(_TAIL))
    # A range from the least amount misses nobody below it, so it needs less room above.
    high = at(ndtri(np.where(low > 0, 1 - _TAIL, COVERAGE)))
    return Projection(at(_NOISE[:, None]).mean(axis=0), low, high)


def censored_fit(design: Floats, y: Floats, precisions: Floats) -> tuple[Floats, float]:
    """The weights and noise of `y = max(0, design @ weights + noise)`, with priors about 0."""
    seen, prior = y > 0, np.append(precisions, _FAINT)

    def loss(weights: Floats) -> tuple[float, Floats]:
        noise = np.exp(weights[-1])
        z = (y - design @ weights[:-1]) / noise
        below = log_ndtr(z)
        push = np.where(seen, z, -np.exp(-(z**2) / 2 - below) / np.sqrt(2 * np.pi))
        total = np.where(seen, z**2 / 2 + weights[-1], -below).sum() + prior @ weights**2 / 2
        return total, np.append(-push @ design / noise, seen.sum() - push @ z) + prior * weights

    bounds = [*[(None, None)] * len(precisions), (-5, 5)]
    found = minimize(loss, np.zeros(len(prior)), jac=True, bounds=bounds, tol=1e-12).x
    return found[:-1], np.exp(found[-1])
