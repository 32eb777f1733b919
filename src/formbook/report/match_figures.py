"""Figures of coming matches, ratings and a backtest."""

from collections.abc import Callable, Iterable
from datetime import timedelta

import polars as pl
from plotly.graph_objects import Figure

from formbook.matches.backtesting.record import Backtest
from formbook.matches.model import CHANCES, Model
from formbook.matches.names import look_up
from formbook.messages import InputError, chance
from formbook.report.across_leagues import full_name, rankings
from formbook.report.theme import (
    BLUE,
    INK,
    LEGEND_BESIDE,
    NAMES_DOWN,
    OUTCOMES,
    RED,
    SYMBOLS,
    Sketch,
    Trace,
    as_figure,
    axis,
    bar_chart,
    bars,
    figure,
    plain,
    reliability,
    sentence,
    sketch,
    sketch_of,
    whiskers,
)

TEAMS_SHOWN = 4
_ABSENCE = timedelta(days=400)


def forecast_bars(forecasts: pl.DataFrame, league: str | None = None) -> Figure:
    """A bar of the three outcomes for each match of `model.forecasts()`, or of one league's."""
    rows = forecasts if league is None else one_league(forecasts, league)
    names = _match_names(rows)
    traces = [
        bars(names, rows[column], percents(rows[column]), name=name, marker={"color": colour})
        | {"textposition": "inside", "insidetextanchor": "middle", "textfont": {"color": "white"}}
        for column, (name, colour) in zip(CHANCES, OUTCOMES.items(), strict=True)
    ]
    return bar_chart("Coming matches", traces, {"visible": False}, barmode="stack")


def spreads_and_totals(forecasts: pl.DataFrame, league: str | None = None) -> Figure:
    """Each expected margin and total of `model.forecasts()`, beside the market's lines."""
    rows = forecasts if league is None else one_league(forecasts, league)
    if "home_goals" in rows.columns:
        home, away = pl.col("home_goals"), pl.col("away_goals")
        rows = rows.with_columns(margin=home - away, total=home + away)
    if "margin" not in rows.columns:
        raise InputError('These forecasts have no scores. Fit with model="goals" or "points".')
    names = [plain(name) for name in _match_names(rows)]
    dots = [
        ("Model", "margin", "x", BLUE, "circle"),
        ("Model", "total", "x2", BLUE, "circle"),
        ("Market", "spread", "x", RED, "diamond-open"),
        ("Market", "total_line", "x2", RED, "diamond-open"),
    ]
    traces = [
        {"name": name, "legendgroup": name, "showlegend": scale == "x", "xaxis": scale}
        | {"x": rows[column].to_list(), "y": names, "mode": "markers", "xhoverformat": ".1f"}
        | {"marker": {"color": colour, "symbol": symbol, "size": 10}}
        for name, column, scale, colour, symbol in dots
        if column in rows.columns
    ]
    return figure(
        "Spreads and totals",
        traces,
        160 + 26 * len(rows),
        xaxis=axis("Home score less away score", domain=[0, 0.55]),
        xaxis2=axis("Total score", domain=[0.62, 1]),
        yaxis=NAMES_DOWN,
    )


def ranking(model: Model, league: str | None = None, top: int = 30) -> Figure:
    """The best teams of the leagues that compare with `league`, or of the largest such set."""
    name = league and model.results.league(league)
    found = [it.teams for it in rankings(model) if name is None or name in it.teams["league"]]
    if not found:
        raise InputError("No current team is in that league. model.ratings() lists them all.")
    rows, spec = found[0][:top], model.spec.ratings.formats["rating"]
    traces = [
        {"name": plain(full_name(key)), "x": own["rating"].to_list(), "mode": "markers"}
        | {"y": [plain(team) for team in own["team"]], "xhoverformat": spec}
        | {"marker": {"symbol": SYMBOLS[i % len(SYMBOLS)], "size": 10}}
        for i, ((key,), own) in enumerate(rows.partition_by("league", as_dict=True).items())
    ]
    return figure(
        "One ranking across leagues",
        traces,
        130 + 22 * len(rows),
        xaxis=axis("Rating", zeroline=False),
        yaxis=NAMES_DOWN | {"categoryarray": [plain(team) for team in rows["team"]]},
        legend=LEGEND_BESIDE,
    )


