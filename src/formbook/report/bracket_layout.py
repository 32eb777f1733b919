"""A bracket laid out for drawing: columns of ties, each beside the ties that feed it."""

from dataclasses import dataclass, field
from itertools import pairwise

import polars as pl

from formbook.matches.competition.outlook import Outlook


@dataclass
class Side:
    chances: dict[str, float] = field(default_factory=dict)  # by team, the likeliest first
    places: int = 1  # more where it stands for a whole round


@dataclass
class Tie:
    stage: str
    sides: list[Side]

    @property
    def teams(self) -> set[str]:
        return {team for side in self.sides for team in side.chances}

    @property
    def pair(self) -> tuple[str, ...] | None:
        """Its two teams, if they are known."""
        is_known = all(len(side.chances) == 1 for side in self.sides)
        return tuple(team for side in self.sides for team in side.chances) if is_known else None


def columns_of(outlook: Outlook) -> list[list[Tie]]:
    """Stages that follow each other and share no team, as two conferences' do, share a column."""
    columns: list[list[Tie]] = []
    for stage in outlook.bracket.partition_by("stage", maintain_order=True):
        ties = _ties(stage)
        if not outlook.table_is_open and stage["team"].is_duplicated().any():
            ties = [_pooled(stage, 2 * len(ties))]
        if columns and not any(it.teams & set(stage["team"]) for it in columns[-1]):
            columns[-1] += ties
        else:
            columns.append(ties)
    for column, following in reversed(list(pairwise(columns))):
        stages = list(dict.fromkeys(tie.stage for tie in column))
        column.sort(key=lambda tie: (stages.index(tie.stage), _leads_to(tie, following)))
    return columns


def _ties(stage: pl.DataFrame) -> list[Tie]:
    ties = {number: Tie(stage["stage"][0], [Side(), Side()]) for number in sorted(stage["tie"])}
    likeliest = stage.sort(-pl.col("p"), "team")
    for number, side, team, p in likeliest["tie", "side", "team", "p"].rows():
        ties[number].sides[side - 1].chances[team] = p
    return list(ties.values())


def _pooled(stage: pl.DataFrame, places: int) -> Tie:
    """A round that is still to be drawn or seeded, as each team's chance of being in it."""
    totals = stage.group_by("team").agg(pl.col("p").sum().round(9)).sort(-pl.col("p"), "team")
    return Tie(stage["stage"][0], [Side(dict(totals.rows()), places)])


def _leads_to(tie: Tie, following: list[Tie]) -> int:
    """The side in the next column whose teams are most like this tie's."""
    sides = [side.chances.keys() for it in following for side in it.sides]
    teams = tie.teams
    likeness = [len(teams & side) / len(teams | side) for side in sides]
    return likeness.index(max(likeness))


def scores_of(pair: tuple[str, ...], played: pl.DataFrame) -> list[str]:
    """Each team's score in each leg, with any shoot-out in brackets; or its wins in a series."""
    legs = played.filter(pl.col("home").is_in(pair), pl.col("away").is_in(pair)).to_dicts()
    scores, texts = [], []
    for team in pair:
        sides = [(leg, "home" if leg["home"] == team else "away") for leg in legs]
        own = [leg[f"{side}_after_extra"] or leg[f"{side}_score"] for leg, side in sides]
        kicks = [
            leg[f"{side}_penalties"]
            for leg, side in sides
            if leg["home_penalties"] != leg["away_penalties"]
        ]
        scores.append(own)
        texts.append(" ".join([*map(str, own), *(f"({it})" for it in kicks)]))
    if len(legs) > 2:
        return [str(sum(map(int.__gt__, own, other))) for own, other in (scores, scores[::-1])]
    return texts
