"""The fixtures of a tournament whose sides are not yet known."""

import re
from collections.abc import Mapping

import polars as pl

from formbook.matches.reading.decisions import Decisions
from formbook.matches.results import BRACKET, PLAYED, teams_in

_PLACEHOLDER = re.compile(
    r"[1-4][A-L](/?[A-L])*|[A-L][1-4]|(W|L|RU) ?\d{1,3}|N\.? ?N\.?|Sieger [EHV]F ?\d?"
    r"|(?i:tb[acd]|to be (announced|confirmed|decided|determined)"
    r"|(winner|loser|runners?.up|[123](st|nd|rd)|third)s? .*\b(group|match|game|play|[qs]f|\d).*"
    r"|(group|match|game|.*path|.*play.?off|.*final) .*(winner|loser|runners?.up|place)s?)"
)


def split_bracket(rows: pl.DataFrame, decisions: Decisions) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The matches between teams, and those with a side such as `1A`, `W73` or `TBD`."""
    names = set()
    if rows["home_score"].has_nulls():
        unplayed = teams_in(rows.select("home", "away", "home_score").filter(~PLAYED))
        names = set(filter(_PLACEHOLDER.fullmatch, unplayed))
    if not names:
        return rows, rows.clear()
    names -= teams_in(rows.filter(PLAYED))  # a school's class 1A is a team
    is_open = rows["home"].is_in(list(names)) | rows["away"].is_in(list(names))
    bracket = rows.filter(is_open)
    decisions.report(bracket, "with a side that is not yet known: kept as a bracket", aloud=False)
    return rows.filter(~is_open), bracket


def name_bracket(
    bracket: pl.DataFrame, rows: pl.DataFrame, spellings: Mapping[str, str]
) -> pl.DataFrame:
    """The bracket, with the names that its leagues, seasons and teams came to have in `rows`."""
    if bracket.is_empty():
        return BRACKET.to_frame()
    bracket = pl.concat([BRACKET.to_frame(), bracket], how="diagonal").sort("date", "row")
    bracket = bracket.with_columns(pl.col("league", "home", "away").replace(dict(spellings)))
    of_sheet = rows.group_by("sheet").agg(usual=pl.col("league").last())
    known = pl.when(pl.col("league").is_in(rows["league"].unique().to_list())).then("league")
    bracket = bracket.join(of_sheet, "sheet", "left", maintain_order="left")
    bracket = bracket.with_columns(league=pl.coalesce(known, "usual", "league"))
    seasons = rows.select("date", "league", current="season")
    bracket = bracket.join_asof(seasons, on="date", by="league", check_sortedness=False)
    bracket = bracket.with_columns(pl.col("season").fill_null(pl.col("current")))
    return bracket.select(BRACKET.names())
