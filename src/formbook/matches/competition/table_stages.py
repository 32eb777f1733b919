"""Stages that are tables: the first, with its groups or divisions, and those that follow it."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.competition.fixtures import NoTable, pairs_in, top_up
from formbook.matches.competition.games import POINTS, TOTALS, Games, Schedule, Teams, Worth, add_up
from formbook.matches.competition.groups import components, teams_named
from formbook.matches.competition.pairs import Pairs, Venue
from formbook.matches.competition.places import NAMED, TABLE, Places
from formbook.matches.competition.play import AWAY, HOME, OVERTIME, UNPLAYED, Scorelines
from formbook.matches.competition.rules import Stage
from formbook.matches.competition.runs import Coming, Runs
from formbook.matches.competition.season import Season
from formbook.matches.competition.table import Standing, ordered
from formbook.matches.competition.tiebreaks import steps
from formbook.matches.results import MARGIN, PLAYED
from formbook.messages import InputError

_MOST_MISPLACED = 1  # teams of a later table, beyond which the format is not this season's


class Table:
    """What all tables share: matches between seats, and the season's way of ordering teams."""

    def __init__(self, season: Season) -> None:
        rules, self._season = season.rules, season
        self._index = {team: i for i, team in enumerate(season.teams)}
        overtime_win = rules.win if rules.overtime_win is None else rules.overtime_win
        self._worth = Worth(rules.win, rules.draw, overtime_win, rules.overtime_loss)
        self._group, self._conference = np.zeros((2, len(season.teams)), np.int32)
        for number, (name, teams) in enumerate(season.groups.items()):
            members = [self._index[team] for team in teams]
            own = [i for i, it in enumerate(rules.conferences.values(), 1) if name in it]
            self._group[members], self._conference[members] = number, sum(own)
        self.coming: dict[Coming, int] = {}  # with each one's place among the matches left

    def _set_matches(self, sides: Sequence[Any], seats: int, played: pl.DataFrame) -> None:
        """`sides` begin with the `played` matches."""
        self._schedule = Schedule.of(sides, seats)
        columns = played["home_score"], played["away_score"], played["overtime"].fill_null(False)
        self._known = np.column_stack([it.to_numpy() for it in columns]).astype(np.int16)[..., None]
        self._earned = add_up(self._schedule.sides[: len(played)], seats, self._known, self._worth)
        self._ahead = self._schedule.sides[len(played) :]
        self.left = len(self._ahead)

    def _watch(self, left: Sequence[tuple[str, str]], coming: Sequence[Coming]) -> None:
        for match in coming:
            for pair in (match[1:], match[:0:-1]):
                if pair in left:
                    self.coming[match._replace(home=pair[0], away=pair[1])] = left.index(pair)
                    break

    def _scores(self, runs: Runs, rows: NDArray[Any]) -> Scorelines:
        scores = np.empty((len(self._schedule.sides), 3, runs.count), np.int16)
        scores[: len(self._known)] = self._known
        ahead = scores[len(self._known) :]
        ahead[:, OVERTIME] = 0
        if not runs.dice:
            ahead[:, :OVERTIME] = UNPLAYED
        elif self.left:
            runs.dice.play(rows, ahead)
            if self._worth.overtime_loss or self._worth.overtime_win != self._worth.win:
                # Enough of the wins by one goal come in overtime to give the league's usual share.
                close = np.abs(ahead[:, HOME] - ahead[:, AWAY]) == runs.dice.plan.tables.unit
                chances = runs.rng.random(close.shape, np.float32)
                ahead[:, OVERTIME] = close & (chances * close.mean() < self._season.overtime_share)
            for match, i in self.coming.items():
                runs.results[match] = np.sign(ahead[i, HOME] - ahead[i, AWAY]).astype(np.int8)
        return scores

    def _totals(self, scores: Scorelines) -> NDArray[np.int32]:
        totals = add_up(self._ahead, self._earned.shape[1], scores[len(self._known) :], self._worth)
        totals += self._earned
        return totals

    def standing(self, runs: Runs, unrounded: NDArray[np.float32] | None = None) -> Standing:
        if unrounded is None:
            unrounded = np.zeros(runs.lots.shape, np.float32)
        facts = (runs.seed, runs.lots, self._group, self._conference, self._worth)
        return Standing(runs.totals, self._season.rules.by_record, unrounded, *facts)


class FirstTable(Table):
    def __init__(
        self, season: Season, places: Places, deducted: NDArray[np.int32], coming: Sequence[Coming]
    ) -> None:
        super().__init__(season)
        left, index = pairs_in(season.remaining), self._index
        sides = [(index[home], index[away]) for home, away in pairs_in(season.played) + left]
        self._set_matches(sides, len(index), season.played)
        self._watch(left, coming)
        self._deducted = deducted[:, None]
        self._members = {name: [index[it] for it in own] for name, own in season.groups.items()}
        self._playoffs = [places.index(place) for place in season.rules.playoffs]
        self._steps = steps(season.rules.tiebreaks)
        self._beat = _leads(season.later, index) if self._playoffs else np.zeros((0, 0))

    def play(self, runs: Runs) -> None:
        rules, everyone = self._season.rules, runs.placed[NAMED]
        scores = self._scores(runs, np.arange(self.left))
        runs.games = Games(self._schedule, scores, everyone, everyone[None])
        runs.totals = self._totals(scores)
        runs.totals[POINTS] -= self._deducted
        standing = self.standing(runs)
        for name, members in self._members.items():
            order = ordered(
                everyone[members], standing, runs.games, self._steps, rules.one_at_a_time
            )
            runs.placed[name] = order
        if not rules.groups:
            # The NFL's tie-breaks are for a division or a conference, and order no whole league.
            whole = (
                steps(["goal_difference"])
                if rules.one_at_a_time and rules.divisions
                else self._steps
            )
            singly = rules.one_at_a_time and not rules.divisions
            likely = everyone[np.argsort(-runs.points.sum(axis=1))]  # leaves less to sort
            runs.placed[TABLE] = ordered(likely, standing, runs.games, whole, singly)
            self._play_off(runs)
        for name in self._members or [TABLE]:
            runs.places(runs.placed[name], runs.seed)

    def _play_off(self, runs: Runs) -> None:
        """Two teams level at such a place are ordered by their play-off or, before it, by lots."""
        order = runs.placed[TABLE]
        for place in self._playoffs if not runs.is_today or self._beat.any() else ():
            pair = order[place : place + 2]
            if len(pair) == 2:
                points, lots = (it.take(runs.cells(pair)) for it in (runs.points, runs.lots))
                upset = lots[1] + self._beat[pair[1], pair[0]] > lots[0]
                pair[:] = np.where(upset & (points[0] == points[1]), pair[::-1], pair)


