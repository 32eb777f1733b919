"""The first table's groups or divisions, and which rows are its matches."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

import polars as pl

from formbook.matches.competition.fixtures import NoTable, matches_by_team, pairs_in
from formbook.matches.competition.rules import Rules
from formbook.matches.names import fold, stem
from formbook.messages import some

T = TypeVar("T")
GROUP_WORD = r"(?i)^group\s+"  # before a group's name in the data
_FEW = 0.1  # the share of a season's rows that play-offs can be


def in_first_table(rows: pl.DataFrame, teams: int, rules: Rules) -> pl.Series:
    """Of one season's rows, in date order. The rest are of later stages, known or not."""
    found = (~rows["playoff"]).to_list()
    if rules.groups and isinstance(rules.meetings, int):
        most, by_pair = rules.meetings * (-(-teams // len(rules.groups)) - 1), False
    elif isinstance(rules.meetings, int):
        most, by_pair = rules.meetings, True
    elif rules.matches:
        most, by_pair = rules.matches, False
    else:
        return pl.Series(found, dtype=pl.Boolean)
    pairs, seen = pairs_in(rows), Counter[object]()
    counts = Counter(map(frozenset, pairs)) if by_pair else matches_by_team(rows)
    if max(counts.values(), default=0) <= most:
        return ~rows["playoff"]
    for i, pair in enumerate(pairs):
        keys = [frozenset(pair)] if by_pair else pair
        found[i] = found[i] and all(seen[key] < most for key in keys)
        for key in keys if found[i] else ():
            seen[key] += 1
    beyond = ~pl.Series(found, dtype=pl.Boolean) & ~rows["playoff"]
    if by_pair and beyond.any() and not rules.stages:
        # With no stage to explain them, only a few matches after the table's last are play-offs.
        is_after = rows["date"].filter(beyond)[0] > rows["date"].filter(found)[-1]
        if not is_after or beyond.sum() > _FEW * len(rows):
            return ~rows["playoff"]
    return pl.Series(found, dtype=pl.Boolean)


def find_groups(
    rows: pl.DataFrame, teams: list[str], rules: Rules, title: str
) -> dict[str, list[str]]:
    """For one season's rows: from the rules, the data's `group` column, and who meets whom."""
    stated = rules.divisions or rules.groups
    group_of = {team: name for name, own in stated.items() for team in teams_named(own, teams)}
    if rules.groups:
        own = rows.filter(in_first_table(rows, len(teams), rules))
        labelled = {
            team: re.sub(GROUP_WORD, "", label)
            for home, away, label in own.select("home", "away", "group").drop_nulls().iter_rows()
            for team in (home, away)
        }
        if labelled and set(labelled.values()) <= stated.keys():
            group_of |= labelled
        for linked in components(pairs_in(own)):
            if len(names := {group_of[team] for team in linked if team in group_of}) > 1:
                raise NoTable(
                    f"{title}: teams of the groups {some(sorted(names))} meet one another. "
                    "Correct the rows or the groups, or use `divisions`."
                )
            group_of |= dict.fromkeys(linked, names.pop()) if names else {}
    if stated and (lost := [team for team in teams if team not in group_of]):
        raise NoTable(
            f"{title}: the {'group' if rules.groups else 'division'} of {some(lost)} is not known. "
            "Add their fixtures with a column `group`, or name them in a file for --rules."
        )
    found = {name: [team for team in teams if group_of[team] == name] for name in stated}
    if empty := [name for name, members in found.items() if not members]:
        raise NoTable(f"{title}: no team of the data is in {some(empty)}.")
    for name, named in rules.groups.items():
        if len(found[name]) < len(named):
            absent = [team for team in named if not teams_named([team], found[name])]
            raise NoTable(
                f"{title}: group {name} has no match of {some(absent)}. "
                "List a fixture for each of its teams, or correct the names in the rules."
            )
    return found


def teams_named(names: Iterable[str], teams: list[str]) -> list[str]:
    """The teams that a format means. It may give a team's spellings as `BUF/Bills`."""
    spellings = [(name, *name.split("/")) for name in names]
    found = []
    for own in ({fold(spelling) for spelling in it} for it in spellings):
        exact = [team for team in teams if fold(team) in own or stem(team) in own]
        nicknamed = [team for team in teams if fold(team).rpartition(" ")[2] in own]
        found += exact or (nicknamed if len(nicknamed) == 1 and len(own) > 1 else [])
    return found


def components(pairs: Iterable[tuple[T, T]]) -> list[set[T]]:
    """The sets of teams that matches link."""
    neighbours: Mapping[T, set[T]] = defaultdict(set)
    for one, other in pairs:
        neighbours[one].add(other)
        neighbours[other].add(one)
    found: list[set[T]] = []
    seen: set[T] = set()
    for team in neighbours:
        if team not in seen:
            linked, new = set(), {team}
            while new:
                linked |= new
                new = {other for it in new for other in neighbours[it]} - linked
            found.append(linked)
            seen |= linked
    return found
