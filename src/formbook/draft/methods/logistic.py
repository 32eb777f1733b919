"""Logistic regression with a prior, which turns a few scores into probabilities."""

import numpy as np
from numpy.typing import ArrayLike

from formbook.draft.training import Floats


def expit(log_odds: Floats) -> Floats:
    """The probability. SciPy's own would double the time that a board spends on imports."""
    return (1 + np.tanh(log_odds / 2)) / 2


def fit_logistic(x: Floats, hit: Floats, precision: ArrayLike, prior: ArrayLike = 0.0) -> Floats:
    """The intercept and the slopes, each slope having a normal prior. By Newton's method."""
    design = np.column_stack([np.ones(len(x)), x])
    precisions = np.append(1e-3, np.broadcast_to(precision, x.shape[1]))
    centre = np.append(0.0, np.broadcast_to(prior, x.shape[1]))
    weights = np.zeros(design.shape[1])
    for _ in range(100):
        p = expit(design @ weights)
        curvature = (design.T * (p * (1 - p))) @ design + np.diag(precisions)
        step = np.linalg.solve(curvature, design.T @ (hit - p) - precisions * (weights - centre))
        weights += step / max(1.0, np.abs(step).max())  # a full step can overshoot from afar
        if np.abs(step).max() < 1e-10:
            break
    return weights
