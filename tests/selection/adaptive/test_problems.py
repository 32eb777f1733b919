"""Planted tables of every kind, on which the right features are known."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.linear_model import Ridge
from sklearn.metrics import fbeta_score, make_scorer
from sklearn.model_selection import GroupKFold, LeaveOneOut, ShuffleSplit, TimeSeriesSplit
from sklearn.pipeline import make_pipeline

from benchmarks.peers.selection_tables import PLANTED, table
from formbook.messages import InputError
from formbook.selection import GeneticEnsembleClassifier, GeneticEnsembleRegressor, GeneticSelector
from formbook.selection.adaptive.target import Splitter, Target

RNG = np.random.default_rng(5)
X = RNG.normal(size=(400, 16))
QUANTITY = X[:, 2] - X[:, 9] + RNG.normal(size=400) / 2
HIT = QUANTITY > 0.5


def kept(x, y, fit=None, **options):
    selector = GeneticSelector(**{"worlds": 3, **options}).fit(x, y, **fit or {})
    return selector.get_support(indices=True).tolist()


@pytest.mark.parametrize("name", PLANTED)
def test_the_default_is_nearly_as_good_as_the_truth_with_at_most_twice_as_many(name):
    t = table(name, seed=7)
    chosen = GeneticSelector().fit(t.x, t.y).get_support(indices=True)
    assert t.held_out(chosen) > t.held_out(t.true) - 0.02
    assert len(chosen) <= 2 * len(t.true)


def test_the_data_decides_from_one_feature_to_most():
    noise = QUANTITY - X[:, 2] + X[:, 9]
    assert kept(X, X[:, 5] + noise) == kept(X, X[:, 5]) == [5]
    assert set(kept(X, X[:, 2:].sum(axis=1) + noise)) >= set(range(2, 16))
    assert len(kept(X, noise)) <= 2


def test_exact_copies_do_not_split_a_feature_out_of_the_vote():
    copies = np.hstack([X, X[:, [2] * 6]])
    for options in ({}, {"max_features": 2}):
        chosen = kept(copies, QUANTITY, worlds=10, **options)
        assert 9 in chosen and {2, *range(16, 22)} & set(chosen)


def test_a_flag_that_is_nearly_always_right_is_kept():
    x, y = load_breast_cancer(return_X_y=True)
    assert 5 in kept(np.column_stack([x[:, :5], x[:, 23] > 800]), y)


def test_curves_and_telling_blanks_are_found():
    x = X.copy()
    x[X[:, 0] > 0.5, 12] = np.nan
    assert kept(x[:, 1:], 2 * (X[:, 0] > 0.5) + X[:, 6] ** 2 + QUANTITY) == [1, 5, 8, 11]


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({"max_features": 1}, 1),
        ({"max_features": 9}, 2),
        ({"n_features_to_select": 5}, 5),
        ({"n_features_to_select": 0.5}, 8),
        ({"n_features_to_select": 1.0}, 16),
        ({"min_size": 3, "pinned": 0}, 4),
    ],
)
def test_options_say_how_many_to_keep(options, size):
    chosen = kept(X, HIT, **options)
    assert len(chosen) == size and len({2, 9} & set(chosen)) == min(size, 2)


@pytest.mark.parametrize("learner", [None, "naive-bayes", "logistic", "rbf", "mlp"])
def test_several_classes(learner):
    y = np.array(["low", "mid", "high"])[np.digitize(QUANTITY, [-0.7, 0.7])]
    model = GeneticEnsembleClassifier(learner, worlds=1, max_features=2)
    model.fit(X[:200, [0, 2, 4, 9]], y[:200])
    assert model.subsets_ == ((1, 3),)
    assert model.score(X[200:, [0, 2, 4, 9]], y[200:]) > 0.65


def test_the_regressor_predicts_and_pickles():
    model = pickle.loads(pickle.dumps(GeneticEnsembleRegressor().fit(X[:300], QUANTITY[:300])))
    np.testing.assert_allclose(model.predict(X[300:]), X[300:, 2] - X[300:, 9], atol=0.25)


@pytest.mark.parametrize(
    ("y", "is_quantity"),
    [
        (load_diabetes().target, True),
        (np.arange(400) % 40, False),
        (np.arange(400) % 3 * 1.0, False),
        (np.arange(400) % 3 / 2, True),
        (np.arange(400) % 2 / 2, False),
        (RNG.poisson(30, 400), True),
    ],
)
def test_y_says_whether_it_is_a_quantity(y, is_quantity):
    assert (Target.of(y, None, None).classes is None) == is_quantity


@pytest.mark.parametrize(
    "options",
    [
        {"cv": 3},
        {"cv": TimeSeriesSplit(4)},
        {"cv": ShuffleSplit(4, test_size=0.3, random_state=0)},
        {"cv": [(np.arange(200), np.arange(200, 400))], "fitness": "brier"},
        {"cv": TimeSeriesSplit(3), "learner": "logistic"},
        {"fitness": "auc"},
        {"scoring": "average_precision", "worlds": 1},
        {"scoring": make_scorer(fbeta_score, beta=2), "worlds": 1},
    ],
    ids=lambda options: "-".join(options),
)
def test_any_splitter_and_any_scorer(options):
    chosen = kept(X[:, :10], HIT, **options)
    assert {2, 9} <= set(chosen) and len(chosen) <= 3


def test_leave_one_out():
    assert {2, 9} <= set(kept(X[:40], QUANTITY[:40], cv=LeaveOneOut(), worlds=1))
    with pytest.raises(InputError, match="No split can be scored"):
        kept(X[:40, :4], HIT[:40], cv=LeaveOneOut(), fitness="auc")


def test_the_scorer_decides():
    def worst_is_best(model, x, y):
        return np.square(model.predict(x) - y).mean()

    assert not {2, 9} & set(kept(X, QUANTITY, scoring=worst_is_best, worlds=1))


def test_the_splitter_decides():
    y = QUANTITY + 2 * X[:, 5] * (np.arange(400) < 200)  # a feature that stopped working
    assert kept(X, y) == [2, 5, 9]
    assert {2, 5, 9} & set(kept(X, y, cv=TimeSeriesSplit(2, test_size=100))) == {2, 9}


def test_a_split_with_one_class_to_learn_from_is_left_out_aloud(caplog):
    assert kept(X, HIT & (np.arange(400) >= 80), cv=TimeSeriesSplit(4)) == [2, 9]
    assert "Left out 1 split of 4" in caplog.text


@pytest.mark.parametrize("cv", [None, GroupKFold(4)])
@pytest.mark.parametrize("y", [QUANTITY, HIT, np.arange(400) % 3], ids=["quantity", "two", "three"])
def test_groups_stay_together(y, cv):
    groups = np.arange(400) // 25
    splits = Splitter.of(X, Target.of(y, None, None), 4, cv, groups).splits(RNG)
    assert len(splits) == 4
    assert not any(set(groups[train]) & set(groups[test]) for train, test in splits)


@pytest.mark.parametrize("learner", [None, make_pipeline(Ridge())], ids=["default", "pipeline"])
def test_weights_decide_and_their_unit_does_not(learner):
    early = np.arange(400) < 200
    x, y = X[:, :6], np.where(early, X[:, 1], X[:, 4]) + QUANTITY / 4 - X[:, 2] / 4
    how = {"learner": learner, "worlds": 1, "folds": 3}
    assert kept(x, y, {"sample_weight": early * 1e6}, **how) == [1]
    assert kept(x, y, {"sample_weight": np.where(early, 1e-9, 1e-6)}, **how) == [4]


def test_a_pipeline_routes_weights():
    early = np.arange(400) < 200
    with sklearn.config_context(enable_metadata_routing=True):
        selector = GeneticSelector(worlds=2).set_fit_request(sample_weight=True)
        pipeline = make_pipeline(selector, Ridge().set_fit_request(sample_weight=True))
        pipeline.fit(X, np.where(early, X[:, 1], X[:, 4]), sample_weight=early)
    assert selector.get_support(indices=True).tolist() == [1]


def test_a_wide_sparse_table_is_shortlisted_and_stays_sparse(caplog):
    x = sparse.random_array((500, 20_000), density=0.01, rng=1, format="lil")
    x[:400, [77, 15_000]] = X[:, [2, 9]] > 0
    y = np.append((X[:, 2] > 0) * 1.0 - (X[:, 9] > 0) + X[:, 0] / 4, np.zeros(100))
    selector = GeneticSelector(worlds=1).fit(x.tocsc(), y)
    assert selector.get_support(indices=True).tolist() == [77, 15_000]
    assert sparse.issparse(selector.transform(x))
    assert "500 features of 20,000" in caplog.text


def mixed():
    colour = RNG.choice(["red", "green", "blue", "grey"], 400).tolist()
    columns = {
        "name": [f"player {row}" for row in range(400)],
        "colour": [None if word == "grey" else word for word in colour],
        "club": RNG.choice(list("ABCDEF"), 400).tolist(),
        "speed": [None if row % 20 == 0 else value for row, value in enumerate(X[:, 0].tolist())],
        "left": (X[:, 1] > 0).tolist(),
    }
    return columns, 2 * np.isin(colour, ["green", "grey"]) + X[:, 0] + X[:, 3] / 2


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        lambda columns: pd.DataFrame(columns).convert_dtypes().astype({"club": "category"}),
        pl.DataFrame,
        lambda columns: pl.DataFrame(columns).cast({"colour": pl.Categorical}),
        lambda columns: np.array(list(columns.values()), object).T,
    ],
)
def test_a_column_of_text_is_one_feature(make):
    columns, y = mixed()
    selector = GeneticSelector(worlds=3).fit(make(columns), y)
    assert selector.get_support(indices=True).tolist() == [1, 3]
    assert selector.transform(make(columns)).shape == (400, 2)
    model = GeneticEnsembleRegressor(worlds=1).fit(make(columns), y)
    assert model.score(make(columns | {"club": ["unseen"] * 400}), y) > 0.8


def test_numbered_categories_and_dates():
    code, day = RNG.integers(8, size=400), RNG.integers(1000, size=400)
    dates = pd.to_datetime(day, unit="D").where(np.arange(400) > 5)
    frame = pd.DataFrame(X[:, :15]).assign(code=pd.Categorical(code), day=dates).rename(columns=str)
    assert kept(frame, np.isin(code, [0, 3, 4, 7]) + day / 500 + X[:, 15] / 3) == [15, 16]


def test_the_seed_fixes_the_result_whatever_the_workers():
    def fitness(executor=None, **options):
        return GeneticSelector(worlds=4, **options).fit(X, HIT, executor=executor).fitness_.tolist()

    with ThreadPoolExecutor(3) as pool:
        assert fitness(n_jobs=1) == fitness(n_jobs=-2) == fitness(pool) != fitness(random_state=2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": np.arange(400) < 1}, "Only 1 row"),
        ({"y": np.ones(400)}, "one class"),
        ({"y": np.where(HIT, QUANTITY, np.nan)}, "NaN"),
        ({"y": np.array(["a", None] * 200)}, "mixes text"),
        ({"X": np.where(X[3, 4] == X, np.inf, X)}, "Row 3, column 4"),
        ({"groups": HIT}, "one group"),
        ({"sample_weight": -np.ones(400)}, "0 or more"),
        ({"sample_weight": np.ones(3)}, "400 rows"),
        ({"sample_weight": HIT}, "one class"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        GeneticSelector().fit(**{"X": X, "y": HIT, **change})


def test_an_ensemble_refuses_a_learner_of_the_other_kind():
    with pytest.raises(InputError, match="cannot use the learner 'lda'"):
        GeneticEnsembleRegressor("lda").fit(X, QUANTITY)


@pytest.mark.parametrize("form", ["day", "zoned", "text"])
def test_dates_are_numbers_and_uncodable_text_is_named(form, caplog):
    rng = np.random.default_rng(1)
    signal, noise = rng.normal(size=200), pd.DataFrame(rng.normal(size=(200, 3)), columns=[*"abc"])
    when = pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta((900 * signal).round(), "D")
    column = {"day": when.date, "zoned": when, "text": ["n/a", *map(str, signal[1:])]}[form]
    table, y = noise.assign(when=column), signal > 0
    model = GeneticEnsembleClassifier(worlds=1).fit(table, y)
    assert (model.score(table, y) > 0.9) == (form != "text")
    assert ("Most values of when are text" in caplog.text) == (form == "text")
