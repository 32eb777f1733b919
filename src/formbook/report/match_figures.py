"""Figures of coming matches, ratings and a backtest."""

from collections.abc import Iterable

import polars as pl

from formbook.matches.backtesting.record import Backtest
from formbook.matches.model import CHANCES, Model
from formbook.matches.names import look_up
from formbook.matches.present import UNRANKED
from formbook.messages import InputError
from formbook.report.across_leagues import ABSENCE, full_name, rankings
from formbook.report.charts import (
    NAMES_DOWN,
    bar_chart,
    bars,
    calibration_chart,
    dot_chart,
    dots,
    percents,
    whiskers,
)
from formbook.report.theme import (
    BLUE,
    INK,
    LEGEND_BESIDE,
    OUTCOMES,
    PALETTE,
    RED,
    SYMBOLS,
    Sketch,
    Trace,
    as_figure,
    axis,
    number,
    plain,
    sentence,
    sketch,
)

TEAMS_SHOWN = 4
RATING_LINE = {"mode": "lines", "hovertemplate": "%{x|%e %b %Y}: %{y}"}


@as_figure
def forecast_bars(forecasts: pl.DataFrame, league: str | None = None) -> Sketch:
    """A bar of the three outcomes for each match of `model.forecasts()`, or of one league's."""
    rows = forecasts if league is None else one_league(forecasts, league)
    names, traces = _match_names(rows), []
    for chances, (name, colour) in zip(rows[CHANCES], OUTCOMES.items(), strict=True):
        texts = percents(chances)
        traces.append(
            bars(names, chances, texts, name=name, marker={"color": colour}, showlegend=any(texts))
            | {"textposition": "inside", "insidetextanchor": "middle"}
            | {"textfont": {"color": "white"}}
        )
    return bar_chart("Coming matches", traces, {"visible": False}, barmode="stack")


@as_figure
def spreads_and_totals(forecasts: pl.DataFrame, league: str | None = None) -> Sketch:
    """Each expected margin and total of `model.forecasts()`, beside the market's lines."""
    rows = forecasts if league is None else one_league(forecasts, league)
    if "home_goals" in rows:
        home, away = pl.col("home_goals"), pl.col("away_goals")
        rows = rows.with_columns(margin=home - away, total=home + away)
    if "margin" not in rows:
        raise InputError('These forecasts have no scores. Fit with model="goals" or "points".')
    names = _match_names(rows)
    series = [
        ("Model", "margin", "x", BLUE, "circle"),
        ("Model", "total", "x2", BLUE, "circle"),
        ("Market", "spread", "x", RED, "diamond-open"),
        ("Market", "total_line", "x2", RED, "diamond-open"),
    ]
    traces = [
        dots(names, rows[column], colour, symbol, name=name, legendgroup=name)
        | {"showlegend": scale == "x", "xaxis": scale, "xhoverformat": ".1f"}
        for name, column, scale, colour, symbol in series
        if column in rows
    ]
    margins = axis("Home score less away score", domain=[0, 0.55])
    totals = axis("Total score", domain=[0.62, 1])
    return dot_chart("Spreads and totals", names, traces, margins, xaxis2=totals)


@as_figure
def ranking(model: Model, league: str | None = None, top: int = 30) -> Sketch:
    """The best teams of the leagues that compare with `league`, or of the largest such set."""
    name = league and model.results.league(league)
    found = next((it for it in rankings(model) if name is None or name in it.teams["league"]), None)
    if found is None:
        raise InputError("No current team is in that league. model.ratings() lists them all.")
    rows, spec = found.teams[:top], model.spec.ratings.formats["rating"]
    traces = [
        dots(own["team"], own["rating"], PALETTE[i % len(PALETTE)], SYMBOLS[i % len(SYMBOLS)])
        | {"name": plain(full_name(own["league"][0])), "xhoverformat": spec}
        for i, own in enumerate(rows.partition_by("league"))
    ]
    title, scale = f"{found.name}: the best ratings", axis("Rating", zeroline=False)
    return dot_chart(title, rows["team"].to_list(), traces, scale, row=22, legend=LEGEND_BESIDE)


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
    lines = rating_lines(model.history(), names).rows_by_key("team", unique=True)
    traces = []
    for i, team in enumerate(names):
        days, ratings = lines.get(team, ([], []))
        line = {"name": plain(team), "x": [*map(str, days)], "y": ratings}
        traces.append(line | RATING_LINE | {"visible": i < shown or "legendonly"})
    return rating_chart(traces)


def rating_lines(history: pl.DataFrame, teams: list[str]) -> pl.DataFrame:
    """A row for each `team` that has played, with a list of each `date` and of each `rating`."""
    points = (
        history.lazy()
        .filter(pl.col("team").is_in(teams))
        .select("team", "date", pl.col("rating").round_sig_figs(5).round(3))
    )
    # A point with no rating breaks the line over the years that a team was out of the data.
    breaks = points.filter(pl.col("date").diff().over("team") > ABSENCE)
    breaks = breaks.with_columns(rating=pl.lit(None, history["rating"].dtype))
    in_order = breaks.merge_sorted(points, "date", maintain_order=True)
    return in_order.group_by("team", maintain_order=True).agg("date", "rating").collect()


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
    lead, low, high = -own["rps_diff"], -own["rps_high"], -own["rps_low"]
    leads = {
        "x": lead.to_list(),
        "y": [plain(sentence(name)) for name in own["baseline"]],
        "error_x": whiskers(lead, low, high) | {"color": INK},
        "text": [number(value, "+.4f") for value in lead],
        "textposition": "top center",
        "cliponaxis": False,
        "mode": "markers+text",
        "marker": {"size": 10, "color": [BLUE if value > 0 else RED for value in lead]},
        "hoverinfo": "y+text",
    }
    left, right = min(0, *low), max(0, *high)
    room = 0.2 * (right - left)  # for the labels
    return sketch(
        "The model’s lead",
        [leads],
        xaxis=axis("Their RPS less the model’s", range=[left - room, right + room]),
        yaxis=NAMES_DOWN | {"autorange": False, "range": [len(own) - 0.5, -0.5]},
    )


@as_figure
def calibration(record: Backtest) -> Sketch:
    """How often outcomes came true, by the chance that each model and market gave them."""
    by_name = record.calibration().partition_by("model", as_dict=True)
    return calibration_chart({sentence(name): bands for (name,), bands in by_name.items()})


def one_league(rows: pl.DataFrame, league: str | None) -> pl.DataFrame:
    leagues = set(rows["league"])
    if league is not None:
        return rows.filter(league=look_up(league, leagues, {}, "league"))
    leagues.discard(UNRANKED)
    if len(leagues) != 1:
        raise InputError(
            f"This figure is of one league. Name one of: {', '.join(sorted(leagues))}."
        )
    return rows.filter(league=leagues.pop())


def _match_names(rows: pl.DataFrame) -> list[str]:
    return [f"{home} v {away}, {day}" for home, away, day in rows["home", "away", "date"].rows()]
