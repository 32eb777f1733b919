"""Figures of a season's odds: now, over the rounds, since a day, and after each coming match."""

import polars as pl

from formbook.matches.competition.outlook import Outlook
from formbook.matches.competition.races import largest_moves, race_name
from formbook.matches.competition.rules import column_for
from formbook.messages import InputError
from formbook.report.across_leagues import full_name
from formbook.report.charts import bar_chart, bars, dot_chart, dots, heat_map, percent, percents
from formbook.report.match_figures import one_league
from formbook.report.theme import (
    BLUE,
    OUTCOMES,
    RED,
    SYMBOLS,
    Sketch,
    as_figure,
    axis,
    marked,
    plain,
    sketch,
)


@as_figure
def season_odds(season: pl.DataFrame, league: str | None = None) -> Sketch:
    """Each team's chance of the title and of any relegation, from `simulate`."""
    rows = one_league(season, league)
    teams, drop = rows["team"], rows["p_relegation"].fill_null(0)
    prize = "p_title" if rows["p_title"].count() else "p_1"
    top = rows[prize]
    traces = [bars(teams, top, percents(top), name=race_name(prize), marker={"color": BLUE})]
    if drop.sum():
        traces.append(bars(teams, -drop, percents(drop), name="Relegation", marker={"color": RED}))
    scale = {"visible": False, "range": [-1.25 if drop.sum() else 0, 1]}
    title = f"{full_name(rows['league'][0])}: season odds"
    return bar_chart(title, traces, scale, barmode="overlay", showlegend=True)


@as_figure
def finishing_positions(season: pl.DataFrame, league: str | None = None) -> Sketch:
    """A heat map of each team's chance of each final position, from `simulate`."""
    rows = one_league(season, league)
    places = {it: rows[f"p_{it}"] for it in range(1, len(rows) + 1) if f"p_{it}" in rows}
    title = f"{full_name(rows['league'][0])}: chance of each final position, in percent"
    return heat_map(title, rows["team"], places, dtick=1, tickangle=0)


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
    leads = pl.col("now").rank("ordinal", descending=True) == 1
    teams = teams.filter(pl.col("chances").list.max() > 0.02)
    teams = teams.top_k(top, by=[leads, "weight", "team"])
    traces = [
        {"name": plain(it["team"]), "x": it["date"], "y": it["chances"]}
        | {"hovertemplate": "%{y:.0%}", **marked(i)}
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


@as_figure
def movers(outlook: Outlook, top: int = 10) -> Sketch:
    """Who rose and fell most, from an outlook made with `since`."""
    moves = largest_moves(outlook, top)
    names = [_stake(team, race) for team, race in moves["team", "race"].rows()]
    then = (moves["now"] - moves["change"]).round(9)
    texts = [f"{percent(a)} to {percent(b)}" for a, b in zip(then, moves["now"], strict=True)]
    colours = {"color": [BLUE if is_good else RED for is_good in moves["is_good"]]}
    trace = bars(names, 100 * moves["change"], texts, marker=colours, textposition="auto")
    return bar_chart("Who rose and fell", [trace], axis("Change, in percentage points"))


@as_figure
def match_importance(outlook: Outlook, top: int = 10) -> Sketch:
    """The coming matches that matter most, each with the chance that it moves most."""
    if outlook.importance is None:
        raise InputError(
            "This outlook ranks no matches. Give importance=True to formbook.outlooks."
        )
    rows = outlook.importance.drop_nulls("team")[:top]
    names = [
        f"{home} v {away}\n{_stake(team, race)}"
        for home, away, team, race in rows["home", "away", "team", "race"].rows()
    ]
    chances = rows["p_if_home", "p_if_draw", "p_if_away"]
    traces = [
        dots(names, own, colour, symbol, name=name)
        for (name, colour), own, symbol in zip(OUTCOMES.items(), chances, SYMBOLS, strict=False)
        if own.count()
    ]
    scale = axis("The chance after each result", tickformat=".0%", range=[-0.03, 1.03])
    return dot_chart("The matches that matter most", names, traces, scale, row=46)


def _stake(team: str, race: str) -> str:
    return f"{team}: {race_name(race).lower()}"
