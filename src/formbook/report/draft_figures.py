"""Figures of a draft class and of the board's track record."""

import polars as pl
from plotly.graph_objects import Figure

from formbook.draft import Backtest, Cards
from formbook.draft.evaluation.metrics import THESIS_GROUP
from formbook.draft.positions import check_position
from formbook.messages import InputError, chance
from formbook.report.theme import (
    BLUE,
    RED,
    SYMBOLS,
    axis,
    bar_chart,
    bars,
    figure,
    reliability,
    whiskers,
)

_SHARE = {"tickformat": ".0%", "rangemode": "tozero"}
PERCENTILE = "Percentile among past prospects (100 is best)"
_EVIDENCE = {"full": "", "thin": ", thin evidence", "none": ", no evidence"}


def best_first(board: pl.DataFrame) -> pl.DataFrame:
    """All positions in one order."""
    if "overall_rank" in board:
        return board.sort("overall_rank")
    return board.sort("tier", -pl.col("probability"), maintain_order=True)


def draft_board(board: pl.DataFrame, top: int = 30) -> Figure:
    """The chances of the `top` prospects of a `draft.board`. Thin evidence is hatched."""
    best = best_first(board).head(top)
    evidence = best.get_column("evidence", default=pl.Series(["full"] * len(best)))
    texts = [
        f"{chance(p)}, tier {tier}{_EVIDENCE[known]}"
        for p, tier, known in zip(best["probability"], best["tier"], evidence, strict=True)
    ]
    hatching = {"pattern": {"shape": ["" if known == "full" else "/" for known in evidence]}}
    trace = bars(ranked_names(best), best["probability"], texts, marker=hatching)
    return bar_chart(f"The class of {board['draft_year'][0]}", [trace], axis("Chance", **_SHARE))


def player_percentiles(card: Cards) -> Figure:
    """How a `draft.player` measures against past prospects at his position."""
    known = card.measures.drop_nulls("percentile")
    return bar_chart(
        _name(card),
        [bars(known["title"], known["percentile"] * 100, known["text"].to_list())],
        axis(PERCENTILE, range=[0, 112]),
    )


def player_reasons(card: Cards) -> Figure:
    """What raises and what lowers the chance of a `draft.player`."""
    points = card.reasons["effect"] * 100
    trace = bars(card.reasons["theme"], points, [f"{change:+.1f}" for change in points])
    trace["marker"] = {"color": [BLUE if change > 0 else RED for change in points]}
    return bar_chart(_name(card), [trace], axis("Percentage points, against being average in it"))


def feature_use(use: pl.DataFrame, position: str | None = None, top: int = 12) -> Figure:
    """The `top` features of `draft.feature_use` at a position, by default its first."""
    chosen = use["position"][0] if position is None else check_position(position)[0]
    most = use.filter(position=chosen).head(top)
    if most.is_empty():
        raise InputError(f"These features are not of {chosen}.")
    trace = bars(most["title"], most["share"], [f"{share:.0%}" for share in most["share"]])
    return bar_chart(f"The features used for {chosen}", [trace], axis("Share", **_SHARE))


def draft_track_record(record: Backtest) -> Figure:
    """The AUC of the board beside those of its rivals, by position, with 95% intervals."""
    scores = record.summary().remove(position=THESIS_GROUP).remove(method="base rate")
    methods = scores.partition_by("method", as_dict=True)
    traces = [
        {
            "name": "This board" if method == scores["method"][0] else method.capitalize(),
            "x": own["position"].replace("all", "All").to_list(),
            "y": own["auc"].to_list(),
            "error_y": whiskers(*own.select("auc", "auc_low", "auc_high").cast(pl.Float64)),
            "mode": "markers",
            "marker": {"symbol": symbol, "size": 11},
            "hovertemplate": "%{x}: %{y:.3f}",
        }
        for symbol, ((method,), own) in zip(SYMBOLS, methods.items(), strict=False)
    ]
    guessing = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 0.5, "y1": 0.5}
    guessing |= {"line": {"width": 1, "dash": "dot"}, "label": {"text": "guessing"}}
    lowest = min([0.5, *scores["auc_low"].drop_nulls()])
    return figure(
        "Hits ranked above misses",
        traces,
        scattermode="group",
        scattergap=0.6,
        xaxis={"showgrid": False},
        yaxis=axis("AUC", tickformat=".1f", range=[lowest - 0.04, 1.02]),
        shapes=[guessing],
    )


def draft_calibration(record: Backtest) -> Figure:
    """How often prospects hit, by the chance that the board gave them."""
    return reliability({"This board": record.calibration()})


def _name(card: Cards) -> str:
    if len(card.board) != 1:
        raise InputError("This figure is of one player. Use draft.player, or cards.of(player_id).")
    return card.board["name"][0]


def ranked_names(board: pl.DataFrame) -> list[str]:
    """With their ranks, which also keep namesakes apart."""
    if board["position"].n_unique() == 1:
        return [f"{rank}. {name}" for rank, name in board["rank", "name"].rows()]
    return [f"{name} ({code} {n})" for name, code, n in board["name", "position", "rank"].rows()]
