"""The four learners, slowly and in float64. Each maps (x, y, new rows) to probabilities."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax
from scipy.stats import norm


def naive_bayes(x, y, new):
    log_odds = np.full(len(new), np.log((y.sum() + 1) / ((~y).sum() + 1)))
    for values, asked in zip(x.T, new.T, strict=True):
        known = ~np.isnan(values)
        if len(set(y[known])) < 2:
            continue
        distinct = np.unique(values[known])
        step = np.ptp(distinct) / (len(distinct) - 1) if len(distinct) > 1 else 0.01
        for sign, members in ((1, y), (-1, ~y)):
            rounded = np.rint(values[known & members] / step) * step
            normal = norm(0, max(rounded.std(), step / 6))
            distance = abs(np.rint(asked / step) * step - rounded.mean())
            mass = normal.sf(distance - step / 2) - normal.sf(distance + step / 2)
            log_odds += sign * np.nan_to_num(np.log(np.maximum(mass, 1e-75)))
    return expit(log_odds)


def logistic(x, y, new):
    x, new = (np.column_stack([table, np.ones(len(table))]) for table in _standardise(x, new))
    return expit(new @ _best_weights(x, y))


def mlp(x, y, new, order, first_weights, epochs):
    low, high = np.nanmin(x, axis=0), np.nanmax(x, axis=0)
    x, new = (np.nan_to_num(2 * (table - low) / (high - low) - 1) for table in (x, new))
    inner = first_weights[2:].copy()
    outer = first_weights[:2, : len(inner) + 1].copy()
    inner_change = outer_change = 0

    def forward(row):
        hidden = np.append(1, expit(inner @ np.append(1, row)))
        return hidden, expit(outer @ hidden)

    for _ in range(epochs):
        for row in order:
            hidden, output = forward(x[row])
            output_error = (np.array([not y[row], y[row]]) - output) * output * (1 - output)
            hidden_error = (output_error @ outer * hidden * (1 - hidden))[1:]
            outer_change = 0.3 * np.outer(output_error, hidden) + 0.2 * outer_change
            inner_change = 0.3 * np.outer(hidden_error, np.append(1, x[row])) + 0.2 * inner_change
            outer += outer_change
            inner += inner_change
    outputs = np.array([forward(row)[1] for row in new])
    return outputs[:, 1] / outputs.sum(axis=1)


def rbf(x, y, new, order):
    x, new = _standardise(x, new)
    units = []
    for label in (False, True):
        rows = x[order][y[order] == label]
        for cluster in _two_means(rows):
            deviation = cluster.std(axis=0)
            fallback = np.maximum(rows.std(axis=0, ddof=1), 0.1)
            normal = norm(cluster.mean(axis=0), np.where(deviation > 0.1, deviation, fallback))
            units.append((len(cluster) / len(x), normal))

    def memberships(table):
        logs = [np.log(share) + normal.logpdf(table).sum(axis=1) for share, normal in units]
        return softmax(np.column_stack(logs), axis=1)

    return expit(memberships(new) @ _best_weights(memberships(x), y))


def _standardise(x, new):
    varies = [len(set(column[~np.isnan(column)])) > 1 for column in x.T]
    x, new = x[:, varies], new[:, varies]
    mean = np.nanmean(x, axis=0)
    x, new = np.nan_to_num(x - mean), np.nan_to_num(new - mean)
    return x / x.std(axis=0, ddof=1), new / x.std(axis=0, ddof=1)


def _best_weights(design, y):
    def loss(w):
        return np.logaddexp(0, np.where(y, -1, 1) * (design @ w)).sum() + 1e-8 * w @ w

    def gradient(w):
        return design.T @ (expit(design @ w) - y) + 2e-8 * w

    return minimize(loss, np.zeros(design.shape[1]), jac=gradient, options={"gtol": 1e-9}).x


def _two_means(rows):
    others = [row for row in rows if (row != rows[0]).any()]
    if not others:
        return [rows]
    centres, nearest = np.array([rows[0], others[0]]), None
    while True:
        before, nearest = nearest, np.square(rows[:, None] - centres).sum(axis=2).argmin(axis=1)
        clusters = [rows[nearest == k] for k in range(2)]
        if np.array_equal(before, nearest):
            return clusters
        centres = np.array([cluster.mean(axis=0) for cluster in clusters])
