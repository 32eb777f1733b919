"""The four figures of Stuart Lacy's post on evolved Elo, drawn by the models' own equations."""

from collections.abc import Iterable
from typing import Any

from formbook.matches.engine.spec import Curves, Values
from formbook.matches.model import Model
from formbook.matches.models import classic_elo
from formbook.matches.results import MARGIN
from formbook.messages import InputError
from formbook.numerics.compile import as_python
from formbook.report.theme import (
    BLUE,
    GREY,
    OUTCOMES,
    Sketch,
    Trace,
    as_figure,
    axis,
    marked,
    sketch,
)

_FORECASTS = {
    "Average": (0.46, 0.25, 0.29),
    "Home favourite": (0.8, 0.1, 0.1),
    "Away favourite": (0.1, 0.1, 0.8),
    "Draw likely": (0.1, 0.8, 0.1),
}
"""The post's four scenarios."""
_DASHES = ["solid", "dot", "dash"]


@as_figure
def loss_per_generation(model: Model) -> Sketch:
    """The best loss so far in each generation of the search. It is fitness, not accuracy."""
    record = model.parameters.fit
    if record is None:
        raise InputError("This model's parameters were given, not fitted, so it has no search.")
    line = {
        "x": list(range(1, len(record.loss_per_generation) + 1)),
        "y": [loss / record.scored for loss in record.loss_per_generation],
        "mode": "lines",
        "line": {"shape": "hv", "width": 2.5},
        "hovertemplate": "Generation %{x}: %{y:.5f}<extra></extra>",
    }
    return sketch(
        "Loss per generation",
        [line],
        xaxis=axis("Generation", showgrid=False, zeroline=False),
        yaxis=axis("Loss per training match"),
    )


@as_figure
def outcome_probabilities(model: Model, league: str | None = None) -> Sketch:
    """An `elo` model's chance of each outcome, against the home team's lead in rating."""
    curves, p = _curves(model, league)
    leads = range(-600, 601, 10)
    by_outcome = zip(*(curves.chances(p, float(lead)) for lead in leads), strict=True)
    traces = [
        _line(name, leads, chances, {"color": colour, "dash": dash}, "%{y:.0%}")
        for (name, colour), dash, chances in zip(OUTCOMES.items(), _DASHES, by_outcome, strict=True)
    ]
    return sketch(
        "From ratings to chances",
        traces,
        hovermode="x unified",
        xaxis=axis("Home rating less away rating", showgrid=False),
        yaxis=axis("Chance", tickformat=".0%", range=[0, 1.02]),
    )


@as_figure
def margin_multiplier(model: Model, league: str | None = None) -> Sketch:
    """How much a wide win counts in an `elo` model, beside the hand-tuned `classic-elo`."""
    curves, p = _curves(model, league)
    margins = range(_widest_margin(model) + 1)
    evolved = [curves.multiplier(p, margin) for margin in margins]
    by_hand = [as_python(classic_elo.multiplier)(margin) for margin in margins]
    return sketch(
        "What a wide margin is worth",
        [
            _line("Evolved", margins, evolved, {"color": BLUE}, "%{y:.2f}"),
            _line("Hand-tuned", margins, by_hand, {"color": GREY, "dash": "dash"}, "%{y:.2f}"),
        ],
        hovermode="x unified",
        xaxis=axis("Margin of victory", showgrid=False, zeroline=False),
        yaxis=axis("Multiplier of the rating change", rangemode="tozero"),
    )


@as_figure
def rating_change(model: Model, league: str | None = None) -> Sketch:
    """The points that an `elo` model moves to the home team, by result, under four forecasts."""
    curves, p = _curves(model, league)
    widest = _widest_margin(model)
    margins, traces = range(-widest, widest + 1), []
    for i, (name, forecast) in enumerate(_FORECASTS.items()):
        changes = [curves.change(p, forecast, margin) for margin in margins]
        traces.append(_line(name, margins, changes, {"width": 1.5}, "%{y:+.1f}") | marked(i))
    return sketch(
        "The rating change under four forecasts",
        traces,
        hovermode="x unified",
        xaxis=axis("Home score less away score", showgrid=False),
        yaxis=axis("Points to the home team"),
    )


def _curves(model: Model, league: str | None) -> tuple[Curves, Values]:
    """The model's equations, and the settings that they take."""
    if model.spec.curves is None:
        raise InputError(f"This figure is of the model elo, not {model.name}. Fit that one for it.")
    return model.spec.curves, model.parameters.of(league and model.results.league(league))


def _widest_margin(model: Model) -> int:
    return max(6, int(model.results.matches.select(MARGIN.abs().quantile(0.99)).item()))


def _line(name: str, x: range, y: Iterable[float], line: dict[str, Any], hover: str) -> Trace:
    shape = {"mode": "lines", "line": {"width": 2.5} | line}
    return {"name": name, "x": list(x), "y": list(y), "hovertemplate": hover, **shape}
