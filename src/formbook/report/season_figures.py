"""Figures of a season's odds: now, over the rounds, since a day, and after each coming match."""

from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl
from plotly.graph_objects import Figure

from formbook.matches.competition.outlook import Outlook
from formbook.matches.competition.rules import column_for
from formbook.messages import InputError, chance
from formbook.report.across_leagues import full_name
from formbook.report.match_figures import one_league, percents
from formbook.report.races import largest_moves, race_name
from formbook.report.theme import (
    BLUE,
    NAMES_DOWN,
    OUTCOMES,
    RED,
    SYMBOLS,
    Sketch,
    as_figure,
    axis,
    bar_chart,
    bars,
    figure,
    plain,
    sketch,
)


def season_odds(season: pl.DataFrame, league: str | None = None) -> Figure:
    """Each team's chance of the title and of relegation, from `simulate`."""
    rows = one_league(season, league)
    title, drop = rows["p_title"].fill_null(rows["p_1"]), rows["p_relegation"].fill_null(0)
    prize = "Title" if rows["p_title"].count() else "First place"
    traces = [
        bars(rows["team"], title, percents(title), name=prize, marker={"color": BLUE}),
        bars(rows["team"], -drop, percents(drop), name="Relegation", marker={"color": RED}),
    ]
    scale = {"showticklabels": False, "showgrid": False, "range": [-1.15, 1.15]}
    return bar_chart(
        f"{full_name(rows['league'][0])}: season odds", traces, scale, barmode="overlay"
    )


def finishing_positions(season: pl.DataFrame, league: str | None = None) -> Figure:
    """A heat map of each team's chance of each final position, from `simulate`."""
    rows = one_league(season, league)
    places = [place for place in range(1, len(rows) + 1) if f"p_{place}" in rows.columns]
    title = f"{full_name(rows['league'][0])}: chance of each final position, in percent"
    return heat_map(title, rows["team"], {it: rows[f"p_{it}"] for it in places}, dtick=1)


@as_figure
def odds_history(outlook: Outlook, race: str | None = None, top: int = 6) -> Sketch:
    """The chance of the title, or of another `race`, after each round, for its main contenders."""
    if outlook.history is None:
        raise InputError("This outlook has no history. Give history=True to formbook.outlooks.")
    column = column_for(race.removeprefix("p_")) if race else outlook.races[0]
    if column not in outlook.races:
        known = ", ".join(it.removeprefix("p_") for it in outlook.races)
        raise InputError(f"{outlook.league} has no race called {race!r}. Choose from {known}.")
    p = pl.col(column)
    # The teams for whom it was most in doubt, and lately so; and whoever leads it now.
    doubt = (p * (1 - p) * pl.col("date").rank()).sum() / pl.col("date").rank().sum()
    teams = outlook.history.group_by("team", maintain_order=True).agg(
        pl.col("date").cast(pl.String), chances=p, now=p.last(), weight=doubt + p.last() / 10
    )
    teams = teams.filter(pl.col("chances").list.max() > 0.02).top_k(top, by=["weight", "team"])
    traces = [
        {"name": plain(it["team"]), "x": it["date"], "y": it["chances"], "mode": "lines+markers"}
        | {"marker": {"symbol": SYMBOLS[i % len(SYMBOLS)], "size": 7, "maxdisplayed": 17}}
        | {"hovertemplate": "%{y:.0%}"}
        for i, it in enumerate(teams.sort("now", "team", descending=[True, False]).to_dicts())
    ]
    return sketch(
        f"{race_name(column)}: the odds over the season",
        traces,
        hovermode="x unified",
        showlegend=True,
        xaxis={"type": "date", "showgrid": False, "tickformat": "%e %b", "nticks": 6},
        yaxis={"tickformat": ".0%", "rangemode": "tozero", "zeroline": False},
        legend={"y": -0.12, "yanchor": "top"},
    )


def movers(outlook: Outlook, top: int = 10) -> Figure:
    """Who rose and fell most, from an outlook made with `since`."""
    moves = largest_moves(outlook, top)
    names = [f"{team}: {race_name(race).lower()}" for team, race in moves["team", "race"].rows()]
    texts = [
        f"{chance(now - change)} to {chance(now)}" for now, change in moves["now", "change"].rows()
    ]
    colours = [BLUE if is_good else RED for is_good in moves["is_good"]]
    trace = bars(
        names, 100 * moves["change"], texts, marker={"color": colours}, textposition="auto"
    )
    return bar_chart("Who rose and fell", [trace], axis("Change, in percentage points"))


def match_importance(outlook: Outlook, top: int = 10) -> Figure:
    """The coming matches that matter most, each with the chance that it moves most."""
    if outlook.importance is None:
        raise InputError(
            "This outlook ranks no matches. Give importance=True to formbook.outlooks."
        )
    rows = outlook.importance.drop_nulls("team")[:top]
    names = [
        plain(f"{home} v {away}") + "<br>" + plain(f"{team}: {race_name(race).lower()}")
        for home, away, team, race in rows["home", "away", "team", "race"].rows()
    ]
    chances = rows["p_if_home", "p_if_draw", "p_if_away"]
    traces = [
        {"name": name, "x": own.to_list(), "y": names, "mode": "markers"}
        | {"marker": {"color": colour, "symbol": symbol, "size": 11}}
        for (name, colour), own, symbol in zip(OUTCOMES.items(), chances, SYMBOLS, strict=False)
        if own.count()
    ]
    return figure(
        "The matches that matter most",
        traces,
        150 + 44 * len(rows),
        xaxis=axis("The chance after each result", tickformat=".0%", range=[-0.03, 1.03]),
        yaxis=NAMES_DOWN,
    )


def heat_map(
    title: str, teams: Iterable[str], columns: Mapping[Any, pl.Series], **scale: Any
) -> Figure:
    grid = list(zip(*columns.values(), strict=True))
    heat = {
        "type": "heatmap",
        "x": list(columns),
        "y": [plain(team) for team in teams],
        "z": grid,
        "text": [[text.rstrip("%") for text in percents(row)] for row in grid],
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
    return figure(title, [heat], 110 + 26 * len(grid), xaxis=xaxis, yaxis=NAMES_DOWN)
