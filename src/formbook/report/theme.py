"""The look that every figure shares, and the plain form in which each is first made."""

import html
import inspect
from collections.abc import Callable, Iterable
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec, cast

if TYPE_CHECKING:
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


def sketch(title: str, traces: Iterable[Trace], height: int = 380, **layout: Any) -> Sketch:
    named = {"title": {"text": plain(title)}, "height": height, "template": {"layout": _LAYOUT}}
    return {"data": list(traces), "layout": named | layout}


def as_figure(sketcher: Callable[P, Sketch]) -> Callable[P, "Figure"]:
    """Users get a Plotly figure. A page takes the sketch, as Plotly is slow to load and check."""

    @wraps(sketcher, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
    def draw(*args: P.args, **kwargs: P.kwargs) -> "Figure":
        from plotly.graph_objects import Figure

        return Figure(sketcher(*args, **kwargs))

    return draw


def sketch_of(function: Callable[P, "Figure"]) -> Callable[P, Sketch]:
    """The function behind `as_figure`."""
    return cast(Callable[P, Sketch], inspect.unwrap(function))


def plain(text: str) -> str:
    """Text that Plotly shows as it is, where it would otherwise read tags and links."""
    return html.escape(text, quote=False).replace("\n", "<br>")


def number(value: float | None, spec: str = ",") -> str:
    """With a true minus sign, and a dash for what is not known."""
    return "–" if value is None else format(value, spec).replace("-", "−")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {"title": {"text": title}, **options}


def marked(i: int) -> Trace:
    """Makes the `i`th line of a chart differ from the others in more than its colour."""
    marker = {"symbol": SYMBOLS[i % len(SYMBOLS)], "size": 7, "maxdisplayed": 17}
    return {"mode": "lines+markers", "marker": marker}
