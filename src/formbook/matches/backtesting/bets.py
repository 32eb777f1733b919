"""What betting on a forecaster's apparent edges would have returned."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.markets import Bet
from formbook.matches.prices import SPREAD, Market, profit, settled, unless_returned
from formbook.matches.results import MATCH
from formbook.numerics.intervals import ratio_interval

FEWEST_TO_CLAIM = 100  # the bootstrap of a few lucky bets shows no risk at all
_NO_EDGE = 1e-9  # rounding must not make a bet of a fair price


@dataclass(frozen=True, eq=False)
class FlatStakes:
    """One unit on every side of a market whose odds are longer than the forecast's fair odds."""

    market: Market
    matches: pl.DataFrame
    forecast: Bet  # [match, side]

    @cached_property
    def odds(self) -> NDArray[np.float64]:
        return self.market.prices(self.matches)

    @cached_property
    def backed(self) -> NDArray[np.bool_]:
        return profit(self.forecast, self.odds) > _NO_EDGE

    @cached_property
    def profits(self) -> NDArray[np.float64]:
        return profit(settled(self.market, self.matches), self.odds)

    def per_bet(self, values: NDArray[np.float64], seed: int) -> tuple[Any, Any, Any]:
        """The mean over the bets, and its interval. Bets on one match are resampled together."""
        counted = self.backed & ~np.isnan(values)
        sums, counts = np.where(counted, values, 0).sum(axis=1), counted.sum(axis=1)
        if not counts.any():
            return None, None, None
        low, high = ratio_interval(sums[counts > 0, None], counts[counts > 0], seed)[:, 0]
        return sums.sum() / counts.sum(), low, high

    def record(self, seed: int) -> dict[str, Any]:
        bets, (mean, low, high) = int(self.backed.sum()), self.per_bet(self.profits, seed)
        edge = bool(bets >= FEWEST_TO_CLAIM and low > 0)
        return {"bets": bets, "yield": mean, "low": low, "high": high, "edge": edge}

    def listed(self) -> pl.DataFrame:
        """A row for each bet. A handicap's `line` is what is added to the side that was backed."""
        match, side = np.nonzero(self.backed)
        rows = self.matches[match]
        line = rows[self.market.line].to_numpy() if self.market.line else np.full(len(rows), np.nan)
        return rows.select(
            *MATCH,
            bet=pl.Series(self.market.sides).gather(side),
            line=pl.Series(
                line * (2 * side - 1) + 0 if self.market == SPREAD else line, dtype=pl.Float32
            ).fill_nan(None),
            odds=self.odds[self.backed],
            chance=unless_returned(self.forecast)[self.backed],
            edge=profit(self.forecast, self.odds)[self.backed],
            home_score="home_score",
            away_score="away_score",
            profit=self.profits[self.backed].round(8),
        )
