"""A backtest's forecasts, and all that is worked out from them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.backtesting.baselines import BASE_RATES, MARKETS
from formbook.matches.backtesting.bets import FlatStakes
from formbook.matches.backtesting.closing import price_move
from formbook.matches.backtesting.lines import score_line
from formbook.matches.backtesting.metrics import Comparison, compare, match_scores
from formbook.matches.engine.scores import Scores
from formbook.matches.forecast_table import forecast_table
from formbook.matches.markets import Bet, quoted_totals
from formbook.matches.model import Model
from formbook.matches.prices import CLOSE, RESULT, SPREAD, TOTAL, on_line, on_result, outcomes
from formbook.matches.results import MATCH
from formbook.messages import counted
from formbook.numerics.intervals import calibration

_ON_RESULT = dict(zip(MARKETS, (RESULT, CLOSE), strict=True))
_ON_LINES = {"totals": TOTAL, "handicaps": SPREAD}
_RARE = 0.01  # a share of draws that is not worth a line of output


class Stretch(NamedTuple):
    """The matches that one fit forecast, with its forecasts and its distribution of scores."""

    rows: pl.DataFrame
    scores: Scores | None


@dataclass(frozen=True, eq=False, repr=False)
class Backtest:
    start: date
    matches: pl.DataFrame  # those scored
    models: dict[str, Model]  # as last fitted
    chances: dict[str, NDArray[np.float64]]  # [match, outcome] by forecaster; NaN where it has none
    seed: int
    stretches: dict[str, list[Stretch]]  # by model
    unmatched: pl.DataFrame  # the rows given to `compare` that found no match, with the `reason`

    def __repr__(self) -> str:
        return f"<Backtest of {', '.join(self.models)} on {counted(len(self.matches), 'match')}>"

    @property
    def compared(self) -> list[str]:
        """The forecasters that `compare` brought."""
        return [it for it in self.chances if it not in (*self.models, BASE_RATES, *MARKETS)]

    @property
    def has_draws(self) -> bool:
        return bool(max(self.chances[BASE_RATES][:, 1].max(), self._happened[:, 1].mean()) > _RARE)

    def forecasts(self, all_markets: bool = True) -> pl.DataFrame:
        """Each model's forecast of each scored match, with its score, prices and markets."""
        known = [it for it in CLOSE.odds if self.matches[it].count()]
        more = ["home_score", "away_score", "season", "neutral", *known]
        parts = []
        for name, stretches in self.stretches.items():
            lines: Sequence[float] = ()
            if len(stretches) > 1 and (last := stretches[-1].scores):
                lines = quoted_totals(pl.concat(it.rows for it in stretches), last)
            for rows, scores in stretches:
                parts.append(forecast_table(rows, name, scores, all_markets, rows[more], lines))
        table = pl.concat(parts, how="diagonal_relaxed")
        return table if self.has_draws else table.drop("fair_draw", strict=False)

    def summary(
        self, by: Literal["league", "season"] | None = None, against: Collection[str] | None = None
    ) -> pl.DataFrame:
        """The models' mean scores beside each `baseline`, on the matches that it forecast.

        The baselines are base rates, the last model if there are several, the compared forecasts
        and each market, or those of them named in `against`. For each metric, `_diff` is model
        minus baseline, and `_low` and `_high` bound its 95% interval.
        """
        *rivals, last = self.models
        baselines = [BASE_RATES, *([last] if rivals else []), *self.compared, *self._markets]
        groups = self.matches.with_row_index("row").group_by(by or pl.lit(0)).agg("row")
        comparisons = []
        for key, members in sorted(zip(*groups, strict=True), key=lambda it: it[0]):
            group = members.to_numpy()
            for baseline in (it for it in baselines if against is None or it in against):
                same = group[~np.isnan(self.chances[baseline][:, 0][group])]
                scores = {
                    name: self._scores[name].take(same, 0) for name in [*self.models, baseline]
                }
                labels = {by: key, "baseline": baseline} if by else {"baseline": baseline}
                if len(same):
                    comparisons.append(Comparison(labels, scores, baseline, np.ones(len(same))))
        return pl.DataFrame(compare(comparisons, self.seed), infer_schema_length=None)

    def lines(self) -> pl.DataFrame:
        """The scores on each `market`, totals and handicaps, beside those of the market itself."""
        rows = [
            {"market": name} | row
            for name, market in _ON_LINES.items()
            for row in score_line(market, self.matches, self._on_lines[name], self.seed)
        ]
        return pl.DataFrame(rows, infer_schema_length=None)

    def market_columns(self) -> dict[str, dict[str, int]]:
        """For each market in the data, the number of matches priced from each set of columns."""
        found = {}
        for market in self._markets:
            source = self.matches[f"{MARKETS[market]}_source"].drop_nulls()
            counts = source.value_counts().sort("count", source.name, descending=True).rows()
            draw = "" if self.matches[f"{MARKETS[market]}_draw"].count() else "/draw"
            found[market] = {name.replace(draw, ""): count for name, count in counts}
        return found

    def calibration(self) -> pl.DataFrame:
        """How often outcomes came true, by the probability that each forecaster gave them."""
        tables = []
        for name in [*self.models, *self.compared, *self._markets]:
            known = ~np.isnan(self.chances[name]) & [True, self.has_draws, True]
            table = calibration(self.chances[name][known], self._happened[known])
            tables.append(table.select(pl.lit(name).alias("model"), pl.all()))
        return pl.concat(tables)

    def betting(self) -> pl.DataFrame:
        """The yield of flat stakes on each forecaster's apparent edges, with its 95% interval."""
        rows = [
            {"model": name, "prices": prices, **stakes.record(self.seed)}
            for (name, prices), stakes in self._stakes.items()
        ]
        return pl.DataFrame(rows, infer_schema_length=None)

    def bets(self) -> pl.DataFrame:
        """The bets behind each yield of `betting`, a row each."""
        none = np.full((len(self.matches), 3), np.nan)
        stakes = self._stakes or {("", ""): FlatStakes(RESULT, self.matches, Bet(none, none))}
        return pl.concat(
            own.listed().select(
                *MATCH, pl.lit(name).alias("model"), pl.lit(at).alias("prices"), pl.exclude(MATCH)
            )
            for (name, at), own in stakes.items()
        )

    def price_moves(self) -> pl.DataFrame:
        """Whether each forecaster's edges at the bookmaker's odds predict the move to the close."""
        rows = []
        if len(self._markets) == len(MARKETS):
            earlier, closing = MARKETS
            for name in [*self.models, *self.compared]:
                stakes = self._stakes[name, earlier]
                move = price_move(stakes, self.chances[earlier], self.chances[closing], self.seed)
                rows += [{"model": name} | move] if move else []
        return pl.DataFrame(rows, infer_schema_length=None)

    def verdicts(self) -> list[str]:
        """The betting record in plain words, a sentence for each forecaster and market."""
        sentences = []
        for row in self.betting().to_dicts():
            found = "no bets"
            if row["bets"]:
                found = counted(row["bets"], "bet")
                found += ", yield {yield:+.1%} [{low:+.1%}, {high:+.1%}]".format(**row)
            verdict = "An edge, at these prices." if row["edge"] else "No edge."
            sentences.append(f"{row['model']} against {row['prices']}: {found}. {verdict}")
        return sentences

    @property
    def _markets(self) -> list[str]:
        return [market for market in MARKETS if market in self.chances]

    @cached_property
    def _happened(self) -> NDArray[np.bool_]:
        return outcomes(self.matches)

    @cached_property
    def _scores(self) -> dict[str, NDArray[np.float64]]:
        return {name: match_scores(own, self._happened) for name, own in self.chances.items()}

    @cached_property
    def _on_lines(self) -> dict[str, dict[str, Bet]]:
        """By market, and by each model that forecasts scores."""
        return {
            name: {
                model: Bet(*np.concatenate([on_line(market, *it) for it in stretches], axis=1))
                for model, stretches in self.stretches.items()
                if stretches[0].scores and self.matches[market.line].count()
            }
            for name, market in _ON_LINES.items()
        }

    @cached_property
    def _stakes(self) -> dict[tuple[str, str], FlatStakes]:
        """By forecaster and prices."""
        found = {}
        for prices in self._markets:
            market = _ON_RESULT[prices]
            for name in [*self.models, *self.compared]:
                bet = on_result(self.chances[name], market.prices(self.matches))
                found[name, prices] = FlatStakes(market, self.matches, bet)
        for prices, market in _ON_LINES.items():
            if self.matches[market.odds[0]].count():
                for name, bet in self._on_lines[prices].items():
                    found[name, f"odds on {prices}"] = FlatStakes(market, self.matches, bet)
        return found
