"""A stage that is a round of ties, with those that the later rows have already settled."""

from collections.abc import Callable, Mapping
from datetime import date

import numpy as np
import polars as pl

from formbook.matches.competition.first_table import FirstTable
from formbook.matches.competition.games import Teams
from formbook.matches.competition.groups import teams_named
from formbook.matches.competition.pairing import Pairing
from formbook.matches.competition.pairs import Pairs
from formbook.matches.competition.places import Places, Slot
from formbook.matches.competition.real_ties import RealTie, SoFar, next_ties
from formbook.matches.competition.rules import Stage
from formbook.matches.competition.runs import Coming, Runs
from formbook.matches.competition.season import Season
from formbook.matches.competition.tie import Ties, grounds


class Round:
    def __init__(
        self, season: Season, stage: Stage, places: Places, pairs: Pairs, first: FirstTable
    ) -> None:
        rules, self._teams, self.stage = season.rules, season.teams, stage
        self.pairing = Pairing(stage, rules, places, first)
        self.slots, self.size = self.pairing.slots, len(self.pairing.labels) // 2
        places.add_round(stage.name, self.size, stage.numbers, self.pairing.teams)
        self.ground = stage.ground or ("neutral" if rules.neutral else "higher_seed")
        hosts = teams_named(rules.hosts if stage.hosts is None else stage.hosts, season.teams)
        venue = pairs.venue(
            sorted(self.pairing.pairs), stage.legs == 1, hosts if self.ground == "neutral" else None
        )
        self._grounds = grounds(stage)
        self._venues = [venue] * len(self._grounds)  # for each match of a tie
        self.shown: list[RealTie] = []  # by the rows, even where that is hindsight
        self.real: list[RealTie] = []
        self.sure: set[frozenset[str]] = set()  # the pairs that are listed, or meet in every run
        self.coming: list[Coming] = []
        self._known: list[tuple[int, int]] = []  # the pairs that meet in every run
        self._shown: dict[int, int] = {}  # by side, those of their teams that runs put elsewhere
        self._pins: list[tuple[int, int]] = []  # the team whose place is surer, and its opponent
        self._progress = np.zeros((0, 0, 0), np.int16)  # [field of SoFar, team, opponent]

    @property
    def left(self) -> int:
        """The matches still to play, at most."""
        done = [len(self._grounds) if self._is_over(it) else len(it.played) for it in self.real]
        return self.size * len(self._grounds) - sum(done)

    def follow(self, rows: pl.DataFrame, probe: Runs, is_due: bool) -> pl.DataFrame:
        """Take this round's ties from the later `rows`, and return the others."""
        sides = probe.entered[self.stage.name]
        chance = dict(zip(self._teams, probe.has(sides).mean(axis=1), strict=True))
        # A table can be wrong, for lack of a deduction or of fair-play points. A result cannot.
        needed = 2 if all(slot.source[:2] in ("W ", "L ") for slot in self.slots) else 1
        ties = next_ties(rows, len(self._grounds))
        ties = [it for it in ties if self._pair(it) in self.pairing.pairs]
        fit = [int(chance[tie.first] > 0) + int(chance[tie.second] > 0) for tie in ties]
        best = sorted(
            (i for i in range(len(ties)) if fit[i] >= needed), key=lambda i: (-fit[i], -i)
        )
        self.shown = ties = [ties[i] for i in sorted(best[: self.size])]
        if is_due or any(tie.played for tie in ties):
            self.real = ties
        certain = self.real or [it for it in ties if _always_meet(sides, *self._pair(it))]
        self._venues = [
            venue.with_listed(tie.rows[number]["row"] for tie in certain if number < len(tie.rows))
            for number, venue in enumerate(self._venues)
        ]
        for tie in self.real:
            pair = self._pair(tie)
            surer, other = sorted(pair, key=lambda team: _sureness(sides, team), reverse=True)
            self._pins.append((surer, other))
            is_listed = any(row["league"] for row in tie.rows)  # an added what-if has no league
            if is_listed or _always_meet(sides, *pair):
                self.sure.add(frozenset([tie.first, tie.second]))
        self._take_stock()
        return rows.filter(~pl.col("row").is_in([row["row"] for it in ties for row in it.rows]))

    def note_winners(self, went_on: Callable[[str, date], bool]) -> None:
        """A finished tie was won by its one team that `went_on` after the day of its last match."""
        for tie in filter(self._is_over, self.real):
            teams = [it for it in (tie.first, tie.second) if went_on(it, tie.played[-1]["date"])]
            if len(teams) == 1:
                tie.went_on = teams[0]
        self._take_stock()

    def _take_stock(self) -> None:
        size = len(self._teams)
        self._progress = np.zeros((len(SoFar._fields), size, size), np.int16)
        for tie in self.real:
            first, second = self._pair(tie)
            played, *signed = self._standing(tie)
            self._progress[:, first, second] = played, *signed
            self._progress[:, second, first] = played, *(-value for value in signed)

    def watch(self, probe: Runs) -> None:
        """Note the ties that are the same in every run, and which of them are still open."""
        sides = probe.entered[self.stage.name]
        pairs = np.minimum(sides[0::2], sides[1::2]).astype(np.intp) * probe.size
        codes, counts = np.unique(pairs + np.maximum(sides[0::2], sides[1::2]), return_counts=True)
        self._known = [divmod(code, probe.size) for code in codes[counts == probe.count].tolist()]
        real = {frozenset([tie.first, tie.second]): tie for tie in self.shown}
        for pair in self._known:
            names = [self._teams[team] for team in pair]
            tie = real.get(frozenset(names))
            if not tie:
                self.coming.append(Coming(None, *self._first_match(names, probe)))
            elif not self._is_over(tie):
                self.coming.append(Coming(*tie.next_match(self._grounds)))

    def place_known_ties(self, probe: Runs, ties_of: Mapping[int, int]) -> list[tuple[Slot, int]]:
        """Give each known tie one place in the bracket, where a draw leaves that to chance.

        `ties_of` has the ties that later rounds say their teams have won. Returns the places that
        this round's teams have then come from.
        """
        sides = probe.entered[self.stage.name]
        shown = sides[:, :1].copy()
        for team, tie in ties_of.items():
            if team in shown and team in sides[2 * tie : 2 * tie + 2]:
                _move_tie(shown, team, 2 * tie + int((shown == team).argmax()) % 2)
        known = {team for pair in self._known for team in pair}
        found = {side: team for side, team in enumerate(shown[:, 0].tolist()) if team in known}
        self._shown = {side: it for side, it in found.items() if (sides[side] != it).any()}
        return [(slot, found[side]) for side, slot in self.pairing.feeders.items() if side in found]

    def as_shown(self, runs: Runs) -> Teams:
        """The sides of each run, with the known ties in their places."""
        sides = runs.entered[self.stage.name].copy()
        for side, team in self._shown.items():
            _move_tie(sides, team, side)
        return sides

    def _first_match(self, names: list[str], probe: Runs) -> list[str]:
        """The home and away teams of a tie that no row lists."""
        sides = probe.entered[self.stage.name][:, 0].tolist()
        rank = probe.seed[:, 0].item if self.ground == "higher_seed" else sides.index
        hosts_later = self._grounds[0] == "A"
        return sorted(names, key=lambda it: rank(self._teams.index(it)), reverse=hosts_later)

    def left_to_chance(self) -> list[RealTie]:
        """Ties that ended level, where the rows do not say who went on."""
        return [
            tie
            for tie, now in ((tie, self._standing(tie)) for tie in self.real)
            if self._is_over(tie) and not (now.lead or now.shootout)
            if not (self.stage.away_goals and now.away_lead) and self.stage.level != "higher_seed"
        ]

    def play(self, runs: Runs) -> None:
        name, sides = self.stage.name, self.pairing.sides(runs)
        self._pin(sides, runs)
        runs.entered[name] = sides
        seeds = runs.seed.take(runs.cells(sides))
        first, second, is_higher = sides[0::2], sides[1::2], seeds[0::2] <= seeds[1::2]
        now = SoFar(*self._progress[:, first, second]) if self.real else SoFar(0, 0, 0, 0, 0)
        hosts = (now.is_host > 0) | (
            (now.is_host == 0) & (is_higher | (self.ground != "higher_seed"))
        )
        assert runs.dice
        won = Ties(
            self.stage, self._venues, runs.dice, first, second, hosts, is_higher, now
        ).first_wins()
        runs.placed[f"W {name}"] = winners = second + won * (first - second)
        runs.placed[f"L {name}"] = first + second - winners
        for tie in self.coming:
            through = (winners == self._teams.index(tie.home)).any(axis=0)
            runs.results[tie] = 2 * through.astype(np.int8) - 1

    def _pin(self, sides: Teams, runs: Runs) -> None:
        """Bring each real opponent beside its team. Whoever stood there takes its old place."""
        before, every = sides.copy(), np.arange(runs.count)
        for team, opponent in self._pins:
            is_in = (sides == team).any(axis=0)
            anchor, moved = (
                np.where(is_in, *pair) for pair in ((team, opponent), (opponent, team))
            )
            own = every[(sides == anchor).any(axis=0)]
            beside = (sides == anchor).argmax(axis=0)[own] ^ 1
            sides[:, own] = np.where(sides[:, own] == moved[own], sides[beside, own], sides[:, own])
            sides[beside, own] = moved[own]
        if self._pins:
            same = before == sides if self.pairing.is_fixed else runs.has(before) & runs.has(sides)
            runs.agreement += same.sum(axis=0)

    def _pair(self, tie: RealTie) -> tuple[int, int]:
        return self._teams.index(tie.first), self._teams.index(tie.second)

    def _standing(self, tie: RealTie) -> SoFar:
        return tie.progress(self.stage.legs, self.stage.best_of > 1)

    def _is_over(self, tie: RealTie) -> bool:
        now, most = self._standing(tie), len(self._grounds)
        return bool(
            now.played == most or (self.stage.best_of > 1 and abs(now.lead) > most - now.played)
        )


def _always_meet(sides: Teams, one: int, other: int) -> bool:
    is_either = (sides == one) | (sides == other)
    return bool((is_either[0::2] & is_either[1::2]).any(axis=0).all())


def _move_tie(sides: Teams, team: int, side: int) -> None:
    """In each run, swap the team's tie with the one at `side`, so that the team takes that side."""
    own, runs = np.nonzero(sides == team)
    opponent, displaced = sides[own ^ 1, runs], sides[[side, side ^ 1]][:, runs]
    sides[own, runs], sides[own ^ 1, runs] = displaced
    sides[side, runs], sides[side ^ 1, runs] = team, opponent


def _sureness(sides: Teams, team: int) -> tuple[int, int]:
    """How often a team is in its likeliest tie, and how often it is named first."""
    there = (sides == team).sum(axis=1)
    return int((there[0::2] + there[1::2]).max()), int(there[0::2].sum())
