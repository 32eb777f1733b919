"""The multilayer perceptron: packs the networks of many subsets and folds for `backpropagation`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from formbook.numerics.lanes import WIDTH, lane_zeros
from formbook.numerics.workers import generator
from formbook.selection.learners import Learner, Stop, Validator
from formbook.selection.learners.backpropagation import (
    OUTPUTS,
    Lanes,
    Networks,
    finish,
    predict,
    train,
)
from formbook.selection.learners.scaling import Scaling
from formbook.selection.subsets import EMPTY, Floats, Indices, Labels, Positions, Subsets, Table

EPOCHS = 500
_PACKS = 3  # as many as take turns within the first-level cache
_UPDATES_A_CALL = 20_000_000  # a few hundredths of a second, after which Ctrl-C is heard


@dataclass(frozen=True)
class Perceptrons:
    scaling: Scaling
    subsets: Subsets
    batches: list[tuple[Positions, Networks]]

    def predict(self, x: Table) -> NDArray[np.float32]:
        tables = self.scaling.apply(x)[None]
        probability = np.empty((len(self.subsets), len(x)), np.float32)
        for batch, networks in self.batches:
            inputs = _inputs(tables, np.zeros_like(batch), self.subsets[batch])
            probability[batch] = _predict(networks, inputs)[: len(batch)]
        return probability


@dataclass(frozen=True)
class Perceptron(Learner):
    epochs: int = EPOCHS

    def fit(self, x: Table, y: Labels, subsets: Subsets, seed: int) -> Perceptrons:
        scaling, order = Scaling.unit_range(x), row_order(len(x), seed)
        tables, batches = scaling.apply(x[order])[None], []
        for batch in _batches(subsets, np.zeros(len(subsets), np.intp)):
            inputs = _inputs(tables, np.zeros_like(batch), subsets[batch])
            labels = np.tile(y[order], (len(batch), 1))
            batches.append((batch, self._train(subsets[batch], inputs, labels, seed, Stop())))
        return Perceptrons(scaling, subsets, batches)

    def validator(self, x: Table, y: Labels, folds: Indices, seed: int, stop: Stop) -> Validator:
        # A split is one fold of one world: its shuffled training rows, then its held-out rows.
        splits = [(world, fold) for world in range(len(folds)) for fold in np.unique(folds[world])]
        homes, trained = np.empty((2, len(splits)), np.intp)
        orders = np.empty((len(splits), len(x)), np.intp)
        tables = np.empty((len(splits), x.shape[1] + 1, len(x)), np.float32)
        for split, (world, fold) in enumerate(splits):
            kept, out = np.flatnonzero(folds[world] != fold), np.flatnonzero(folds[world] == fold)
            homes[split], trained[split] = world, len(kept)
            orders[split] = np.concatenate([kept[row_order(len(kept), seed)], out])
            tables[split] = Scaling.unit_range(x[kept]).apply(x[orders[split]])

        def validate(subsets: Subsets, worlds: Indices) -> NDArray[np.float32]:
            probability = np.empty((len(subsets), len(x)), np.float32)
            subset_of, split_of = np.nonzero(worlds[:, None] == homes)
            for batch in _batches(subsets[subset_of], trained[split_of]):
                chosen, split = subset_of[batch], split_of[batch]
                rows, cut = orders[split], trained[split[0]]
                inputs = _inputs(tables, split, subsets[chosen])
                networks = self._train(subsets[chosen], inputs[:cut], y[rows[:, :cut]], seed, stop)
                held_out = _predict(networks, inputs[cut:])[: len(batch)]
                probability[chosen[:, None], rows[:, cut:]] = held_out
            return probability

        return validate

    def _train(
        self, subsets: Subsets, inputs: Lanes, labels: Labels, seed: int, stop: Stop
    ) -> Networks:
        networks = _untrained(subsets, seed)
        targets = lane_zeros(*inputs.shape[:2])
        targets.reshape(len(inputs), -1)[:, : len(labels)] = labels.T
        updates = len(inputs) * int(networks.slots @ networks.units)
        step = 2 * max(1, _UPDATES_A_CALL // (2 * updates))
        for epoch in range(0, self.epochs, step):
            stop.check()
            train(networks, inputs, targets, min(step, self.epochs - epoch))
        finish(networks, inputs)
        return networks


LEARNER = Perceptron()


def row_order(rows: int, seed: int) -> NDArray[np.int64]:
    return generator(seed, "mlp rows").permutation(rows)


@lru_cache(maxsize=64)
def first_weights(features: int, seed: int) -> Floats:
    """[unit, slot], for the two outputs and then floor((features + 2) / 2) hidden units."""
    hidden = (features + OUTPUTS) // 2
    weights = generator(seed, "mlp weights").uniform(-0.05, 0.05, (OUTPUTS + hidden, features + 1))
    weights[:OUTPUTS, hidden + 1 :] = 0
    return weights


def _batches(subsets: Subsets, rows: Positions) -> Iterator[Positions]:
    """Which networks train together: those with equally many rows, and of like size.

    The largest come first, so that the lanes left empty are in the cheapest pack.
    """
    by_size = np.argsort((subsets == EMPTY).sum(axis=1), kind="stable")
    for count in np.unique(rows):
        alike = by_size[rows[by_size] == count]
        packs = np.arange(0, len(alike), WIDTH)
        for batch in np.array_split(packs, -(-len(packs) // _PACKS)):
            yield alike[batch[0] : batch[-1] + WIDTH]


def _inputs(tables: NDArray[np.float32], splits: Positions, subsets: Subsets) -> Lanes:
    """Each network's columns of its split's table, as [row, pack, slot, lane]."""
    sizes = (subsets != EMPTY).sum(axis=1)
    inputs = lane_zeros(tables.shape[2], -(-len(subsets) // WIDTH), sizes.max() + 1)
    inputs[:, :, 0] = 1
    for network, (split, subset, size) in enumerate(zip(splits, subsets, sizes, strict=True)):
        pack, lane = divmod(network, WIDTH)
        inputs[:, pack, 1 : size + 1, lane] = tables[split, subset[:size]].T
    return inputs


def _untrained(subsets: Subsets, seed: int) -> Networks:
    starts = [first_weights(size, seed) for size in (subsets != EMPTY).sum(axis=1).tolist()]
    units, slots = np.array([start.shape for start in starts[::WIDTH]], np.int32).T.copy()
    weights = lane_zeros(2, len(units), units[0], slots[0])
    hidden, alive = lane_zeros(2, len(units), slots[0]), lane_zeros(len(units), units[0])
    hidden[:, :, 0] = 1
    for network, start in enumerate(starts):
        pack, lane = divmod(network, WIDTH)
        weights[:, pack, : len(start), : start.shape[1], lane] = start
        alive[pack, : len(start), lane] = 1
    return Networks(weights, hidden, lane_zeros(len(units), units[0]), alive, slots, units)


def _predict(networks: Networks, inputs: Lanes) -> NDArray[np.float32]:
    """[network, row]"""
    probability = lane_zeros(*inputs.shape[:2])
    predict(networks, inputs, probability)
    return probability.reshape(len(inputs), inputs.shape[1] * WIDTH).T
