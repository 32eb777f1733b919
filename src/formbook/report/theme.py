"""The look that every figure shares, and the figures that both halves draw."""

import html
import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, ParamSpec, cast

import polars as pl
from plotly.graph_objects import Figure

# Okabe and Ito's colours, which stay apart under every common kind of colour blindness.
BLUE, RED, GREEN = "#0072b2", "#d55e00", "#009e73"
PINK, AMBER, SKY = "#cc79a7", "#e69f00", "#56b4e9"
INK, GREY, FAINT = "#1c2127", "#667080", "#e6e9ed"
PALETTE = [BLUE, RED, GREEN, PINK, AMBER, SKY, INK]
SYMBOLS = ["circle", "diamond", "square", "triangle-up", "x"]
OUTCOMES = {"Home win": BLUE, "Draw": GREY, "Away win": RED}

Trace = dict[str, Any]
Sketch = dict[str, Any]
"""A figure as the plain `data` and `layout` that Plotly's script takes."""
P = ParamSpec("P")

_AXIS = {
    "automargin": True,
    "gridcolor": FAINT,
    "zerolinecolor": GREY,
    "tickfont": {"color": GREY, "size": 12},
    "ticklabelstandoff": 6,
    "title": {"font": {"color": GREY, "size": 12}, "standoff": 10},
}
_LAYOUT = {
    "font": {"family": "Inter, system-ui, 'Segoe UI', Arial, sans-serif", "color": INK, "size": 13},
    "colorway": PALETTE,
    "margin": {"l": 8, "r": 12, "t": 64, "b": 8},
    "title": {
        "x": 0.01,
        "y": 1,
        "yanchor": "top",
        "pad": {"t": 14},
        "font": {"size": 16, "weight": 700},
    },
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
    "hoverlabel": {
        "bgcolor": "white",
        "bordercolor": GREY,
        "font": {"color": INK},
        "namelength": -1,
    },
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}
LEGEND_BESIDE = {"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top"}
NAMES_DOWN = {
    "type": "category",
    "autorange": "reversed",
    "showgrid": False,
    "dtick": 1,
    "tickfont": {"color": INK},
}
"""A y axis of names, the first at the top."""


def sketch(title: str, traces: Iterable[Trace], height: int = 380, **layout: Any) -> Sketch:
    named = {"title": {"text": plain(title)}, "height": height, "template": {"layout": _LAYOUT}}
    return {"data": list(traces), "layout": named | layout}


def figure(title: str, traces: Iterable[Trace], height: int = 380, **layout: Any) -> Figure:
    return Figure(sketch(title, traces, height, **layout))


def as_figure(sketcher: Callable[P, Sketch]) -> Callable[P, Figure]:
    """Users get a Plotly figure. A page takes the sketch, as Plotly's checks are slow."""

    @wraps(sketcher, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
    def draw(*args: P.args, **kwargs: P.kwargs) -> Figure:
        return Figure(sketcher(*args, **kwargs))

    return draw


def sketch_of(function: Callable[P, Figure]) -> Callable[P, Sketch]:
    """The function behind `as_figure`."""
    return cast(Callable[P, Sketch], inspect.unwrap(function))


def plain(text: str) -> str:
    """Text that Plotly shows as it is, where it would otherwise read tags and links."""
    return html.escape(text, quote=False)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {"title": {"text": title}, **options}


def marked(i: int) -> Trace:
    """Makes the `i`th line of a chart differ from the others in more than its colour."""
    marker = {"symbol": SYMBOLS[i % len(SYMBOLS)], "size": 7, "maxdisplayed": 17}
    return {"mode": "lines+markers", "marker": marker}


def whiskers(middle: pl.Series, low: pl.Series, high: pl.Series) -> dict[str, Any]:
    above, below = (high - middle).to_list(), (middle - low).to_list()
    return {"array": above, "arrayminus": below, "width": 0, "thickness": 1.5}


def bars(names: Iterable[str], lengths: pl.Series, texts: list[str], **options: Any) -> Trace:
    """Horizontal bars, for an axis of `NAMES_DOWN`."""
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


def bar_chart(title: str, traces: list[Trace], scale: dict[str, Any], **layout: Any) -> Figure:
    height = 130 + 26 * len(traces[0]["y"])
    return figure(title, traces, height, xaxis=scale, yaxis=NAMES_DOWN, margin={"r": 70}, **layout)


@as_figure
def reliability(tables: Mapping[str, pl.DataFrame]) -> Sketch:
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
