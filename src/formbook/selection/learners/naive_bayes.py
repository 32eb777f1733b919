"""Naive Bayes with one normal per feature and class, on values rounded to the feature's precision.

A row's log odds are a sum with one term per feature. So cross-validation works out every held-out
term once, and a subset then costs one addition per feature for 16 rows.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from formbook.numerics.compile import inline, kernel
from formbook.numerics.lanes import WIDTH, in_lanes, lane_zeros, named
from formbook.numerics.vector_math import sigmoid
from formbook.selection.learners import Learner, Stop, Validator
from formbook.selection.subsets import (
    EMPTY,
    Floats,
    Indices,
    Labels,
    Positions,
    Subsets,
    Table,
    size_of,
)

DEFAULT_PRECISION = 0.01
LEAST_DEVIATION = 1 / 6
LEAST_MASS = 1e-75


class Normals(NamedTuple):
    """One feature's model. Means and deviations are in steps of its precision."""

    precision: float
    negative_mean: float
    negative_deviation: float
    positive_mean: float
    positive_deviation: float


@dataclass(frozen=True)
class BayesModels:
    prior: float
    normals: Floats
    subsets: Subsets

    def predict(self, x: Table) -> Floats:
        terms = np.empty(x.shape[::-1])
        _weigh(self.normals, np.ascontiguousarray(x.T), terms)
        odds = [self.prior + terms[subset[subset != EMPTY]].sum(axis=0) for subset in self.subsets]
        return np.exp(-np.logaddexp(0, -np.array(odds)))


