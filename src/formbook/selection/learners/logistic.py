"""Logistic regression on standardised columns, with a ridge of 1e-8, on the intercept too."""

import math

import numpy as np

from formbook.numerics.compile import kernel
from formbook.numerics.lanes import in_lanes
from formbook.selection.learners.arithmetic import squash
from formbook.selection.learners.newton import Room, combine, dot, room_for, solve
from formbook.selection.learners.standardised import Columns, StandardisedLearner, Training
from formbook.selection.subsets import EMPTY, Floats, Subsets, size_of


class Logistic(StandardisedLearner):
    """A subset's weights are its slopes and then its intercept."""

    def train(self, training: Training, subsets: Subsets) -> tuple[Subsets, Floats]:
        # As an index, the `EMPTY` that ends a subset is the last column, which is the intercept's.
        terms = np.full((len(subsets), subsets.shape[1] + 1), EMPTY, np.int32)
        terms[:, :-1] = subsets
        weights = np.zeros(terms.shape)
        _fit(training, terms, weights, room_for(training.columns.shape[1], terms.shape[1]))
        return terms, weights

    def apply(
        self, parameters: tuple[Subsets, Floats], subsets: Subsets, columns: Columns, out: Columns
    ) -> None:
        _predict(*parameters, columns, out)


LEARNER = Logistic()


@kernel
def _fit(training: Training, terms: Subsets, weights: Floats, room: Room) -> None:
    columns, cut = in_lanes(training.columns), training.first_positive
    negatives, positives = columns[-1, :cut], columns[-1, cut:]
    base_log_odds = math.log(dot(positives, positives) / dot(negatives, negatives))
    for s in range(len(terms)):
        size = size_of(terms[s])
        weights[s, size] = base_log_odds
        solve(columns, terms[s, : size + 1], cut, weights[s], room)


@kernel
def _predict(terms: Subsets, weights: Floats, columns: Columns, out: Columns) -> None:
    probability = in_lanes(out)
    for s in range(len(terms)):
        combine(in_lanes(columns), terms[s, : size_of(terms[s]) + 1], weights[s], probability[s], 0)
        for vector in range(probability.shape[1]):
            probability[s, vector] = squash(probability[s, vector])
