"""A search's inputs, checked once, and the score that they give a subset."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from formbook.messages import InputError
from formbook.numerics.workers import generator
from formbook.selection import fitness
from formbook.selection.civilizations import Winner, evolve
from formbook.selection.folds import draw_folds
from formbook.selection.learners import Learner, Stop, find_learner
from formbook.selection.settings import Settings
from formbook.selection.subsets import (
    EMPTY,
    Floats,
    Indices,
    Labels,
    Masks,
    Positions,
    Subsets,
    Table,
    batches,
)

LARGEST = 1e100  # so that sums of squares stay finite
_MOST_SLOTS = 100_000_000  # in the subsets that one task remembers


@dataclass(frozen=True)
class Problem:
    """All that a worker needs to run any of the worlds."""

    x: Table
    y: Labels
    learner: Learner
    settings: Settings
    seed: int
    pinned: Indices
    free: Indices
    """The columns that the search chooses from."""
    groups: Indices | None

    @property
    def worlds_in_memory(self) -> int:
        """How many worlds can remember their subsets at once."""
        it = self.settings
        largest = it.min_size + it.size_range + it.size_growth * (it.civilizations - 1)
        return int(_MOST_SLOTS / it.tries / max(1, min(largest, len(self.free))))

    def columns(self, choices: Subsets) -> Subsets:
        """Subsets of the free columns as subsets of the table, the pinned columns first."""
        if not len(self.pinned):
            return choices
        chosen = np.append(self.free, np.int32(EMPTY))[choices]
        return np.hstack([np.tile(self.pinned, (len(choices), 1)), chosen])


def run_worlds(problem: Problem, worlds: range, stop: Stop) -> list[Winner]:
    """Search by cross-validation. A world's result depends on its number and the seed alone."""
    settings, y = problem.settings, problem.y
    generators = [generator(problem.seed, "world", world) for world in worlds]
    folds = np.stack([draw_folds(y, problem.groups, settings.folds, rng) for rng in generators])
    validate = problem.learner.validator(problem.x, y, folds, problem.seed, stop)

    def score(choices: Subsets, homes: Indices) -> Floats:
        scores = np.empty(len(choices))
        for part in batches(len(choices), len(y)):
            stop.check()
            probability = validate(problem.columns(choices[part]), homes[part])
            scores[part] = fitness.BY_NAME[settings.fitness](probability, y)
        return scores

    return evolve(score, len(problem.free), settings, generators)


def pose(
    x: ArrayLike,
    y: ArrayLike,
    learner: Any,
    settings: Settings,
    seed: int,
    pinned: Sequence[int] = (),
    groups: ArrayLike | None = None,
) -> Problem:
    table = checked_table(x)
    labels = checked_labels(y, len(table))
    columns = np.arange(table.shape[1], dtype=np.int32)
    is_pinned = pinned_mask(pinned, len(columns))
    if np.bincount(labels).min() < 2:
        raise InputError("Only 1 row is of the rarer class. Cross-validation needs at least 2.")
    problem = Problem(
        table,
        labels,
        find_learner(learner),
        settings,
        seed,
        pinned=columns[is_pinned],
        free=columns[~is_pinned],
        groups=None if groups is None else numbered_groups(groups, len(labels), labels),
    )
    if not problem.worlds_in_memory:
        raise InputError(
            f"A world's {settings.tries:,} subsets would hold more than {_MOST_SLOTS:,} features "
            "in all, which is the limit. Use smaller subsets, or fewer."
        )
    return problem


def pinned_mask(pinned: Sequence[int], features: int) -> Masks:
    for column in pinned:
        if isinstance(column, bool | np.bool_) or column not in range(features):
            raise InputError(f"Cannot pin {column!r}: give column numbers, 0 to {features - 1}.")
    return np.isin(np.arange(features), list(pinned))


def checked_table(x: ArrayLike, features: int | None = None) -> Table:
    try:
        table = np.require(np.asarray(x), np.float64, ["C", "W"])
    except (TypeError, ValueError) as error:
        raise InputError(f"Features must be numbers, with NaN for a blank: {error}.") from error
    if table.ndim != 2 or not table.shape[1]:
        raise InputError(f"The table must be rows by features, not of shape {table.shape}.")
    if features not in (None, table.shape[1]):
        raise InputError(f"The table has {table.shape[1]} columns, but training had {features}.")
    refuse_too_large(table, np.arange(table.shape[1]))
    return table


def refuse_too_large(table: Table, columns: Positions) -> None:
    """`columns` are the user's numbers for those of the table."""
    if (too_large := np.abs(table) > LARGEST).any():
        row, column = np.argwhere(too_large)[0]
        raise InputError(
            f"Row {row}, column {columns[column]} holds {table[row, column]}. "
            "Use NaN for an unknown value."
        )


def checked_labels(y: ArrayLike, rows: int) -> Labels:
    labels = np.asarray(y)
    if labels.shape != (rows,):
        raise InputError(f"There are {rows} rows, but the labels have shape {labels.shape}.")
    if not np.isin(labels, (0, 1)).all():
        raise InputError("Every label must be 0 or 1, or false or true.")
    if labels.all() or not labels.any():
        raise InputError("The labels hold only one class. Learning needs rows of both.")
    return labels.astype(np.bool_)


def numbered_groups(groups: ArrayLike, rows: int, y: Labels | None) -> Indices:
    """The groups, numbered from 0. With `y`, each of its two classes must be in several."""
    names = np.asarray(groups)
    if names.shape != (rows,):
        raise InputError(f"There are {rows} rows, but the groups have shape {names.shape}.")
    numbers = np.unique(names.astype(str), return_inverse=True)[1].astype(np.int32)
    if y is not None and min(len(set(numbers[y])), len(set(numbers[~y]))) < 2:
        raise InputError(
            "All rows of one class lie in one group, so no fold could both learn it and test it. "
            "Use smaller groups, or none."
        )
    return numbers
