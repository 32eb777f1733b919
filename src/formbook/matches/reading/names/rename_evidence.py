"""What a league's schedule and tables say of two names that may be one club's."""

from collections import Counter, defaultdict
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from formbook.matches.leagues.naming import decode, heading
from formbook.matches.leagues.standings import appearances, standings
from formbook.matches.reading.names.spells import Club
from formbook.matches.reading.names.suggestions import resembles
from formbook.matches.reading.schedule.seasons import add_seasons
from formbook.matches.results import DAY


class Stay(NamedTuple):
    """A club in one league."""

    club: int
    name: str
    first: int
    last: int
    played: int


class History:
    """One league's seasons, with its clubs as numbers."""

    def __init__(
        self, rows: pl.DataFrame, league: str, clubs: list[Club], stays: list[Stay]
    ) -> None:
        numbers = {it.spelling: str(stay.club) for stay in stays for it in clubs[stay.club]}
        own = rows.filter(league=league).with_columns(pl.col("home", "away").replace(numbers))
        own = own.sort("date", "home_score", nulls_last=True)
        own = own.unique(["date", "home", "away"], keep="first", maintain_order=True)
        self._league = league
        self._matches = add_seasons(own).filter(~pl.col("playoff"))
        self._games: dict[str, dict[int, list[tuple[int, int]]]] = defaultdict(dict)
        sides = pl.col("home", "away").cast(pl.Int64)
        for season, day, home, away in self._matches.select("season", DAY, sides).iter_rows():
            self._games[season].setdefault(home, []).append((day, away))
            self._games[season].setdefault(away, []).append((day, home))

    def judge(self, old: Stay, new: Stay) -> tuple[bool, str] | None:
        """Whether they are surely one club, and why; None if nothing says that they are."""
        both = [it for it, games in self._games.items() if {old.club, new.club} <= games.keys()]
        if both:
            if not new.played and len(self._games[both[0]][new.club]) < 3:
                return None  # a slip in a fixture is for the user to correct
            is_close = resembles(old.name, new.name) == "closely"
            is_slip = is_close and len(old.name.split()) == len(new.name.split())
            fits = all(self._fills_holes(it, old.club, new.club, is_slip) for it in both)
            fits = fits and (is_close or self._is_level(both[0], old.club, new.club))
            season = f"{heading(self._league)} {both[0]}"
            why = f"in {season} each plays just the matches that the other misses"
            return (is_close, why) if fits else None
        for before, after in pairwise(self._games):
            if old.club in self._games[before] and new.club in self._games[after]:
                return self._takes_over(before, after, old, new)
        return None

    def _fills_holes(self, season: str, one: int, other: int, is_slip: bool) -> bool:
        games = self._games[season]
        days, opponents = zip(*games[one], *games[other], strict=True)
        rest = sorted(len(own) for team, own in games.items() if team not in (one, other))
        if len(set(days)) < len(days) or {one, other} & set(opponents) or len(rest) < 3:
            return False
        # Only where all play about equally often does a missing match mean anything.
        usual = rest[len(rest) * 3 // 4]
        regulars = [count for count in rest if 2 * count > usual]
        is_even = regulars[len(regulars) // 4] >= 0.8 * usual - 1 and 3 * len(regulars) > len(rest)
        is_level = is_slip and rest[0] >= max(rest[-1] - 1, 2)
        # A guest gives its opponent one match more than the rest, so that leaves no hole.
        most = rest[-1] if is_slip else rest[-2]
        has_holes = max(len(games[one]), len(games[other])) < most and len(days) <= rest[-1]
        return has_holes and is_even and (is_level or self._is_round_robin)

    def _is_level(self, season: str, one: int, other: int) -> bool:
        """Whether, with the two as one, all have played a good many matches, and as many."""
        counts = {team: len(own) for team, own in self._games[season].items()}
        counts[one] += counts.pop(other)
        return min(counts.values()) >= max(max(counts.values()) - 1, 8)

    @cached_property
    def _is_round_robin(self) -> bool:
        """Whether in some season most teams met at least half of the others."""
        for games in self._games.values():
            met = sorted(len({opponent for _, opponent in own}) for own in games.values())
            usual = met[len(met) * 3 // 4]
            if usual >= 3 and 2 * usual >= sum(2 * count > usual for count in met):
                return True
        return False

    def _takes_over(self, before: str, after: str, old: Stay, new: Stay) -> tuple[bool, str] | None:
        """A club that leaves from the table's last sixth, or one place above it, was relegated.

        From as many places at the top it may have been promoted. Any other place is safe.
        """
        table, coming = self._tables[before], self._games[after]
        place, edge = table.index(old.club), len(table) // 6 + 1
        counts = Counter(len(own) for own in self._games[before].values())
        is_league = counts.most_common(1)[0][0] >= len(table) - 1
        if not is_league or place >= len(table) - edge:
            return None
        is_safe = place >= edge or self._has_no_promotion(old.club)
        is_whole = len(coming) >= len(table) or min(map(len, coming.values())) > 1
        is_close = resembles(old.name, new.name) == "closely"
        # Play-offs can promote a club from the middle of the table.
        if not is_close and not (is_whole and self._has_no_promotion(old.club)):
            return None
        why = (
            f"{old.name} leaves {heading(self._league)} from place {place + 1} of {len(table)} "
            f"in {before}, just when {new.name} appears"
        )
        return is_safe and is_whole and is_close, why

    def _has_no_promotion(self, apart_from: int) -> bool:
        if code := decode(self._league):
            return code.tier == 0
        seasons = [it for it in pairwise(self._games) if self._tables[it[0]][0] != apart_from]
        stayed = [self._tables[before][0] in self._games[after] for before, after in seasons]
        return bool(stayed) and all(stayed)

    @cached_property
    def _tables(self) -> dict[str, list[int]]:
        tables = standings(appearances(self._matches)).group_by("season")
        return dict(tables.agg(pl.col("team").cast(pl.Int64)).collect().rows())
