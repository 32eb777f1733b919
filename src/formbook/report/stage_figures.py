"""Figures of groups, play-offs and knock-out rounds."""

from typing import Any

import polars as pl

from formbook.matches.competition.outlook import Outlook
from formbook.matches.competition.races import in_order, qualifying, race_name
from formbook.messages import InputError, chance
from formbook.report.across_leagues import full_name
from formbook.report.bracket_layout import Tie, columns_of
from formbook.report.charts import bar_chart, bars, heat_map
from formbook.report.season_figures import race_labels
from formbook.report.theme import BLUE, FAINT, SKY, Sketch, as_figure, plain, sketch


@as_figure
def round_chances(outlook: Outlook) -> Sketch:
    """A heat map of each team's chance of each round, and of all else that it plays for."""
    odds, races = outlook.odds, in_order(outlook)
    columns = {plain(race_name(race)): odds[race] for race in races}
    labels = [race_labels(odds, race, outlook) for race in races]
    title = f"{full_name(outlook.league)}: chances, in percent"
    return heat_map(title, odds["team"], columns, labels)


@as_figure
def group_chances(outlook: Outlook) -> Sketch:
    """Group by group, each team's chance of winning the group and of going through."""
    if outlook.has_table or not outlook.odds["group"].count():
        raise InputError(f"{outlook.league} has no groups. For divisions, use playoff_picture.")
    return _qualifying(outlook, "groups", "p_1", "Wins the group")


@as_figure
def playoff_picture(outlook: Outlook) -> Sketch:
    """Each team's chance of the play-offs, and of its division, promotion or the title."""
    prize = next(
        (it for it in ("p_division", "p_promoted") if it in outlook.races), outlook.races[0]
    )
    return _qualifying(outlook, "the play-off picture", prize, race_name(prize))


@as_figure
def bracket(outlook: Outlook) -> Sketch:
    """Every tie, with the likeliest team on each side and its chance of being there."""
    columns = columns_of(outlook)
    if not columns:
        raise InputError(f"{outlook.league} has no knock-out rounds.")
    boxes: list[dict[str, Any]] = [
        {"x": x, "y": (i + 0.5) / len(ties), "text": plain(text)}
        | {"showarrow": False, "align": "left", "bgcolor": FAINT, "borderpad": 4}
        for x, ties in enumerate(columns)
        for i, text in enumerate(_likeliest(ties, outlook.table_is_open))
    ]
    names = ["<br>".join(dict.fromkeys(plain(tie.stage) for tie in ties)) for ties in columns]
    return sketch(
        f"{full_name(outlook.league)}: the bracket",
        [{"x": [], "y": []}],
        130 + 26 * max(sum(side.places for tie in ties for side in tie.sides) for ties in columns),
        annotations=boxes,
        xaxis={"tickvals": list(range(len(names))), "ticktext": names, "showgrid": False}
        | {"zeroline": False, "range": [-0.5, len(names) - 0.5]},
        yaxis={"visible": False, "range": [1, 0]},
    )


def _likeliest(ties: list[Tie], table_is_open: bool) -> list[str]:
    """The text of each tie in a round. A team stands only where it is likeliest to be."""
    claims = [
        (p, team, number, side)
        for number, tie in enumerate(ties)
        for side, own in enumerate(tie.sides)
        for team, p in own.chances.items()
    ]
    lines: list[list[list[str]]] = [[[] for _ in tie.sides] for tie in ties]
    placed = set()
    for p, team, number, side in sorted(claims, key=lambda claim: -claim[0]):
        if team not in placed and len(lines[number][side]) < ties[number].sides[side].places:
            lines[number][side].append(
                team if p == 1 and not table_is_open else f"{team} {chance(p)}"
            )
            placed.add(team)
    return ["\n".join(line for side in tie for line in side or ["–"]) for tie in lines]


def _qualifying(outlook: Outlook, title: str, prize: str, prize_name: str) -> Sketch:
    race = qualifying(outlook)
    if race is None:
        raise InputError(f"{outlook.league} has no play-offs or knock-out rounds.")
    rows = outlook.odds.sort("group", race, descending=[False, True], maintain_order=True)
    names = rows.select(
        pl.concat_str("group", "team", separator=": ", ignore_nulls=True)
    ).to_series()
    traces = [
        bars(names, rows[it], race_labels(rows, it, outlook), name=plain(name))
        | {"marker": {"color": colour}}
        for it, name, colour in ((race, race_name(race), SKY), (prize, prize_name, BLUE))
    ]
    scale = {"visible": False, "range": [0, 1]}
    return bar_chart(f"{full_name(outlook.league)}: {title}", traces, scale, row=36)
