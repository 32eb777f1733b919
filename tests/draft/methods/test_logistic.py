import numpy as np
import pytest
import scipy.special
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from formbook.draft import Label
from formbook.draft.methods.classifiers import Task, logistic
from formbook.draft.methods.logistic import expit, fit_logistic
from formbook.draft.training import before_draft
from tests.reference import draft as reference

X = np.random.default_rng(1).normal(size=(80, 4))


def test_each_slope_is_drawn_toward_its_prior():
    hit, precision, prior = (X[:, 0] > X[:, 3]) * 1.0, np.array([1, 3, 10]), np.array([1, -2, 0])
    expected = reference.logistic(X[:, :3], hit, precision, prior)
    np.testing.assert_allclose(fit_logistic(X[:, :3], hit, precision, prior), expected, atol=1e-6)


def test_weights_stay_finite_when_the_hits_separate():
    weights = fit_logistic(100 * X, (X[:, 0] > 0) * 1.0, precision=0.1)
    assert np.isfinite(weights).all()
    assert weights[1] == np.abs(weights[1:]).max()


def test_the_method_agrees_with_scikit_learn(simulated):
    task = Task.of(before_draft(simulated, 2012, Label()), "RB")
    scaler = StandardScaler().fit(task.x)
    x, to_rank = (np.nan_to_num(scaler.transform(table)) for table in (task.x, task.to_rank))
    expected = LogisticRegression(C=1 / 30, tol=1e-10).fit(x, task.hit).predict_proba(to_rank)
    np.testing.assert_allclose(logistic(task).probability, expected[:, 1], atol=1e-4)


@pytest.mark.filterwarnings("error")
def test_probabilities_are_scipys_and_a_blank_stays_blank():
    log_odds = np.array([-800, -12, -0.5, 0, 3, 800, np.nan])
    np.testing.assert_allclose(expit(log_odds), scipy.special.expit(log_odds), rtol=1e-9)