def _leads(rows: pl.DataFrame, index: dict[str, int]) -> NDArray[np.float64]:
    """[team, opponent]: by how much it has won over all these matches between them."""
    found = np.zeros((len(index), len(index)))
    for home, away, margin in rows.filter(PLAYED).select("home", "away", MARGIN).rows():
        if home in index and away in index:
            found[index[home], index[away]] += margin
    return found - found.T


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
        hosts = teams_named(stage.hosts or rules.hosts, season.teams)
        everyone = permutations(range(len(season.teams)), 2)
        neutral = stage.ground == "neutral" or (rules.neutral and not stage.ground)
        self._venue = (
            pairs.venue(everyone, False, hosts if neutral else None) if self._meetings else None
        )
        self.sure: set[frozenset[str]] = set()  # the pairs that it is known to have
        self.members: list[int] = []  # once the rows say who they are
        sides = top_up([], list(range(size)), self._meetings, "")
        self._set_matches(sides, size, season.played.clear())

    def follow(
        self, rows: pl.DataFrame, probe: Runs, is_due: bool, coming: Sequence[Coming]
    ) -> pl.DataFrame:
        """Take this stage's matches from the later `rows`, and return the others."""
        teams, size = self._season.teams, len(self.slots)
        seen, early = dict.fromkeys(teams, 0), []
        for home, away in pairs_in(rows):
            early.append(max(seen[home], seen[away]) < self._meetings * (size - 1))
            seen[home], seen[away] = seen[home] + 1, seen[away] + 1
        is_early = pl.Series(early, dtype=pl.Boolean)
        # Who meets whom overrules the table, which knows of no deduction or drawing of lots.
        by_table = probe.has(probe.entered[self.stage.name]).mean(axis=1)
        votes = by_table.copy()
        for linked in components(pairs_in(rows.filter(is_early))):
            indices = [self._index[team] for team in linked]
            votes[indices] = 0.5 + 2 * np.sign(by_table[indices].mean() - 0.5)
        members = sorted(np.argsort(-votes, kind="stable")[:size].tolist())
        names = [teams[team] for team in members]
        is_own = is_early & rows["home"].is_in(names) & rows["away"].is_in(names)
        own = rows.filter(is_own)
        played, listed = own.filter(PLAYED), own.filter(~PLAYED)
        if played.is_empty() and not (is_due and len(listed)):
            return rows.filter(~is_own)
        if np.count_nonzero(by_table[members] == 0) > _MOST_MISPLACED:
            raise NoTable(
                f"{self._season}: its later matches do not fit the stage {self.stage.name!r}. "
                "Check their dates, or give the season's format with --rules."
            )
        # The pairs that no row lists are hosted by whoever has hosted the other less.
        before = [it for it in pairs_in(self._season.played) if it[0] in names and it[1] in names]
        first = self._season.rules.meetings
        before = (
            before
            if isinstance(first, int) and len(before) * 2 == first * size * (size - 1)
            else []
        )
        total = self._meetings + 2 * len(before) // (size * (size - 1))
        left = pairs_in(listed) + top_up(before + pairs_in(own), names, total, str(self._season))
        sides = [(names.index(home), names.index(away)) for home, away in pairs_in(played) + left]
        self._set_matches(sides, size, played)
        self._watch(left, coming)
        self.members = members
        if not len(self._season.remaining) and by_table[members].all():
            self.sure = set(map(frozenset, pairs_in(own)))
        return rows.filter(~is_own)

    def play(self, runs: Runs) -> None:
        teams = runs.entered[self.stage.name] = self._seated(runs)
        games, carry, unrounded = runs.games, self.stage.carry, None
        totals = runs.totals.reshape(TOTALS, -1)
        cells = runs.cells(teams if self._venue or carry != "all" else teams[:0])
        if carry == "none":
            totals[:, cells] = 0
        elif carry != "all":
            whole, unrounded = totals[POINTS, cells], np.zeros(runs.lots.shape, np.float32)
            totals[POINTS, cells] = halved = (whole + (carry == "half_up")) // 2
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
            runs.placed[TABLE][sorted(slot.place for slot in self.slots)] = order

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
            table, own = runs.placed[TABLE], sorted(slot.place for slot in self.slots)
            rest = sorted(set(range(runs.size)) - set(own))
            members_first = np.argsort(~np.isin(table, self.members), axis=0, kind="stable")
            table[own + rest] = np.take_along_axis(table, members_first, axis=0)
        return runs.placed[NAMED][self.members]
