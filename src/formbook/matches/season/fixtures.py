"""Which season a league is in, and the matches that it has left."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations

import polars as pl

from formbook.matches.membership import USUAL_RELEGATIONS, appearances
from formbook.matches.results import PLAYED, Results
from formbook.matches.season.rules import Rulebook, Rules
from formbook.messages import InputError

_LARGEST_ROUND_ROBIN = 24  # teams; a larger league has conferences
_LARGE = 16  # teams; a smaller league sends fewer down
_CUT_SHORT = 0.7  # the least share of a round robin that shows one, as in the seasons of 2020
_SHORTEST_ROUND = 3  # days


class NoTable(InputError):
    """The results do not say what this league's season is."""


@dataclass(frozen=True)
class Season:
    league: str
    name: str
    teams: list[str]
    rules: Rules
    relegated: int
    played: pl.DataFrame
    playoffs: pl.DataFrame  # those played
    remaining: pl.DataFrame  # by date, and all after the last result
    added: int  # of the remaining matches, those that no row lists


def current_season(results: Results, league: str, rulebook: Rulebook, goal_like: bool) -> Season:
    """The season of the league's next match or, with none listed, of its last."""
    rows = results.matches.filter(league=league)
    latest = rows.filter(PLAYED)["date"].max() or date.min
    coming = rows.filter(~PLAYED, ~pl.col("postponed"), pl.col("date") >= latest)
    name = (
        coming["season"][0] if len(coming) else rows.filter(pl.col("date") <= latest)["season"][-1]
    )
    regular = rows.filter(~pl.col("playoff"))
    own = regular.filter(season=name)
    start = own["date"][0]
    earlier = regular.filter(pl.col("date") < start)
    last = regular.filter(season=earlier["season"][-1]) if len(earlier) else earlier

    rules = rulebook.of(league, start.year, goal_like)
    teams = sorted(_games(own))
    meetings = rules.meetings or _meetings(own, last, goal_like, f"{league} {name}")
    missing = [] if meetings == "listed" else _missing(own, teams, meetings, f"{league} {name}")

    unplayed = own.filter(~PLAYED)
    overdue = unplayed.filter(pl.col("date") < latest)
    undated = [*overdue.select("home", "away").iter_rows(), *missing]
    dated = pl.DataFrame(
        undated, {"home": pl.String, "away": pl.String}, orient="row"
    ).with_columns(
        date=pl.Series(_dates(own, last, len(undated), len(teams)), dtype=pl.Date),
        league=pl.lit(league),
        season=pl.lit(name),
        neutral=pl.Series([*overdue["neutral"], *[False] * len(missing)], dtype=pl.Boolean),
        playoff=False,
        postponed=False,
    )
    remaining = pl.concat([unplayed.filter(pl.col("date") >= latest), dated], how="diagonal")
    relegated = _relegated(teams, last, goal_like) if rules.relegated is None else rules.relegated
    return Season(
        league=league,
        name=name,
        teams=teams,
        rules=rules,
        relegated=relegated,
        played=own.filter(PLAYED),
        playoffs=rows.filter(PLAYED, "playoff", season=name),
        remaining=remaining.sort("date", "home", "away"),
        added=len(missing),
    )


def _games(matches: pl.DataFrame) -> Counter[str]:
    return Counter([*matches["home"], *matches["away"]])


def _pairings(matches: pl.DataFrame) -> Counter[frozenset[str]]:
    return Counter(map(frozenset, matches.select("home", "away").iter_rows()))


def _meetings(own: pl.DataFrame, last: pl.DataFrame, goal_like: bool, title: str) -> int | str:
    """2 where this season and the last look like a double round robin; "listed" for a full list."""
    games, last_games = _games(own), _games(last)
    fewest, most = min(games.values()), max(games.values())
    if len(games) < len(last_games) and fewest < 2:
        raise NoTable(
            f"{title} shows only {len(games)} teams so far, and last season had {len(last_games)}. "
            "Give the first two rounds with --fixtures FILE."
        )
    at_most_twice = max(_pairings(own).values()) <= 2
    if last_games:
        met, pairs = _pairings(last).values(), len(last_games) * (len(last_games) - 1) / 2
        twice, more = sum(n == 2 for n in met) / pairs, sum(n > 2 for n in met) / pairs
        round_robin = more < 0.05 and len(met) > 0.95 * pairs and twice > 2 * _CUT_SHORT - 1
        usual = sorted(last_games.values())[len(last_games) // 2]
        whole = most >= usual or (len(games) != len(last_games) and most >= 2 * (len(games) - 1))
    else:
        round_robin = goal_like and len(games) <= _LARGEST_ROUND_ROBIN and not own["neutral"].all()
        whole = own["home_score"].null_count() > len(games)  # more than a round or two is listed
    if at_most_twice and round_robin:
        return 2
    if whole and most - fewest <= 1:
        return "listed"
    raise NoTable(
        f"{title} does not look like a double round robin, so its remaining matches are unknown. "
        "List them all with --fixtures FILE. If they are all there, add --meetings listed; "
        "if each pair meets N times, add --meetings N."
    )


def _missing(
    own: pl.DataFrame, teams: list[str], meetings: int, title: str
) -> list[tuple[str, str]]:
    """The (home, away) that complete the round robin, in an order that spreads each team's."""
    hosted = Counter(own.select("home", "away").iter_rows())
    found = []
    for (i, one), (j, other) in combinations(enumerate(teams), 2):
        met = hosted[one, other] + hosted[other, one]
        if met > meetings:
            raise NoTable(
                f"{title}: {one} and {other} meet {met} times, not {meetings}. Correct --meetings."
            )
        for cycle in range(met, meetings):
            pair = min((one, other), (other, one), key=lambda pair: hosted[pair])
            hosted[pair] += 1
            found.append((cycle, (i + j) % len(teams), pair))
    return [pair for *_, pair in sorted(found)]


def _dates(own: pl.DataFrame, last: pl.DataFrame, count: int, teams: int) -> list[date]:
    """Evenly from the last result to the day that the season would end, going by the last one."""
    start, rounds = own["date"][0], 2 * count / teams
    first = max([start, *own.filter(PLAYED)["date"].tail(1)]) + timedelta(days=1)
    end = max(own["date"][-1], start + (last["date"][-1] - last["date"][0]) if len(last) else start)
    days = max((end - first).days, (_SHORTEST_ROUND if len(last) else 7) * rounds)
    return [first + timedelta(days=int(days * (i + 1) / count)) for i in range(count)]


def _relegated(teams: list[str], last: pl.DataFrame, goal_like: bool) -> int:
    """As many as left from the bottom half of last season's table."""
    if last.is_empty():
        return goal_like * (USUAL_RELEGATIONS if len(teams) >= _LARGE else 1)
    form = (pl.col("scored") - pl.col("conceded")).sign().sum()
    worst_first = appearances(last).group_by("team").agg(form=form).sort("form", "team").collect()
    return len(set(worst_first["team"][: len(worst_first) // 2]) - set(teams))