class NaiveBayes(Learner):
    def fit(self, x: Table, y: Labels, subsets: Subsets, seed: int) -> BayesModels:
        normals = np.empty((x.shape[1], len(Normals._fields)))
        prior = _learn(*_columns(x), y, np.ones(len(y), np.bool_), normals)
        return BayesModels(prior, normals, subsets)

    def validator(self, x: Table, y: Labels, folds: Indices, seed: int, stop: Stop) -> Validator:
        rows, features = x.shape
        vectors = -(-rows // WIDTH)
        columns, order = _columns(x)
        terms = lane_zeros(len(folds), features + 1, vectors)  # the prior is the last term
        normals = np.empty((features, len(Normals._fields)))
        flat = terms.reshape(len(folds), features + 1, -1)
        room = np.empty(rows, np.bool_), np.empty(rows, np.int32)
        _held_out_terms(columns, order, y, folds, normals, *room, flat)

        def validate(subsets: Subsets, worlds: Indices) -> NDArray[np.float32]:
            probability = np.empty((len(subsets), vectors, WIDTH), np.float32)
            _add_terms(terms, subsets, worlds, probability)
            return probability.reshape(len(subsets), -1)[:, :rows]

        return validate

    def worlds_at_once(self, x: Table) -> int:
        return max(1, min(10, 4000 // len(x)))


LEARNER = NaiveBayes()


def _columns(x: Table) -> tuple[Floats, Positions]:
    """The table as [feature, row], and each feature's rows in rising order."""
    columns = np.array(x.T, order="C")
    return columns, np.argsort(np.fmin(columns, np.inf))  # NumPy sorts faster without NaN


@kernel
def _learn(
    columns: Floats, order: Positions, y: Labels, training: Labels, normals: Floats
) -> float:
    """Fill in each feature's `Normals`, and return the prior log odds.

    A feature that is blank for the whole of a class is ignored.
    """
    for feature in range(len(columns)):
        values = columns[feature]
        lowest, precision = _precision(values, order[feature], training)
        origin = _steps(lowest, precision)  # sums from here lose no digits
        count = total = squares = count_1 = total_1 = squares_1 = 0.0
        for row in range(len(values)):
            known = training[row] & (values[row] == values[row])
            step = _steps(values[row], precision) - origin
            step = step if known else 0.0
            positive = 1.0 if known & y[row] else 0.0
            count += 1.0 if known else 0.0
            total += step
            squares += step * step
            count_1 += positive
            total_1 += positive * step
            squares_1 += positive * step * step
        normals[feature, 0] = precision if 0 < count_1 < count else np.nan
        mean, deviation = _normal(count - count_1, total - total_1, squares - squares_1)
        normals[feature, 1], normals[feature, 2] = origin + mean, deviation
        mean, deviation = _normal(count_1, total_1, squares_1)
        normals[feature, 3], normals[feature, 4] = origin + mean, deviation
    positives = negatives = 1.0
    for row in range(len(y)):
        positives += training[row] & y[row]
        negatives += training[row] & ~y[row]
    return math.log(positives / negatives)


@inline
def _precision(values: Floats, order: Positions, training: Labels) -> tuple[float, float]:
    """The lowest training value, and the mean gap between distinct ones."""
    lowest, highest, distinct = np.inf, -np.inf, 0
    for row in order:
        rises = training[row] & (values[row] > highest)
        distinct += rises
        highest = values[row] if rises else highest
        lowest = highest if distinct == 1 else lowest
    return lowest, _divide(highest - lowest, distinct - 1.0) if distinct > 1 else DEFAULT_PRECISION


@inline
def _normal(count: float, total: float, squares: float) -> tuple[float, float]:
    mean = total / count
    return mean, math.sqrt(max(squares / count - mean * mean, LEAST_DEVIATION**2))


@intrinsic
def _divide(typing: Any, a: Any, b: Any) -> Any:
    """a / b, which the compiler may not turn into a * (1 / b): that rounds halves differently."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fdiv(*args, flags=["nsz"])

    return types.float64(types.float64, types.float64), generate


@inline
def _steps(value: float, precision: float) -> float:
    return np.rint(_divide(value, precision))


@inline
def _term(model: Normals, value: float) -> float:
    """The log of the ratio of the two classes' likelihoods; 0 for a missing value."""
    step = _steps(value, model.precision)
    if step != step:
        return 0.0
    exponent_1, factor_1 = _mass(step - model.positive_mean, 1 / model.positive_deviation)
    exponent_0, factor_0 = _mass(step - model.negative_mean, 1 / model.negative_deviation)
    return exponent_1 - exponent_0 + math.log(factor_1 / factor_0)


@inline
def _mass(offset: float, width: float) -> tuple[float, float]:
    """The normal mass within half a step of `offset`, as (a, b) for exp(a) * b.

    `width` is a step in deviations.
    """
    z, h = abs(offset) * width, width / 2
    if z < 15 and h * (z + 2) < 0.5:
        # Over a narrow step, the density's Taylor series is good to 1e-10 and far faster than erfc.
        u, v = (z * h) ** 2, h * h
        series = 1 + (u - v) / 6 + (u * (u - 6 * v) + 3 * v * v) / 120
        series += (u * (u * (u - 15 * v) + 45 * v * v) - 15 * v**3) / 5040
        series += (u * (u * (u * (u - 28 * v) + 210 * v * v) - 420 * v**3) + 105 * v**4) / 362880
        return -z * z / 2, series * width / math.sqrt(2 * math.pi)
    mass = (math.erfc((z - h) / math.sqrt(2)) - math.erfc((z + h) / math.sqrt(2))) / 2
    return 0.0, mass if mass > LEAST_MASS else LEAST_MASS


@kernel
def _weigh(normals: Floats, columns: Floats, terms: Floats) -> None:
    for feature in range(len(columns)):
        model = named(Normals, normals[feature])
        for row in range(columns.shape[1]):
            terms[feature, row] = _term(model, columns[feature, row])


@kernel
def _held_out_terms(
    columns: Floats,
    order: Positions,
    y: Labels,
    folds: Indices,
    normals: Floats,
    training: Labels,
    held_out: Indices,
    terms: NDArray[np.float32],
) -> None:
    """Fill [world, feature, row] with each row's terms under the model that did not see it."""
    for world in range(len(folds)):
        fold, rows_left = 0, len(y)
        while rows_left:
            count = 0
            for row in range(len(y)):
                training[row] = folds[world, row] != fold
                held_out[count] = row
                count += not training[row]
            prior = _learn(columns, order, y, training, normals)
            for feature in range(len(columns)):
                model = named(Normals, normals[feature])
                for row in held_out[:count]:
                    terms[world, feature, row] = _term(model, columns[feature, row])
            for row in held_out[:count]:
                terms[world, -1, row] = prior
            fold, rows_left = fold + 1, rows_left - count


@kernel
def _add_terms(
    all_terms: NDArray[np.float32], subsets: Subsets, worlds: Indices, out: NDArray[np.float32]
) -> None:
    probability = in_lanes(out)
    for s in range(len(subsets)):
        terms, size = in_lanes(all_terms)[worlds[s]], size_of(subsets[s])
        for vector in range(terms.shape[1]):
            log_odds = terms[-1, vector]
            for slot in range(size):
                log_odds += terms[np.uint32(subsets[s, slot]), vector]
            probability[s, vector] = sigmoid(log_odds)
