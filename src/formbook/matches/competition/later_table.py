"""A stage that is a table after the first: a split, a second group stage, or a ranking."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from math import comb
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.competition.first_table import Table
from formbook.matches.competition.fixtures import NoTable, Pair, pairs_in, top_up
from formbook.matches.competition.games import POINTS, TOTALS, Games, Teams
from formbook.matches.competition.groups import components, teams_named
from formbook.matches.competition.pairs import Pairs, Venue
from formbook.matches.competition.places import NAMED, TABLE, Places
from formbook.matches.competition.play import AWAY, OVERTIME
from formbook.matches.competition.rules import Stage
from formbook.matches.competition.runs import Coming, Runs
from formbook.matches.competition.season import Season
from formbook.matches.competition.table import ordered
from formbook.matches.competition.tiebreaks import steps
from formbook.matches.results import PLAYED
from formbook.messages import InputError

_MOST_MISPLACED = 1  # teams of a later table, beyond which the format is not this season's


def carried(points: Any, carry: str) -> Any:
    """What a later table starts from."""
    if carry.startswith("half"):
        return (points + (carry == "half_up")) // 2
    return points if carry == "all" else 0 * points


class LaterTable(Table):
    """A split, a second group stage or, with no matches, a ranking across groups."""

    def __init__(self, season: Season, stage: Stage, places: Places, pairs: Pairs) -> None:
        super().__init__(season)
        self.stage, rules = stage, season.rules
        default = [f"W {places.last_round}"] if places.last_round else []
        self.slots = [slot for place in stage.teams or default for slot in places.read(place)]
        size, self._meetings = len(self.slots), stage.meetings or 0
        if size < 2 or len(set(self.slots)) < size or any(slot.among for slot in self.slots):
            raise InputError("its `teams` must be two or more different places")
        places.sizes[stage.name], places.able[stage.name] = size, places.teams_for(self.slots)
        self._first_seed = len(season.teams) * len(places.sizes)
        across = rules.across if not self._meetings else None
        self.tiebreaks = stage.tiebreaks or across or rules.tiebreaks
        self._steps = steps(self.tiebreaks)
        self.depth: int | None = None  # of the places that later stages read, if no more matter
        self.is_split = bool(self._meetings) and {slot.source for slot in self.slots} == {TABLE}
        self.places = sorted(slot.place for slot in self.slots)  # that a split takes in the table
        hosts = teams_named(rules.hosts if stage.hosts is None else stage.hosts, season.teams)
        everyone = permutations(range(len(season.teams)), 2)
        neutral = stage.ground == "neutral" or (rules.neutral and not stage.ground)
        self._venue = None
        if self._meetings:
            self._venue = pairs.venue(everyone, False, hosts if neutral else None)
        self.sure: set[frozenset[str]] = set()  # the pairs that it is known to have
        self.members: list[int] = []  # once the rows say who they are
        sides = top_up([], list(range(size)), self._meetings, "")
        self._set_matches(sides, size, season.played.clear())

    def follow(
        self, rows: pl.DataFrame, probe: Runs, is_due: bool, coming: Sequence[Coming]
    ) -> pl.DataFrame:
        """Take this stage's matches from the later `rows`, and return the others."""
        teams, size = self._season.teams, len(self.slots)
        is_early = self._is_early(rows)
        by_table = probe.has(probe.entered[self.stage.name]).mean(axis=1)
        members = self._members(rows.filter(is_early), by_table)
        names = [teams[team] for team in members]
        is_own = is_early & rows["home"].is_in(names) & rows["away"].is_in(names)
        own = rows.filter(is_own)
        played, listed = own.filter(PLAYED), own.filter(~PLAYED)
        is_shown = len(played) or (is_due and len(listed))
        if self._venue and (is_shown or (by_table[members] == 1).all()):
            self._venue = self._venue.with_listed(listed["row"].reverse())  # the earliest counts
        if not is_shown:
            return rows.filter(~is_own)
        if np.count_nonzero(by_table[members] == 0) > _MOST_MISPLACED:
            raise NoTable(
                f"{self._season}: its later matches do not fit the stage {self.stage.name!r}. "
                "Check their dates, or give the season's format with --rules."
            )
        left = pairs_in(listed) + self._unlisted(own, names)
        sides = [(names.index(home), names.index(away)) for home, away in pairs_in(played) + left]
        self._set_matches(sides, size, played)
        self._watch(left, coming)
        self.members = members
        if not len(self._season.remaining) and by_table[members].all():
            self.sure = set(map(frozenset, pairs_in(own)))
        return rows.filter(~is_own)

    def _is_early(self, rows: pl.DataFrame) -> pl.Series:
        """Which rows come before either team has had all its matches of this stage."""
        most, seen, early = self._meetings * (len(self.slots) - 1), Counter[str](), []
        for pair in pairs_in(rows):
            early.append(all(seen[team] < most for team in pair))
            seen.update(pair)
        return pl.Series(early, dtype=pl.Boolean)

    def _members(self, rows: pl.DataFrame, by_table: NDArray[np.float64]) -> list[int]:
        """Who meets whom overrules the table, which knows of no deduction or drawing of lots."""
        votes = by_table.copy()
        for linked in components(pairs_in(rows)):
            indices = [self._index[team] for team in linked]
            votes[indices] = 0.5 + 2 * np.sign(by_table[indices].mean() - 0.5)
        return sorted(np.argsort(-votes, kind="stable")[: len(self.slots)].tolist())

    def _unlisted(self, own: pl.DataFrame, names: list[str]) -> list[Pair]:
        """Each is hosted by the team that has hosted the other less, in the first table too."""
        before = [it for it in pairs_in(self._season.played) if {*it} <= {*names}]
        earlier = self._season.rules.meetings
        if not isinstance(earlier, int) or len(before) != earlier * comb(len(names), 2):
            before, earlier = [], 0
        return top_up(before + pairs_in(own), names, earlier + self._meetings, str(self._season))

    def play(self, runs: Runs) -> None:
        teams = runs.entered[self.stage.name] = self._seated(runs)
        games, carry, unrounded = runs.games, self.stage.carry, None
        totals, cells = runs.totals.reshape(TOTALS, -1), runs.cells(teams)
        if carry == "none":
            totals[:, cells] = 0
        elif carry != "all":
            whole, unrounded = totals[POINTS, cells], np.zeros(runs.lots.shape, np.float32)
            totals[POINTS, cells] = halved = carried(whole, carry)
            unrounded.put(cells, whole / 2 - halved)
        if self._venue:
            own = self._games(runs, teams, self._venue)
            totals[:, cells] += self._totals(own.scores)
            runs.games = runs.games.then(own)
            games = own if carry == "none" else runs.games
        standing, singly = self.standing(runs, unrounded), self._season.rules.one_at_a_time
        order = ordered(teams, standing, games, self._steps, singly, self.depth)
        runs.placed[self.stage.name] = order
        runs.places(order, runs.seed, self._first_seed)
        if self.is_split:
            runs.placed[TABLE][self.places] = order

    def _games(self, runs: Runs, teams: Teams, venue: Venue) -> Games:
        first, second = teams[self._ahead.T]
        scores = self._scores(runs, venue.rows[first, second])
        if (swap := venue.reversed[first, second][:, None]).any():
            ahead = scores[len(self._known) :]
            ahead[:, :OVERTIME] = np.where(swap, ahead[:, AWAY::-1], ahead[:, :OVERTIME])
        return Games.of(self._schedule, scores, teams, runs.size)

    def _seated(self, runs: Runs) -> Teams:
        teams = runs.teams_in(self.slots)
        if not self.members:
            return teams
        runs.agreement += np.isin(teams, self.members).sum(axis=0)
        if self.is_split:  # make room for the real members, with the others in their order
            table, own = runs.placed[TABLE], self.places
            rest = sorted(set(range(runs.size)) - set(own))
            members_first = np.argsort(~np.isin(table, self.members), axis=0, kind="stable")
            table[own + rest] = np.take_along_axis(table, members_first, axis=0)
        return runs.placed[NAMED][self.members]
