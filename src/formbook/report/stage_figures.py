"""Figures of groups, play-offs and knock-out rounds."""

from typing import Any

import polars as pl
from plotly.graph_objects import Figure

from formbook.matches.competition.outlook import Outlook
from formbook.messages import InputError, chance
from formbook.report.across_leagues import full_name
from formbook.report.match_figures import percents
from formbook.report.races import in_order, qualifying, race_name
from formbook.report.rounds import Side, columns_of
from formbook.report.season_figures import heat_map
from formbook.report.theme import BLUE, FAINT, SKY, bar_chart, bars, figure, plain


def round_chances(outlook: Outlook) -> Figure:
    """A heat map of each team's chance of each round, and of all else that it plays for."""
    columns = {plain(race_name(race)): outlook.odds[race] for race in in_order(outlook)}
    title = f"{full_name(outlook.league)}: chances, in percent"
    return heat_map(title, outlook.odds["team"], columns)


def group_chances(outlook: Outlook) -> Figure:
    """Group by group, each team's chance of winning the group and of going through."""
    if outlook.has_table or not outlook.odds["group"].count():
        raise InputError(f"{outlook.league} has no groups. For divisions, use playoff_picture.")
    return _qualifying(outlook, "groups", "p_1", "Wins the group")


def playoff_picture(outlook: Outlook) -> Figure:
    """Each team's chance of the play-offs, and of its division, promotion or the title."""
    prize = next(
        (it for it in ("p_division", "p_promoted") if it in outlook.races), outlook.races[0]
    )
    return _qualifying(outlook, "the play-off picture", prize, race_name(prize))


def bracket(outlook: Outlook) -> Figure:
    """Every tie, with the likeliest team on each side and its chance of being there."""
    columns = columns_of(outlook)
    if not columns:
        raise InputError(f"{outlook.league} has no knock-out rounds.")
    boxes: list[dict[str, Any]] = [
        {"x": x, "y": (i + 0.5) / len(ties), "text": "<br>".join(map(_likeliest, tie.sides))}
        | {"showarrow": False, "align": "left", "bgcolor": FAINT, "borderpad": 4}
        for x, ties in enumerate(columns)
        for i, tie in enumerate(ties)
    ]
    names = ["<br>".join(dict.fromkeys(plain(tie.stage) for tie in ties)) for ties in columns]
    return figure(
        f"{full_name(outlook.league)}: the bracket",
        [{"x": [], "y": []}],
        130 + 26 * max(sum(side.places for tie in ties for side in tie.sides) for ties in columns),
        annotations=boxes,
        xaxis={"tickvals": list(range(len(names))), "ticktext": names, "showgrid": False}
        | {"zeroline": False, "range": [-0.5, len(names) - 0.5]},
        yaxis={"visible": False, "range": [1, 0]},
    )


def _likeliest(side: Side) -> str:
    teams = list(side.chances.items())[: side.places]
    return "<br>".join(plain(team if p == 1 else f"{team} {chance(p)}") for team, p in teams)


def _qualifying(outlook: Outlook, title: str, prize: str, prize_name: str) -> Figure:
    race = qualifying(outlook)
    if race is None:
        raise InputError(f"{outlook.league} has no play-offs or knock-out rounds.")
    rows = outlook.odds.sort("group", race, descending=[False, True], maintain_order=True)
    names = rows.select(
        pl.concat_str("group", "team", separator=": ", ignore_nulls=True)
    ).to_series()
    traces = [
        bars(names, rows[it], percents(rows[it]), name=plain(name), marker={"color": colour})
        for it, name, colour in ((race, race_name(race), SKY), (prize, prize_name, BLUE))
    ]
    scale = {"visible": False, "range": [0, 1]}
    chart = bar_chart(f"{full_name(outlook.league)}: {title}", traces, scale)
    return chart.update_layout(height=130 + 36 * len(rows))
