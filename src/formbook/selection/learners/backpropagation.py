"""Networks with one hidden layer, trained a row at a time. Each SIMD lane holds a network.

Arrays have an axis of packs, each of 16 networks. The packs take turns at every stage, so that the
processor has one pack's arithmetic to do while another waits for its sigmoids.

Slot 0 of a layer's inputs is the constant 1. A network that is smaller than its pack has zeros in
its spare inputs and in `alive`, which change none of its sums.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from formbook.numerics.compile import inline, kernel
from formbook.numerics.lanes import Number, in_lanes
from formbook.selection.learners.arithmetic import multiply_add, squash
from formbook.selection.subsets import Indices

Lanes = NDArray[np.float32]

RATE = 0.3
MOMENTUM = 0.2
OUTPUTS = 2


class Networks(NamedTuple):
    """Units 0 and 1 are the outputs for the negative and positive class; the rest are hidden."""

    weights: Lanes
    """[turn, pack, unit, slot]. Each turn overwrites the weights of the turn before last; the
    difference between the two is the last change, so momentum needs no array of its own."""
    hidden: Lanes
    """[turn, pack, slot]: the outputs' inputs."""
    errors: Lanes
    """[pack, unit]: the rate times the error at the last row."""
    alive: Lanes
    """[pack, unit]: 1 where the network has that unit."""
    slots: Indices
    units: Indices


@kernel
def train(networks: Networks, table: Lanes, labels: Lanes, epochs: int) -> None:
    """Train on [row, pack, slot] for an even number of epochs. More calls carry on exactly.

    A row's update is applied as the next row passes forward, so each weight is visited once a row.
    """
    weights, hidden = in_lanes(networks.weights), in_lanes(networks.hidden)
    errors, alive = in_lanes(networks.errors), in_lanes(networks.alive)
    rows, targets = in_lanes(table), in_lanes(labels)
    slots, units = networks.slots, networks.units
    turn, last = 0, len(rows) - 1
    for _ in range(epochs):
        for row in range(len(rows)):
            for p in range(len(slots)):
                layer = weights[turn, p], weights[1 - turn, p], errors[p]
                inputs = rows[last, p], rows[row, p], slots[p]
                for unit in range(OUTPUTS, units[p] - 1, 2):
                    first, second = _advance_pair(layer, inputs, unit)
                    hidden[turn, p, unit - 1] = squash(first) * alive[p, unit]
                    hidden[turn, p, unit] = squash(second) * alive[p, unit + 1]
                if units[p] % 2:
                    unit = units[p] - 1
                    hidden[turn, p, unit - 1] = (
                        squash(_advance(layer, inputs, unit)) * alive[p, unit]
                    )
            for p in range(len(slots)):
                layer = weights[turn, p], weights[1 - turn, p], errors[p]
                inputs = hidden[1 - turn, p], hidden[turn, p], units[p] - 1
                no, yes = _advance_pair(layer, inputs, 0)
                errors[p, 0] = _output_error(squash(no), 1.0 - targets[row, p])
                errors[p, 1] = _output_error(squash(yes), targets[row, p])
            for p in range(len(slots)):
                now, no, yes = weights[1 - turn, p], errors[p, 0], errors[p, 1]
                for slot in range(1, units[p] - 1):
                    blame = multiply_add(now[0, slot], no, now[1, slot] * yes)
                    errors[p, slot + 1] = multiply_add(blame, _slope(hidden[turn, p, slot]), 0.0)
            turn, last = 1 - turn, row


@inline
def _slope(output: Number) -> Number:
    return multiply_add(-output, output, output)


@inline
def _output_error(output: Number, target: Number) -> Number:
    return RATE * (target - output) * _slope(output)


@inline
def _updated(now: Number, before: Number, error: Number, signal: Number) -> Number:
    return multiply_add(error, signal, multiply_add(now - before, MOMENTUM, now))


@inline
def _advance(layer: Number, inputs: Number, unit: int) -> Number:
    """Update a unit's weights for the last row, and return its weighted sum for this row."""
    (now, before, errors), (last, this, slots) = layer, inputs
    a, error, weighted = np.uintp(unit), errors[unit], 0.0
    for slot in range(slots):
        before[a, slot] = weight = _updated(now[a, slot], before[a, slot], error, last[slot])
        weighted = multiply_add(weight, this[slot], weighted)
    return weighted


@inline
def _advance_pair(layer: Number, inputs: Number, unit: int) -> tuple[Number, Number]:
    """`_advance` for this unit and the next, which share the loading of the inputs."""
    (now, before, errors), (last, this, slots) = layer, inputs
    a, b = np.uintp(unit), np.uintp(unit + 1)
    error_a, error_b, sum_a, sum_b = errors[a], errors[b], 0.0, 0.0
    for slot in range(slots):
        old, new = last[slot], this[slot]
        before[a, slot] = weight_a = _updated(now[a, slot], before[a, slot], error_a, old)
        before[b, slot] = weight_b = _updated(now[b, slot], before[b, slot], error_b, old)
        sum_a, sum_b = multiply_add(weight_a, new, sum_a), multiply_add(weight_b, new, sum_b)
    return sum_a, sum_b


@kernel
def finish(networks: Networks, table: Lanes) -> None:
    """Apply the last row's update, which leaves the final weights in turn 1."""
    weights, hidden = in_lanes(networks.weights), in_lanes(networks.hidden)
    errors, last = in_lanes(networks.errors), in_lanes(table)[-1]
    for p in range(len(networks.slots)):
        for unit in range(networks.units[p]):
            for slot in range(networks.slots[p]):
                signal = hidden[1, p, slot] if unit < OUTPUTS else last[p, slot]
                now, before = weights[0, p, unit, slot], weights[1, p, unit, slot]
                weights[1, p, unit, slot] = _updated(now, before, errors[p, unit], signal)


@kernel
def predict(networks: Networks, table: Lanes, out: Lanes) -> None:
    """The positive output's share of the two, as [row, pack]."""
    weights, alive = in_lanes(networks.weights)[1], in_lanes(networks.alive)
    rows, probability = in_lanes(table), in_lanes(out)
    for row in range(len(rows)):
        for p in range(len(networks.slots)):
            no, yes = weights[p, 0, 0], weights[p, 1, 0]
            for unit in range(OUTPUTS, networks.units[p]):
                weighted = 0.0
                for slot in range(networks.slots[p]):
                    weighted = multiply_add(weights[p, unit, slot], rows[row, p, slot], weighted)
                output = squash(weighted) * alive[p, unit]
                no = multiply_add(weights[p, 0, unit - 1], output, no)
                yes = multiply_add(weights[p, 1, unit - 1], output, yes)
            probability[row, p] = squash(yes) / (squash(no) + squash(yes))
