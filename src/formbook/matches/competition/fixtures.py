"""The matches that a season's first table has left: those listed, and those that must follow."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from itertools import combinations
from math import comb
from statistics import median
from typing import TypeVar

import polars as pl

from formbook.matches.competition.rules import Rules
from formbook.matches.results import PLAYED, teams_in
from formbook.messages import InputError

MOST_MATCHES = 500_000  # in one season
_LARGEST_ROUND_ROBIN = 24  # teams; a larger league has conferences
_CUT_SHORT = 0.4  # the share of pairs that had met twice in the seasons abandoned in 2020
_SHORTEST_ROUND = 3  # days
_ABANDONED = 2  # matches that a whole list can lack

Pair = tuple[str, str]
T = TypeVar("T", str, int)


class NoTable(InputError):
    """The results do not say what this league's season is."""


def matches_by_team(matches: pl.DataFrame) -> Counter[str]:
    return Counter(matches["home"].to_list() + matches["away"].to_list())


def pairs_in(matches: pl.DataFrame) -> list[Pair]:
    return list(zip(matches["home"].to_list(), matches["away"].to_list(), strict=True))


def pairings(matches: pl.DataFrame) -> Counter[frozenset[str]]:
    return Counter(map(frozenset, pairs_in(matches)))


def missing(
    own: pl.DataFrame,
    last: pl.DataFrame,
    groups: list[list[str]],
    rules: Rules,
    goal_like: bool,
    title: str,
) -> list[Pair]:
    """The (home, away) of each match that the season has and no row lists."""
    size, last_size = sum(map(len, groups)), len(teams_in(last))
    if rules.meetings == "listed":
        if (lacking := (rules.matches or 0) * size // 2 - len(own)) > _ABANDONED:
            raise NoTable(
                f"{title} lacks {lacking} of its {lacking + len(own)} matches, and they cannot be "
                "worked out. List them all with --fixtures FILE."
            )
        return []
    if (
        rules.teams is None
        and size < last_size
        and min(matches_by_team(own).values(), default=2) < 2
    ):
        raise NoTable(
            f"{title} shows only {size} teams so far, and last season had {last_size}. "
            "Give the first two rounds with --fixtures FILE."
        )
    if rules.meetings is not None or _is_double_round_robin(own, last, goal_like):
        meetings = 2 if rules.meetings is None else rules.meetings
        if (count := meetings * sum(comb(len(it), 2) for it in groups)) > MOST_MATCHES:
            raise NoTable(f"{title} has {count:,} matches, and the limit is {MOST_MATCHES:,}.")
        return [pair for teams in groups for pair in top_up(pairs_in(own), teams, meetings, title)]
    if _is_all_listed(own, last):
        return []
    raise NoTable(
        f"{title} does not look like a double round robin, so its remaining matches are unknown. "
        "List them all with --fixtures FILE. If they are all there, add --meetings listed; "
        "if each pair meets N times, add --meetings N."
    )


def _is_double_round_robin(own: pl.DataFrame, last: pl.DataFrame, goal_like: bool) -> bool:
    """Last season was one, give or take play-offs or an early end, and this one still can be."""
    if max(pairings(own).values()) > 2:
        return False
    if last.is_empty():
        return goal_like and len(teams_in(own)) <= _LARGEST_ROUND_ROBIN and not own["neutral"].all()
    met, pairs = pairings(last).values(), comb(len(teams_in(last)), 2)
    twice, more = sum(n == 2 for n in met), sum(n > 2 for n in met)
    return more < 0.05 * pairs and len(met) > 0.95 * pairs and twice > _CUT_SHORT * pairs


def _is_all_listed(own: pl.DataFrame, last: pl.DataFrame) -> bool:
    """Each team has last season's number of matches or, in a changed league, whole round robins."""
    counts, last_counts = matches_by_team(own), matches_by_team(last)
    if last_counts and min(counts.values()) >= median(last_counts.values()):
        return len(set(counts.values())) == 1
    met = list(pairings(own).values())
    whole = met == [met[0]] * comb(len(counts), 2) and met[0] % 2 == 0
    return whole and len(counts) != len(last_counts)


def top_up(
    listed: Iterable[tuple[T, T]], teams: list[T], meetings: int, title: str
) -> list[tuple[T, T]]:
    """The matches that complete a round robin, in an order that spreads each team's."""
    hosted = Counter(listed)
    found = []
    for (i, one), (j, other) in combinations(enumerate(teams), 2):
        here, there = hosted.get((one, other), 0), hosted.get((other, one), 0)
        if here + there > meetings:
            raise NoTable(
                f"{title}: {one} and {other} meet {here + there} times, not {meetings}. "
                "Remove the extra row, or say what the format is with --meetings."
            )
        for cycle in range(here + there, meetings):
            # Where the two have hosted each other equally, half of a team's matches are at home.
            at_home = here < there or (here == there and (i + j) % 2 == 1)
            here, there = here + at_home, there + (not at_home)
            found.append((cycle, (i + j) % len(teams), (one, other) if at_home else (other, one)))
    return [pair for *_, pair in sorted(found)]


def dates(own: pl.DataFrame, last: pl.DataFrame, count: int, teams: int) -> list[date]:
    """Evenly from the last result to the day that the season would end, going by the last one."""
    start, rounds = own["date"][0], 2 * count / teams
    first = max([start, *own.filter(PLAYED)["date"].tail(1)]) + timedelta(days=1)
    end = max(own["date"][-1], start + (last["date"][-1] - last["date"][0]) if len(last) else start)
    days = max((end - first).days, (_SHORTEST_ROUND if len(last) else 7) * rounds)
    return [first + timedelta(days=int(days * (i + 1) / count)) for i in range(count)]
