"""The table of forecasts that users get, of fixtures and of a backtest's matches alike."""

from collections.abc import Iterable, Sequence

import polars as pl

from formbook.matches.engine.scores import Scores
from formbook.matches.markets import market_columns
from formbook.matches.prices import price_columns
from formbook.matches.results import MATCH


def forecast_table(
    rows: pl.DataFrame,
    model: str,
    scores: Scores | None,
    every: bool,
    more: Iterable[pl.Series],
    lines: Sequence[float] = (),
) -> pl.DataFrame:
    """The match and its chances, then `more`, the prices, and the main markets or `every` one."""
    table = rows.select(*MATCH, "p_home", "p_draw", "p_away", model=pl.lit(model))
    markets = market_columns(rows, scores, every, lines)
    return table.with_columns(*more, *price_columns(rows, scores), *markets).fill_nan(None)
