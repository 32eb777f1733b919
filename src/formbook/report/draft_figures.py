"""Figures of a draft class and of the board's track record."""

import polars as pl

from formbook.draft import Backtest, Cards
from formbook.draft.evaluation.metrics import THESIS_GROUP
from formbook.draft.positions import check_position
from formbook.messages import InputError, chance
from formbook.report.charts import bar_chart, bars, calibration_chart, whiskers
from formbook.report.theme import (
    BLUE,
    RED,
    SYMBOLS,
    Sketch,
    as_figure,
    axis,
    number,
    sentence,
    sketch,
)

_SHARE = {"tickformat": ".0%", "rangemode": "tozero"}
PERCENTILE = "Percentile (100 is best)"
_EVIDENCE = {"full": "", "thin": ", thin evidence", "none": ", no evidence"}


def best_first(board: pl.DataFrame) -> pl.DataFrame:
    """All positions in one order."""
    if "overall_rank" in board:
        return board.sort("overall_rank")
    return board.sort("tier", -pl.col("probability"), maintain_order=True)


@as_figure
def draft_board(board: pl.DataFrame, top: int = 30) -> Sketch:
    """The chances of the `top` prospects of a `draft.board`. Thin evidence is hatched."""
    best = best_first(board).head(top)
    texts = [
        f"{chance(p)}, tier {tier}{_EVIDENCE[known]}"
        for p, tier, known in best["probability", "tier", "evidence"].rows()
    ]
    hatching = {
        "pattern": {"shape": ["" if known == "full" else "/" for known in best["evidence"]]}
    }
    trace = bars(ranked_names(best), best["probability"], texts, marker=hatching)
    return bar_chart(f"The class of {board['draft_year'][0]}", [trace], axis("Chance", **_SHARE))


@as_figure
def player_percentiles(card: Cards) -> Sketch:
    """How a `draft.player` measures against past prospects at his position."""
    known = percentiles_by_theme(card)
    trace = bars(known["title"], 100 * known["percentile"], known["text"].to_list())
    return bar_chart(_name(card), [trace], axis(PERCENTILE, range=[0, 100]))


@as_figure
def player_reasons(card: Cards) -> Sketch:
    """What raises and what lowers the chance of a `draft.player`."""
    points = card.reasons["effect"] * 100
    texts = [number(change, "+.1f") for change in points]
    colours = {"color": [BLUE if change > 0 else RED for change in points]}
    themes = map(sentence, card.reasons["theme"])
    trace = bars(themes, points, texts, marker=colours, textposition="auto")
    return bar_chart(_name(card), [trace], axis("Percentage points, against being average in it"))


@as_figure
def feature_use(use: pl.DataFrame, position: str | None = None, top: int = 12) -> Sketch:
    """The `top` features of `draft.feature_use` at a position, by default its first."""
    chosen = use["position"][0] if position is None else check_position(position)[0]
    most = use.filter(position=chosen).head(top)
    if most.is_empty():
        raise InputError(f"These features are not of {chosen}.")
    texts = [f"{share:.0%}" for share in most["share"]]
    trace = bars(map(sentence, most["title"]), most["share"], texts)
    return bar_chart(f"The features used for {chosen}", [trace], axis("Share", **_SHARE))


@as_figure
def draft_track_record(record: Backtest) -> Sketch:
    """The AUC of the board beside those of its rivals, by position, with 95% intervals."""
    return auc_by_position(record.summary())


def auc_by_position(summary: pl.DataFrame) -> Sketch:
    """The figure of `draft_track_record`, from a summary that is at hand."""
    scores = summary.remove(position=THESIS_GROUP).remove(method="base rate")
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
    return sketch(
        "Hits ranked above misses",
        traces,
        scattermode="group",
        scattergap=0.6,
        xaxis={"showgrid": False},
        yaxis=axis("AUC", tickformat=".1f", range=[lowest - 0.04, 1.02]),
        shapes=[guessing],
    )


@as_figure
def draft_calibration(record: Backtest) -> Sketch:
    """How often prospects hit, by the chance that the board gave them."""
    return calibration_chart({"This board": record.calibration()})


def _name(card: Cards) -> str:
    if len(card.board) != 1:
        raise InputError("This figure is of one player. Use draft.player, or cards.of(player_id).")
    return card.board["name"][0]


def percentiles_by_theme(cards: Cards) -> pl.DataFrame:
    """The measures that have one, titled and ordered as on a page's card."""
    known = cards.measures.drop_nulls("percentile").sort("theme", maintain_order=True)
    return known.with_columns(title=pl.Series(map(sentence, known["title"]), dtype=pl.String))


def ranked_names(board: pl.DataFrame) -> list[str]:
    """With their ranks, which also keep namesakes apart."""
    if board["position"].n_unique() == 1:
        return [f"{rank}. {name}" for rank, name in board["rank", "name"].rows()]
    return [f"{name} ({code} {n})" for name, code, n in board["name", "position", "rank"].rows()]
