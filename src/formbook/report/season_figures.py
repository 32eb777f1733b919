"""Figures of a season's odds: now, over the rounds, since a day, and after each coming match."""

import polars as pl

from formbook.matches.competition.outlook import Outlook
from formbook.matches.competition.races import largest_moves, race_name
from formbook.matches.competition.rules import column_for
from formbook.messages import InputError, chance
from formbook.report.across_leagues import full_name
from formbook.report.charts import bar_chart, bars, dot_chart, dots, heat_map, percents
from formbook.report.match_figures import one_league
from formbook.report.theme import (
    BLUE,
    OUTCOMES,
    RED,
    SYMBOLS,
    Sketch,
    Trace,
    as_figure,
    axis,
    marked,
    plain,
    sketch,
)


@as_figure
def season_odds(season: pl.DataFrame | Outlook, league: str | None = None) -> Sketch:
    """Each team's chance of the title and of any relegation, from `simulate` or an outlook."""
    rows, outlook = _one_season(season, league)

    def race_bars(race: str, sign: int, colour: str) -> Trace:
        texts, look = race_labels(rows, race, outlook), {"color": colour}
        return bars(rows["team"], sign * rows[race], texts, name=race_name(race), marker=look)

    has_title, has_drop = (
        race in rows and rows[race].sum() for race in ("p_title", "p_relegation")
    )
    traces = [race_bars("p_title" if has_title else "p_1", 1, BLUE)]
    traces += [race_bars("p_relegation", -1, RED)] if has_drop else []
    scale = {"visible": False, "range": [-1.25 if has_drop else 0, 1]}
    title = f"{full_name(rows['league'][0])}: season odds"
    return bar_chart(title, traces, scale, barmode="overlay", showlegend=True)


@as_figure
def finishing_positions(season: pl.DataFrame | Outlook, league: str | None = None) -> Sketch:
    """A heat map of each team's chance of each final position, from `simulate` or an outlook."""
    rows, outlook = _one_season(season, league)
    places = {it: rows[f"p_{it}"] for it in range(1, len(rows) + 1) if f"p_{it}" in rows}
    labels = [race_labels(rows, f"p_{it}", outlook) for it in places]
    title = f"{full_name(rows['league'][0])}: chance of each final position, in percent"
    return heat_map(title, rows["team"], places, labels, dtick=1, tickangle=0)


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
    texts = []
    for team, race, now, change in moves["team", "race", "now", "change"].rows():
        today = f"{now:.0%}" if outlook.is_settled(team, race) else chance(now)
        texts.append(f"{chance(now - change)} to {today}")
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


def race_labels(odds: pl.DataFrame, race: str, outlook: Outlook | None) -> list[str]:
    """100% only for what is settled. A table with no outlook shows that once no match is left."""
    is_over = not any(odds["fixtures_listed", "fixtures_added"].row(0))
    return [
        "100%" if p == 1 and (outlook.is_settled(team, race) if outlook else is_over) else text
        for team, p, text in zip(odds["team"], odds[race], percents(odds[race]), strict=True)
    ]


def _one_season(
    season: pl.DataFrame | Outlook, league: str | None
) -> tuple[pl.DataFrame, Outlook | None]:
    if isinstance(season, Outlook):
        return one_league(season.odds, league), season
    return one_league(season, league), None


def _stake(team: str, race: str) -> str:
    return f"{team}: {race_name(race).lower()}"
