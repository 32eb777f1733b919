"""Stratified folds, which can keep groups of rows together."""

import numpy as np

from formbook.selection.subsets import Indices, Labels


def draw_folds(y: Labels, groups: Indices | None, count: int, rng: np.random.Generator) -> Indices:
    """The fold in which each row is held out. `groups` are numbered from 0."""
    if groups is not None:
        return _group_folds(y, groups, count, rng)[groups]
    folds = np.empty(len(y), np.int32)
    folds[np.argsort(rng.random(len(y)) + y)] = np.arange(len(y)) % count
    return folds


def _group_folds(y: Labels, groups: Indices, count: int, rng: np.random.Generator) -> Indices:
    """Deal the groups in random order, each to the fold that has least of what it brings.

    Groups with both classes go first, and the rest even out their own class. So a class that lies
    in two groups or more is never missing from a training set.
    """
    positives = np.bincount(groups, y)
    negatives = np.bincount(groups) - positives
    turn = rng.random(len(positives)) + (positives == 0) + (negatives == 0)
    held = [[0.0, 0.0] for _ in range(count)]
    folds = np.empty(len(positives), np.int32)
    for group in np.argsort(turn).tolist():
        fold = held.index(min(held, key=None if positives[group] else lambda has: has[::-1]))
        held[fold][0] += positives[group]
        held[fold][1] += negatives[group]
        folds[group] = fold
    return folds
