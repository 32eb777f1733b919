import numpy as np
import pytest
from scipy.stats import binomtest

from formbook.numerics.evolve import evolve
from formbook.numerics.intervals import mean_interval, share_interval


def test_evolution_finds_a_badly_scaled_minimum_beside_a_region_of_nan():
    target, scale = np.linspace(-1, 1, 8), np.logspace(0, 3, 8)

    def losses(points):
        return np.where(points[:, 0] > 0.2, np.nan, (scale * (points - target) ** 2).sum(axis=1))

    shown = []
    found = evolve(
        losses, 8, 16, tolerance=1e-6, seed=1, progress=lambda done, _: shown.append(done)
    )
    np.testing.assert_allclose(found.best, target, atol=0.01)
    assert shown == sorted(shown)
    assert shown[-1] == 100


@pytest.mark.parametrize("rows", [200, 20_000])
def test_the_bootstrap_agrees_with_the_normal_interval(rows):
    values = np.random.default_rng(1).normal(size=(rows, 1))
    low, high = mean_interval(values, seed=1)[:, 0]
    assert (low + high) / 2 == pytest.approx(values.mean(), abs=0.2 / rows**0.5)
    assert high - low == pytest.approx(2 * 1.96 * values.std() / rows**0.5, rel=0.12)


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_wilsons_interval_is_scipys(hits):
    expected = binomtest(hits, 20).proportion_ci(method="wilson")
    assert share_interval(hits, 20) == pytest.approx(tuple(expected), abs=1e-4)
