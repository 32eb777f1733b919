"""Bookmakers' odds as probabilities."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

OUTCOMES = ("home", "draw", "away")
_AT_A_TIME = 10_000  # matches, whose arithmetic stays within the processor's cache
_NEVER = 1e30  # odds that take no share of the margin


def remove_margin(odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """Probabilities from decimal odds, [match, outcome], by the power method.

    Each 1/odds is raised to the one power that makes the row sum to 1, which takes more of the
    margin from long shots, where bookmakers put it. A row with a NaN stays NaN.
    """
    parts = np.array_split(odds, 1 + len(odds) // _AT_A_TIME)
    return np.hstack([_to_sum_one(-np.log(part.T, order="C")) for part in parts]).T


def _to_sum_one(logs: NDArray[np.float64]) -> NDArray[np.float64]:
    power = np.ones(logs.shape[1])
    for _ in range(6):  # Newton's method on the log of the sum, which is nearly linear
        terms = np.exp(power * logs)
        total = terms.sum(axis=0)
        power -= np.log(total) * total / (terms * logs).sum(axis=0)
    terms = np.exp(power * logs)
    return terms / terms.sum(axis=0)


def market_probabilities(matches: pl.DataFrame, prefix: str) -> NDArray[np.float64]:
    """[match, outcome] from the `odds` or `close` columns. Two-way prices leave a draw 0."""
    home, draw, away = (pl.col(f"{prefix}_{it}").cast(pl.Float64) for it in OUTCOMES)
    found = remove_margin(matches.select(home, draw.fill_null(_NEVER), away).to_numpy())
    found[:, 1] *= matches[f"{prefix}_draw"].is_not_null().to_numpy()
    return found


def latest_probabilities(matches: pl.DataFrame) -> NDArray[np.float64]:
    """From each match's closing odds, or else from its earlier ones."""
    closes = pl.col("close_home").is_not_null()
    latest = (pl.when(closes).then(f"close_{it}").otherwise(f"odds_{it}") for it in OUTCOMES)
    return market_probabilities(matches.select(latest), "close")
