"""The kinds of chart that several figures are: bars, dots, a heat map and calibration."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl

from formbook.messages import chance
from formbook.report.theme import BLUE, GREY, INK, SYMBOLS, Sketch, Trace, axis, plain, sketch

NAMES_DOWN = {
    "type": "category",
    "autorange": "reversed",
    "showgrid": False,
    "dtick": 1,
    "tickfont": {"color": INK},
}
"""A y axis of names, the first at the top."""
_ROW, _FRAME = 26, 130  # pixels: for each name, and for the title and the axis


def percents(shares: Iterable[float]) -> list[str]:
    """Labels, of which the smallest are blank."""
    return [chance(share) if share > 0.005 else "" for share in shares]


def whiskers(middle: pl.Series, low: pl.Series, high: pl.Series) -> dict[str, Any]:
    above, below = (high - middle).to_list(), (middle - low).to_list()
    return {"array": above, "arrayminus": below, "width": 0, "thickness": 1.5}


def bars(names: Iterable[str], lengths: pl.Series, texts: list[str], **options: Any) -> Trace:
    return {
        "type": "bar",
        "orientation": "h",
        "y": [plain(name) for name in names],
        "x": lengths.to_list(),
        "text": texts,
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "y+text",
    } | options


def bar_chart(
    title: str, traces: list[Trace], scale: dict[str, Any], row: int = _ROW, **layout: Any
) -> Sketch:
    height = _FRAME + row * len(traces[0]["y"])
    return sketch(title, traces, height, xaxis=scale, yaxis=NAMES_DOWN, margin={"r": 70}, **layout)


def dots(
    names: Iterable[str], places: pl.Series, colour: str, symbol: str | list[str], **options: Any
) -> Trace:
    return {
        "y": [plain(name) for name in names],
        "x": places.to_list(),
        "mode": "markers",
        "marker": {
            "color": colour,
            "symbol": symbol,
            "size": 10,
            "line": {"width": 2, "color": colour},
        },
    } | options


def dot_chart(
    title: str,
    names: Sequence[str],
    traces: list[Trace],
    scale: dict[str, Any],
    row: int = _ROW,
    **layout: Any,
) -> Sketch:
    """A row for each of `names`, in their order, with a line that leads the eye to its dots."""
    rows = NAMES_DOWN | {"showgrid": True, "categoryarray": [plain(name) for name in names]}
    return sketch(title, traces, _FRAME + row * len(names), xaxis=scale, yaxis=rows, **layout)


def heat_map(
    title: str,
    teams: Iterable[str],
    columns: Mapping[Any, pl.Series],
    labels: Iterable[list[str]],
    **scale: Any,
) -> Sketch:
    """`columns` are shares by their heading, and `labels` has a list for each."""
    grid = list(zip(*columns.values(), strict=True))
    heat = {
        "type": "heatmap",
        "x": list(columns),
        "y": [plain(team) for team in teams],
        "z": grid,
        "text": [[text.rstrip("%") for text in row] for row in zip(*labels, strict=True)],
        "texttemplate": "%{text}",
        "colorscale": [[0, "#f4f6f8"], [0.3, "#7fb8d9"], [1, BLUE]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "hovertemplate": "%{y}, %{x}: %{z:.1%}<extra></extra>",
    }
    xaxis = {"showgrid": False, "zeroline": False, **scale}
    return sketch(title, [heat], _FRAME + _ROW * len(grid), xaxis=xaxis, yaxis=NAMES_DOWN)


def calibration_chart(tables: Mapping[str, pl.DataFrame]) -> Sketch:
    """Each forecaster's calibration table, against the diagonal of a perfect one."""
    traces = [
        {
            "name": plain(name),
            "x": bands["forecast"].to_list(),
            "y": bands["observed"].to_list(),
            "error_y": whiskers(*bands.select("observed", "low", "high")) | {"visible": i == 0},
            "customdata": bands["count"].to_list(),
            "mode": "markers",
            "marker": {"symbol": SYMBOLS[i % len(SYMBOLS)] + "-open" * (i > 0), "size": 9},
            "hovertemplate": "Given %{x:.1%}, came true %{y:.1%} of %{customdata:,} times",
        }
        for i, (name, bands) in enumerate(tables.items())
    ]
    share = {"tickformat": ".0%", "range": [-0.02, 1.04], "zeroline": False}
    diagonal = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "layer": "below"}
    return sketch(
        "Calibration",
        traces,
        xaxis=axis("Chance given", **share),
        yaxis=axis("Share that came true", **share),
        shapes=[diagonal | {"line": {"color": GREY, "width": 1, "dash": "dot"}}],
    )
