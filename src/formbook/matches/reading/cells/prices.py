"""One bookmaker's prices, written as decimals, fractions or moneylines."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from formbook.tables.numbers import numbers
from formbook.tables.table import Table

_FRACTION = r"(?i)^\s*(\d+\s*/\s*[1-9]\d*|ev(s|ens?)?)\s*$"


def read_prices(
    table: Table, columns: Sequence[str], may_lack_draw: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Decimal odds as [outcome, row], the rows that can be used, and those that cannot be true."""
    prices = np.array([_numbers(table, column) for column in columns], np.float32)
    prices = _decimal(prices, table.frame["_sheet"].to_numpy())
    whole = _is_whole(prices, may_lack_draw)
    too_low = prices <= 1
    prices[too_low] = np.nan
    # No bookmaker's prices add up to far over or under one whole outcome.
    absurd = whole & (np.abs(np.nansum(1 / prices, axis=0) - 1.1) > 0.4)
    return prices, whole & ~absurd, too_low.any(axis=0) | absurd


def _numbers(table: Table, column: str) -> np.ndarray:
    cells = table.cells(column)
    if cells.dtype.is_float() and not (np.abs(prices := cells.to_numpy()) > 1e6).any():
        return prices
    if cells.dtype == pl.String and len(fractions := cells.filter(cells.str.contains(_FRACTION))):
        cells = cells.replace({text: _from_fraction(text) for text in fractions.unique()})
        table = table.with_cells(cells)
    return numbers(table, column, -1e6, 1e6, small=True).to_numpy()


def _from_fraction(text: str) -> str:
    won, staked = map(float, re.findall(r"\d+", text) or (1, 1))
    return str(1 + won / staked)


def _decimal(prices: np.ndarray, sheet: np.ndarray) -> np.ndarray:
    """A row is American if every price in it is 100 or more from zero, as decimals never are."""
    american = ~(np.abs(prices) < 100).any(axis=0)
    if not american.any():
        return prices
    # Among moneylines, -1.200 and 1,100 have a thousands mark, which was taken for a decimal one.
    usual = (2 * np.bincount(sheet, american) > np.bincount(sheet))[sheet]
    marked = usual & (prices < 0).any(axis=0) & (np.abs(prices) >= 1) & (np.abs(prices) < 100)
    prices[marked] = np.round(prices[marked] * 1000)
    american = ~(np.abs(prices) < 100).any(axis=0)
    lines = prices[:, american]
    prices[:, american] = 1 + np.where(lines > 0, lines / 100, -100 / lines)
    return prices


def _is_whole(prices: np.ndarray, may_lack_draw: bool) -> np.ndarray:
    whole = np.asarray((prices > 1).all(axis=0))
    if may_lack_draw:
        # With no price for the draw, the other two must cover nearly every outcome.
        home, away = np.maximum(prices[[0, -1]], 1)
        whole |= ~(prices[1] > 1) & (home > 1) & (away > 1) & (1 / home + 1 / away > 0.95)
    return whole
