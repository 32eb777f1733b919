"""A backtest's forecasts, and their scores beside the baselines'."""

from dataclasses import dataclass, field

import polars as pl

from formbook.draft import ranking
from formbook.draft.evaluation.metrics import GROUPS, Rival, score_table
from formbook.draft.positions import check_position
from formbook.messages import InputError
from formbook.numerics.intervals import calibration


@dataclass(frozen=True)
class Backtest:
    forecasts: pl.DataFrame
    """The combine invitees: a board's columns, `hit, value, pick`, and the baselines' probabilities
    `base_rate` and `order_probability`. With scouting sheets also `scouts` and
    `scouts_probability`, and with a projected label the `actual` amount."""
    seed: int = 1
    no_drills: pl.DataFrame | None = field(default=None, repr=False)
    """With `harder`, the forecasts of the `no-drills` slice."""

    def between(self, start: int, end: int) -> "Backtest":
        """Only the classes from `start` to `end`."""
        return Backtest(
            self.forecasts.filter(pl.col("draft_year").is_between(start, end)), self.seed
        )

    def drafted(self) -> "Backtest":
        """Only the players who were drafted, which leaves out the easiest misses."""
        if not self.forecasts["pick"].count():
            raise InputError("None of these players has a pick, so there are no drafted to score.")
        return Backtest(self.forecasts.drop_nulls("pick"), self.seed)

    def summary(self, top: int = 5) -> pl.DataFrame:
        """By `position` and `method`: `players, hits, mean_probability, auc, top_hits, brier`.

        Each score has `_low` and `_high`. On a baseline's row, `_gain` is the method's lead over
        it, with a paired interval. A group's AUC is the mean of its positions'. A projected
        label adds `spearman` and `in_range`. Scouts are scored on the classes that they rank.
        """
        players = self.forecasts.with_columns(
            score=ranking.order_score(self.forecasts),
            level=0.0,
            order=-pl.col("pick").fill_null(10**6),
        )
        method = {players["method"][0]: Rival("score", "probability")}
        rivals = method | {"base rate": Rival("level", "base_rate")}
        if not players["order_probability"].has_nulls():
            rivals["draft order"] = Rival("order", "order_probability")
        if projected := next((it for it in ("points", "projection") if it in players), None):
            inside = pl.col("actual").round(6).is_between(f"{projected}_low", f"{projected}_high")
            players = players.with_columns(in_range=inside, score=projected)
        scores = score_table(players, rivals, top, self.seed)
        if "scouts" not in players or not players["scouts"].count():
            return scores
        pair = method | {"scouts alone": Rival("scouts", "scouts_probability")}
        theirs = score_table(players.drop_nulls("scouts"), pair, top, self.seed)
        both = pl.concat([scores, theirs.filter(method="scouts alone")])
        return both.sort(pl.col("position").cast(pl.Enum([*GROUPS])), maintain_order=True)

    def calibration(self, position: str | None = None, bins: int = 10) -> pl.DataFrame:
        """By `band` of probability: `count`, mean `forecast`, `observed` share, `low`, `high`."""
        players = self.forecasts.filter(pl.col("position").is_in(check_position(position)))
        return calibration(players["probability"].to_numpy(), players["hit"].to_numpy(), bins)
