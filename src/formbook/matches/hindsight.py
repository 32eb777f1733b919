"""Rows that could not have been listed on a past day, as their pairings come from later results.

Those are the rounds of a knock-out, the matches after a split, and a season whose teams were not
yet settled. Only dates and pairings are read, so this works for competitions with no format.
"""

from collections import Counter, defaultdict
from datetime import date, timedelta
from functools import lru_cache
from itertools import compress
from math import comb
from typing import Any

import polars as pl

_IN_A_DIVISION = 16  # matches of one team in one season
_UNFORESEEABLE = timedelta(days=365)  # before a season starts, its teams are not known
# The play-offs for promotion, which many files leave out, end within six weeks of a league's last
# match. In Europe they end by July, unless the league itself ran late.
_PLAY_OFFS, _LATE_PLAY_OFFS, _JULY = timedelta(weeks=6), timedelta(weeks=3), 7
_EVE = timedelta(weeks=1)  # before a season starts, by when its teams are known in any case
_SPLIT = 0.4  # the share of teams that go on to meet three or more others
_STRAYS = 0.02  # the share of a first stage's matches that can be put off into the next

Pair = tuple[str, str]


def foreseeable(matches: pl.DataFrame, day: date) -> pl.Series:
    """For each row, whether it was played or could be listed on the morning of `day`."""
    known = (matches["date"] < day).to_numpy(writable=True)
    rows = matches.select("date", "league", "season", "home", "away", "playoff").with_row_index()
    going_on = rows.filter(pl.col("date").max().over("league", "season") >= day)
    seasons = going_on.partition_by("league", "season", maintain_order=True)
    under_way = {it["league"][0] for it in seasons if it["date"][0] < day}
    horizon = max([day, *matches["date"].head(1)]) + _UNFORESEEABLE
    settling = _settling(going_on, day) if any(it["date"][0] >= day for it in seasons) else {}
    for season in seasons:
        league, start = season["league"][0], season["date"][0]
        is_next = league not in under_way and start < horizon
        if start < day or (is_next and _is_settled(season, rows, settling, day)):
            known[season["index"].to_numpy()] |= _known_pairings(season, day)
        under_way.add(league)
    return pl.Series(known, dtype=pl.Boolean)


def _settling(rows: pl.DataFrame, day: date) -> dict[str, date]:
    """For each team with a qualification or a division still to play, when the first one ends."""
    is_qualifying = pl.col("league").str.contains("(?i)qualif")
    teams = (
        rows.with_columns(end=pl.col("date").max().over("league", "season"))
        .unpivot(["home", "away"], index=["league", "season", "date", "end"], value_name="team")
        .group_by("league", "season", "end", "team")
        .agg(pl.len(), pl.col("date").max())
        .filter(pl.col("date") >= day, is_qualifying | (pl.col("len") >= _IN_A_DIVISION))
    )
    return dict(teams.group_by("team").agg(pl.col("end").min()).rows())


def _is_settled(
    season: pl.DataFrame, rows: pl.DataFrame, settling: dict[str, date], day: date
) -> bool:
    """No team that is new to this league has yet to qualify, finish elsewhere or win a play-off."""
    start, league = season["date"][0], season["league"][0]
    last = rows.filter(pl.col("date") < start, league=league).filter(season=pl.col("season").last())
    new = {*season["home"], *season["away"]} - {*last["home"], *last["away"]}
    if any(settling.get(team, start) < start for team in new):
        return False
    return (
        not new or last.is_empty() or day >= min(_after_play_offs(last["date"][-1]), start - _EVE)
    )


def _after_play_offs(end: date) -> date:
    july = date(end.year + (end.month >= _JULY), _JULY, 1)
    return min(end + _PLAY_OFFS, max(july, end + _LATE_PLAY_OFFS))


def _known_pairings(season: pl.DataFrame, day: date) -> list[bool]:
    pairs = tuple(zip(season["home"].to_list(), season["away"].to_list(), strict=True))
    ahead = (season["date"] >= day).to_list()
    later = _later(pairs, tuple(season["playoff"].to_list()))
    if not any(later) or any(a and not it for a, it in zip(ahead, later, strict=True)):
        return [not it for it in later]
    rounds = _rounds(list(compress(pairs, later)), len({team for pair in pairs for team in pair}))
    current = min(compress(rounds, compress(ahead, later)), default=0)
    own = iter(rounds)
    return [not it or next(own) <= current for it in later]


@lru_cache(maxsize=64)  # a history asks again for each of its days
def _later(pairs: tuple[Pair, ...], playoff: tuple[bool, ...]) -> list[bool]:
    """Which rows follow the first stage: in which all teams, or all pairs, play as often."""
    regular = [pair for pair, it in zip(pairs, playoff, strict=True) if not it]
    games = Counter(team for pair in regular for team in pair)
    met = Counter(map(frozenset, regular))
    if not regular or (len(met) < len(games) + 1 and max(games.values()) > 1 + min(games.values())):
        return [True] * len(pairs)  # a knock-out from the start
    seen: Counter[Any] = Counter()
    beyond = []
    if len(met) == comb(len(games), 2):
        least = min(met.values())
        for key in map(frozenset, regular):
            seen[key] += 1
            beyond.append(seen[key] > least)
        is_stage = _is_split(list(compress(regular, beyond)), len(games))
    else:
        least, is_stage = min(games.values()), max(games.values()) > 1 + min(games.values())
        for home, away in regular:
            seen.update((home, away))
            beyond.append(seen[home] > least)
            is_stage &= beyond[-1] == (seen[away] > least)
        is_stage &= sum(count == least for count in games.values()) >= len(games) / 5
    if is_stage and any(beyond):
        is_stage = beyond[beyond.index(True) :].count(False) <= _STRAYS * len(regular)
    own = iter(beyond)
    return [it or (next(own) and is_stage) for it in playoff]


def _is_split(pairs: list[Pair], teams: int) -> bool:
    """Whether these are round robins among parts of a league, and not one more that breaks off."""
    circles = {team: {team, *own} for team, own in _opponents(pairs).items()}
    within = sum(circles[a] == circles[b] and 3 < len(circles[a]) < teams for a, b in pairs)
    return within > len(pairs) / 2


def _opponents(pairs: list[Pair]) -> dict[str, set[str]]:
    found = defaultdict(set)
    for home, away in pairs:
        found[home].add(away)
        found[away].add(home)
    return found


def _rounds(pairs: list[Pair], teams: int) -> list[int]:
    """A tie is one round later than the last of either team. A split's matches are one round."""
    opponents = _opponents(pairs)
    games = Counter(team for pair in pairs for team in pair)
    # In a knock-out half of the teams meet only one other.
    in_split = sorted(games[team] for team, own in opponents.items() if len(own) >= 3)
    is_split = len(in_split) >= max(_SPLIT * teams, 0.7 * len(opponents))
    split_games = in_split[3 * len(in_split) // 4] if is_split else 0
    seen: Counter[str] = Counter()
    last: dict[str, tuple[str, int]] = {}
    found = []
    for home, away in pairs:
        seen.update((home, away))
        (met, one), (back, other) = last.get(home, ("", 0)), last.get(away, ("", 0))
        if max(seen[home], seen[away]) <= split_games:
            found.append(1)
        else:
            found.append(one if (met, back) == (away, home) else 1 + max(one, other))
        last[home], last[away] = (away, found[-1]), (home, found[-1])
    return found
