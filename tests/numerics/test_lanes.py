from typing import NamedTuple

import numpy as np
import pytest

from formbook.numerics.compile import kernel
from formbook.numerics.lanes import WIDTH, add_to, in_lanes, lane_zeros, named
from formbook.numerics.vector_math import exp, log, sigmoid, sqrt


class Pair(NamedTuple):
    x: float
    y: float


@kernel
def evaluate(pairs, results, totals):
    rows, out = in_lanes(pairs), in_lanes(results)
    for i in range(len(rows)):
        p = named(Pair, rows[i])
        mixed = 0.0
        mixed += 2 * p.x - p.y / 3.0
        out[i, 0] = mixed
        out[i, 1] = exp(p.x)
        out[i, 2] = log(p.y)
        out[i, 3] = sqrt(p.y)
        out[i, 4] = sigmoid(p.x)
        out[i, 5] = max(min(p.x, 1.0), -abs(p.y))
        out[i, 6] = (p.x < p.y) + 2.0 * (p.x > 0)
        add_to(totals, p.y)


@pytest.mark.parametrize("width", [1, WIDTH])
def test_one_source_agrees_with_numpy_in_lanes_and_alone(width):
    rng = np.random.default_rng(1)
    pairs = lane_zeros(500, 2) if width > 1 else np.zeros((500, 2, 1))
    pairs[:, 0] = rng.uniform(-30, 30, (500, width))
    pairs[:, 1] = np.exp(rng.uniform(-20, 3, (500, width)))
    results, totals = np.zeros((500, 7, width), pairs.dtype), np.zeros(width)
    evaluate(pairs, results, totals)

    x, y = pairs.astype(float).transpose(1, 0, 2)
    expected = [np.exp(x), np.log(y), np.sqrt(y), 1 / (1 + np.exp(-x))]
    expected += [np.maximum(np.minimum(x, 1), -y), (x < y) + 2.0 * (x > 0)]
    np.testing.assert_allclose(results[:, 0], 2 * x - y / 3, atol=1e-5)
    np.testing.assert_allclose(results[:, 1:], np.stack(expected, axis=1), rtol=3e-6)
    np.testing.assert_allclose(totals, y.sum(axis=0), rtol=1e-12)


def test_exp_saturates_instead_of_overflowing():
    pairs, results = lane_zeros(2, 2) + 1, lane_zeros(2, 7)
    pairs[:, 0] = [[1e9], [-1e9]]
    evaluate(pairs, results, np.zeros(WIDTH))
    np.testing.assert_allclose(results[:, 4, 0], [1, 0], atol=1e-6)


def test_lane_arrays_start_on_a_cache_line():
    assert all(lane_zeros(n).ctypes.data % 64 == 0 for n in range(1, 20))
