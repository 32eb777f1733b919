"""One name for each national team, which publishers spell differently and history renames."""

import polars as pl

from formbook.matches.leagues.naming import is_cup
from formbook.matches.names import facts, fold
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.names.aliases import renamed
from formbook.matches.results import DAY, PLAYED, SIDES, by_team, teams_in


def name_nations(
    rows: pl.DataFrame, pinned: set[str], decisions: Decisions
) -> tuple[pl.DataFrame, dict[str, str]]:
    """Gives the spellings that were replaced, too."""
    cups = list(filter(is_cup, rows["league"].unique()))
    if not cups:
        return rows, {}
    present = {fold(team): team for team in sorted(teams_in(rows) - pinned)}
    names: dict[str, str] = {}
    for group in facts("teams")["nations"]:
        found = [present[name] for name in map(fold, group) if name in present]
        if len(found) > 1 and not _meet(rows, found):
            names |= dict.fromkeys(found[1:], found[0])
            decisions.record(f"One team: {found[0]} is also {', '.join(found[1:])}.")
    rows = renamed(rows, names, *SIDES)
    for sheet, old, new in _same_opponents(rows.filter(PLAYED, pl.col("league").is_in(cups))):
        if old not in pinned and fold(old) != fold(new):
            decisions.record(f"{old} in {decisions.origins[sheet].name} is {new} in the rest.")
            rows = rows.with_columns(
                pl.when(sheet=sheet).then(pl.col(side).replace(old, new)).otherwise(side)
                for side in SIDES
            )
    return rows, names


def _meet(rows: pl.DataFrame, teams: list[str]) -> bool:
    return bool((rows["home"].is_in(teams) & rows["away"].is_in(teams)).any())


def _same_opponents(rows: pl.DataFrame) -> list[tuple[int, str, str]]:
    """A sheet's names for teams that a longer sheet of the same cup calls otherwise.

    The Yugoslavia of 1998 is Serbia where Serbia plays all its opponents on the same days.
    """
    if rows["sheet"].n_unique() < 2:
        return []
    rows = rows.select("sheet", "league", "home", "away", day=DAY, size=pl.len().over("sheet"))
    sides = by_team(rows).drop("home", "away").collect()
    own = ["sheet", "league", "team"]
    nearby = pl.concat(sides.with_columns(pl.col("day") + shift) for shift in (-1, 0, 1))
    pairs = (
        sides.with_columns(matches=pl.len().over(own))
        .join(nearby, ["league", "opponent", "day"], suffix="_other")
        .filter(pl.col("size") < pl.col("size_other"))
        .filter((pl.col("team") != pl.col("team_other")).all().over(own))
        .group_by(*own, "team_other")
        .agg(pl.col("matches").first(), alike=pl.col("day").n_unique())
        .filter(2 * pl.col("alike") > pl.col("matches"))
        .filter(pl.len().over(own) == 1)
        .join(sides.select("sheet", team_other="team"), ["sheet", "team_other"], "anti")
    )
    return sorted(pairs.select("sheet", "team", "team_other").unique().rows())
