import numpy as np
import pytest
from scipy.optimize import lsq_linear

from formbook.draft import Label
from formbook.draft.methods import least_squares
from formbook.draft.methods.least_squares import PENALTY
from formbook.draft.methods.ridge import fit_ridge
from formbook.draft.methods.ridge_inputs import inputs
from formbook.draft.training import before_draft
from tests.reference import draft as reference


def problem(rows=80):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(rows, 4))
    return x, x @ [1.0, -1.0, 0.5, -0.5] + rng.normal(size=rows)


def bounded_ridge(x, y, either_way):
    stacked = np.vstack([x, np.sqrt(PENALTY) * np.eye(x.shape[1])]), np.append(y, 0 * x[0])
    return lsq_linear(*stacked, (np.where(either_way, -np.inf, 0), np.inf), "bvls").x


def test_weights_and_held_out_fits_agree_with_refitting():
    x, y = problem()
    either_way = np.array([False, False, True, True])
    weights, held_out = least_squares.solve(x, y, either_way)
    np.testing.assert_allclose(weights, bounded_ridge(x, y, either_way), atol=1e-10)
    assert weights[1] == 0 > weights[3]
    refitted = [
        x[row] @ bounded_ridge(np.delete(x, row, 0), np.delete(y, row), either_way)
        for row in range(len(x))
    ]
    np.testing.assert_allclose(held_out, refitted, atol=1e-10)


@pytest.mark.parametrize("block_steps", [0, 20])
@pytest.mark.parametrize("seed", range(10))
def test_weights_of_correlated_columns_agree_with_scipy(seed, block_steps, monkeypatch):
    monkeypatch.setattr(least_squares, "_BLOCK_STEPS", block_steps)
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(60, 8)) @ rng.normal(0, 3, (8, 30)) + rng.normal(size=(60, 30))
    x[:, 0], y, either_way = 0, rng.normal(size=60), rng.random(30) < 0.2
    weights = least_squares.solve(x, y, either_way)[0]
    np.testing.assert_allclose(weights, bounded_ridge(x, y, either_way), atol=1e-9)


@pytest.mark.parametrize(("label", "after_draft"), [("starter", False), ("durable", True)])
def test_the_whole_method_agrees_with_its_plain_steps(simulated, label, after_draft):
    pool = before_draft(simulated, 2012, Label(label), picks=after_draft)
    fit, ranked = fit_ridge(pool, after_draft), pool.mask("ranked")

    def solve(design, target):
        return least_squares.solve(design, target, np.tile(fit.inputs.either_way, 5))

    expected = reference.ridge_log_odds(
        pool.players, fit.inputs.z, solve, after_draft, rate_by_position=label == "durable"
    )
    np.testing.assert_allclose(fit.log_odds[ranked], expected[ranked], atol=1e-5)


@pytest.mark.parametrize(
    ("position", "name", "transform"),
    [
        ("WR", "forty", np.negative),
        ("QB", "recent_passing_yards", np.positive),
        ("RB", "recent_receiving_yards", np.sqrt),
    ],
)
def test_an_input_is_measured_against_earlier_classes(simulated, position, name, transform):
    pool = before_draft(simulated, 2012, Label())
    given, rows = inputs(pool), (pool.players["position"] == position).to_numpy()
    column = {it.name: column for column, it in given.features[position].items()}[name]
    x, year = transform(pool.values[name].to_numpy()), pool.numbers("draft_year")
    expected = reference.against_his_era(x[rows], year[rows], pool.mask("past")[rows])
    np.testing.assert_allclose(given.z[rows, column], np.nan_to_num(expected), atol=1e-10)
