"""One league under two names in one season: a slip of the hand, or a sponsor's name added."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta

import polars as pl

from formbook.matches.leagues.naming import category, heading, is_cup
from formbook.matches.names import fold
from formbook.matches.reading.cells.stages import PLAYOFF
from formbook.matches.reading.decisions import Decisions
from formbook.matches.reading.names.aliases import renamed
from formbook.matches.reading.names.suggestions import is_within
from formbook.matches.reading.schedule.seasons import add_seasons
from formbook.matches.results import by_team, teams_in

_PAUSE = timedelta(days=75)  # the longest between two rounds, as over a winter


def join_renamed_leagues(
    rows: pl.DataFrame, pinned: set[str], decisions: Decisions
) -> tuple[pl.DataFrame, dict[str, str]]:
    """Join a name to the league whose missing matches it holds. Gives the names replaced, too."""
    names: dict[str, str] = {}
    suspects = [pair for pair in _suspects(rows) if pinned.isdisjoint(pair)]
    if not suspects:
        return rows, names
    wanted = rows.filter(pl.col("league").is_in([name for pair in suspects for name in pair]))
    leagues = {key[0]: own for key, own in wanted.partition_by("league", as_dict=True).items()}
    for first, new in suspects:
        old = names.get(first, first)
        if new not in names and old != new and _goes_on_with(leagues[old], leagues[new]):
            what = f"of {new} taken as {heading(old)}, whose season lacks them"
            decisions.report(leagues[new], what)
            leagues[old] = pl.concat([leagues[old], leagues[new]])
            names = {name: old if to == new else to for name, to in names.items()} | {new: old}
    return renamed(rows, names, "league"), names


def _suspects(rows: pl.DataFrame) -> Iterator[tuple[str, str]]:
    """Pairs in which the second is short-lived beside the first, or begins as the first stops."""
    day, count = pl.col("date"), pl.col("count")
    spans = rows.group_by("league").agg(first=day.min(), last=day.max(), count=pl.len())
    side_by_side = pl.col("first").max() < pl.col("last").min()
    if len(spans) == 1 or spans.select(side_by_side & (4 * count.min() >= count.max())).item():
        return
    # The teams of a name's first day must all play in the league that it goes on with.
    sides = by_team(rows.select("league", "date", "home", "away"))
    openers = sides.filter(day == day.min().over("league")).unique(["league", "team"])
    pairs = (
        openers.select("league", "team", openers=pl.len().over("league"))
        .join(sides.select("team", old="league").unique(), "team")
        .group_by("old", "league")
        .agg(all=pl.len() == pl.col("openers").first())
        .filter("all", pl.col("old") != pl.col("league"))
        .join(spans.lazy(), "league")
        .join(spans.lazy(), left_on="old", right_on="league", suffix="_old")
        .sort("first", "league", "count_old", "old", descending=[False, False, True, False])
    )
    for it in pairs.collect().iter_rows(named=True):
        old, new = it["old"], it["league"]
        follows = timedelta() <= it["first"] - it["last_old"] <= _PAUSE
        within = it["first_old"] - _PAUSE <= it["first"] and it["last"] <= it["last_old"] + _PAUSE
        is_stray = within and 4 * it["count"] < it["count_old"] and _is_misspelt(new, old)
        if is_stray or (follows and _may_follow(old, new)):
            yield old, new


def _may_follow(old: str, new: str) -> bool:
    return is_cup(new) == is_cup(old) and category(new) == category(old) and not PLAYOFF.search(new)


def _is_misspelt(typed: str, meant: str) -> bool:
    """Whether a letter or two are wrong, or the name is cut short."""
    typed, meant = fold(typed), fold(meant)
    return is_within(typed, meant, 1 + (len(meant) > 8)) or meant.startswith(typed)


def _goes_on_with(earlier: pl.DataFrame, own: pl.DataFrame) -> bool:
    """Whether the first matches of `own` are ones that the season under way in `earlier` lacks."""
    both = pl.concat([earlier.with_columns(is_new=False), own.with_columns(is_new=True)])
    both = add_seasons(both.with_columns(league=pl.lit("")).sort("date"))
    season = both.filter(season=both.filter("is_new")["season"][0])
    old, new = season.filter(is_new=False), season.filter("is_new")
    teams = teams_in(old)
    if len(teams) < 4 or not teams_in(new) <= teams or new["playoff"].any():
        return False
    days = defaultdict(list)
    for day, *pair in season.select("date", "home", "away").iter_rows():
        for team in pair:
            days[team].append(day)
    if any(len(set(own)) < len(own) for own in days.values()):
        return False
    meetings = Counter(old.select("home", "away").iter_rows())
    together = meetings + Counter(new.select("home", "away").iter_rows())
    if max(together.values()) > max(meetings.values()):
        return False
    if _is_misspelt(own["league"][0], earlier["league"][0]) and len(new) < len(old) / 4:
        return True
    if len(teams_in(new)) < len(teams) - 1:
        return False
    words, more = sorted((_words(earlier), _words(own)), key=len)
    # Under another name altogether, it must finish a round robin that the first left half done:
    # the Clausura follows a whole Apertura.
    cycle = len(teams) * (len(teams) - 1) // 2
    return words < more or (len(old) % cycle > 0 and len(season) % cycle == 0)


def _words(rows: pl.DataFrame) -> set[str]:
    return set(re.findall(r"\w+", fold(rows["league"][0])))