@as_figure
def rating_history(
    model: Model, league: str | None = None, teams: Iterable[str] | None = None
) -> Sketch:
    """A line for each of `teams`; or for a league's current teams, with all but the best hidden."""
    if teams is None:
        names, shown = one_league(model.ratings(), league)["team"].to_list(), TEAMS_SHOWN
    else:
        names = [model.results.team(team) for team in teams]
        shown = len(names)
    line = rating_lines(model.history())
    return rating_chart(
        line(team) | {"visible": i < shown or "legendonly"} for i, team in enumerate(names)
    )


def rating_lines(history: pl.DataFrame) -> Callable[[str], Trace]:
    """Gives any team's line."""
    points = history.select(
        "team",
        "date",
        rating=pl.col("rating").round_sig_figs(5).round(3),
        returns=pl.col("date").diff().over("team") > _ABSENCE,
    )
    # A point with no rating breaks the line over the years that a team was out of the data.
    breaks = points.filter("returns").with_columns(rating=None)
    lines = pl.concat([breaks, points], how="vertical_relaxed").sort("date", maintain_order=True)
    by_team = lines.partition_by("team", as_dict=True)

    def line(team: str) -> Trace:
        own = by_team.get((team,), lines.clear())
        return {
            "name": plain(team),
            "x": own["date"].cast(pl.String).to_list(),
            "y": own["rating"].to_list(),
            "mode": "lines",
            "hovertemplate": "%{x|%e %b %Y}: %{y}",
        }

    return line


def rating_chart(lines: Iterable[Trace]) -> Sketch:
    return sketch(
        "Rating history",
        lines,
        420,
        xaxis={"type": "date", "showgrid": False},
        yaxis={"zeroline": False},
        legend=LEGEND_BESIDE,
    )


@as_figure
def track_record(record: Backtest) -> Sketch:
    """How far the first model's RPS is below each baseline's, with paired 95% intervals."""
    return lead_over_baselines(record.summary())


def lead_over_baselines(summary: pl.DataFrame) -> Sketch:
    """The figure of `track_record`, from a summary that is at hand."""
    own = summary.filter(model=summary["model"][0])
    lead, ends = -own["rps_diff"], [0, *-own["rps_low"], *-own["rps_high"]]
    middle = (min(ends) + max(ends)) / 2
    dots = {
        "x": lead.to_list(),
        "y": [plain(sentence(name)) for name in own["baseline"]],
        "error_x": whiskers(lead, -own["rps_high"], -own["rps_low"]) | {"color": INK},
        "text": [f"{value:+.4f}" for value in lead],
        "textposition": ["top left" if value > middle else "top right" for value in lead],
        "cliponaxis": False,
        "mode": "markers+text",
        "marker": {"size": 10, "color": [BLUE if value > 0 else RED for value in lead]},
        "hoverinfo": "y+text",
    }
    room = 0.2 * (max(ends) - min(ends))  # for the labels
    return sketch(
        "The model’s lead",
        [dots],
        xaxis=axis("Their RPS less the model’s", range=[min(ends) - room, max(ends) + room]),
        yaxis=NAMES_DOWN | {"autorange": False, "range": [len(own) - 0.5, -0.5]},
    )


@as_figure
def calibration(record: Backtest) -> Sketch:
    """How often outcomes came true, by the chance that each model and market gave them."""
    by_name = record.calibration().partition_by("model", as_dict=True)
    return sketch_of(reliability)({sentence(name): bands for (name,), bands in by_name.items()})


def one_league(rows: pl.DataFrame, league: str | None) -> pl.DataFrame:
    leagues = set(rows["league"])
    if league is not None:
        return rows.filter(league=look_up(league, leagues, {}, "league"))
    if len(leagues) != 1:
        raise InputError(
            f"This figure is of one league. Name one of: {', '.join(sorted(leagues))}."
        )
    return rows


def percents(shares: Iterable[float]) -> list[str]:
    return [chance(share) if share > 0.005 else "" for share in shares]


def _match_names(rows: pl.DataFrame) -> pl.Series:
    return rows.select(pl.format("{} v {}, {}", "home", "away", "date")).to_series()
