"""The first table, with its groups or divisions, and what later tables share with it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.competition.fixtures import pairs_in
from formbook.matches.competition.games import POINTS, Games, Schedule, add_up
from formbook.matches.competition.measures import Standing
from formbook.matches.competition.places import NAMED, TABLE, Places
from formbook.matches.competition.play import AWAY, HOME, OVERTIME, UNPLAYED, Scorelines
from formbook.matches.competition.runs import Coming, Runs
from formbook.matches.competition.season import Season
from formbook.matches.competition.table import ordered
from formbook.matches.competition.tiebreaks import steps
from formbook.matches.results import MARGIN, PLAYED


class Table:
    """What all tables share: matches between seats, and the season's way of ordering teams."""

    def __init__(self, season: Season) -> None:
        rules, self._season = season.rules, season
        self._index = {team: i for i, team in enumerate(season.teams)}
        self._worth = rules.worth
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
        self.left_by_seat = np.bincount(self._ahead.ravel(), minlength=seats)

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
