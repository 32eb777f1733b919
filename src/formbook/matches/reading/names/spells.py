"""Each spelling's time in each league, with the country and the category that go with it."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

import polars as pl

from formbook.matches.leagues.naming import category, countries_by_tag, country
from formbook.matches.results import DAY, PLAYED, SIDES, by_team

_TAGGED = re.compile(r"(.+?) ?\(([^()]+)\)")
_SAMPLE = 24  # teams, which are enough to show whose league it is


class Spell(NamedTuple):
    """The rows of one spelling in one league. Days count from 1970."""

    spelling: str
    league: str
    first: int
    last: int
    played: int
    name: str  # the spelling without a country's tag
    country: str | None
    category: str | None  # such as Women or U21


Club = list[Spell]


def tag_countries(rows: pl.DataFrame) -> tuple[pl.DataFrame, set[str]]:
    """Add each team's country to its name, where columns give it. Gives those tags, too."""
    columns = [f"{side}_country" for side in SIDES]
    if any(rows.schema.get(column) != pl.String for column in columns):
        return rows, set()
    tags = {tag for column in columns for tag in rows[column].drop_nulls().unique()}
    tagged = (
        pl.format("{} ({})", side, f"{side}_country").fill_null(pl.col(side)).alias(side)
        for side in SIDES
    )
    return rows.with_columns(tagged), tags


def find_spells(rows: pl.DataFrame, tags: set[str]) -> list[Spell]:
    games = (
        by_team(rows)
        .group_by("team", "league")
        .agg(first=DAY.min(), last=DAY.max(), played=PLAYED.sum())
    )
    found = games.sort("team", "league").collect().rows()
    members = defaultdict(list)
    for team, league, *_ in found:
        members[league].append(team)
    categories = {league: _category(league, teams) for league, teams in members.items()}
    countries = {tag: tag for tag in tags} | countries_by_tag()
    spells = []
    for team, league, first, last, played in found:
        parts = _TAGGED.fullmatch(team) if team.endswith(")") else None
        name, land = team, country(league)
        if parts and parts[2] in countries:
            name, land = parts[1], countries[parts[2]]
        own = categories[league]
        # "Kelso Women" needs no more to keep it from Kelso, wherever it plays.
        own = None if own and category(name) else own
        spells.append(Spell(team, league, first, last, played, name, land, own))
    return spells


def _category(league: str, teams: list[str]) -> str | None:
    sample = teams[:: len(teams) // _SAMPLE + 1]
    usual, count = Counter(map(category, sample)).most_common(1)[0]
    return category(league) or (usual if 2 * count > len(sample) else None)
