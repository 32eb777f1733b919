"""A season's stages together: built from its rules, brought up to date by its rows, and played."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import polars as pl

from formbook.matches.competition.first_table import FirstTable
from formbook.matches.competition.fixtures import NoTable
from formbook.matches.competition.later_table import LaterTable
from formbook.matches.competition.pairs import Pairs
from formbook.matches.competition.places import TABLE, Places
from formbook.matches.competition.play import Dice, Plan
from formbook.matches.competition.rounds import Round
from formbook.matches.competition.runs import Coming, Runs
from formbook.matches.competition.season import Season
from formbook.messages import InputError, counted, some
from formbook.numerics.workers import generator

_PROBE = 512  # runs that show who can be in a stage


class Stages:
    """Make it, price its `fixtures`, `start` it with their plan, and then `play` batches."""

    def __init__(self, season: Season, coming: Sequence[Coming] = ()) -> None:
        self.season, self._coming = season, coming
        self.caveats = list(season.caveats)
        self.deducted = np.array([season.deducted.get(team, 0) for team in season.teams], np.int32)
        members = {name: [*map(season.teams.index, own)] for name, own in season.groups.items()}
        self.places, pairs = Places(season.teams, members), Pairs(season)
        with _explained(season, "first table"):
            self.first = FirstTable(season, self.places, self.deducted, coming)
        self.later: list[LaterTable | Round] = []
        for stage in season.rules.stages:
            with _explained(season, f"stage {stage.name!r}"):
                if {stage.name, f"W {stage.name}"} & self.places.sizes.keys():
                    raise InputError("another stage or group has its name")
                self.later.append(
                    LaterTable(season, stage, self.places, pairs)
                    if stage.is_table
                    else Round(season, stage, self.places, pairs, self.first)
                )
                if season.rules.groups and any(it.source == TABLE for it in self.later[-1].slots):
                    raise InputError("its places need their groups, as in 1A")
        self.rounds = [stage for stage in self.later if isinstance(stage, Round)]
        self.tables = [stage for stage in self.later if isinstance(stage, LaterTable)]
        if season.title == "final" and not (self.rounds and self.rounds[-1].size == 1):
            raise InputError(
                f"{season}: its last round is not one tie. Add a final, or set `title`."
            )
        if season.title == "table" and season.rules.groups:
            raise NoTable(
                f'{season} has groups and no final. Add stages, or set title = "unknown".'
            )
        for table in self.tables:
            read = [it.place for s in self.later for it in s.slots if it.source == table.stage.name]
            if read and not table.is_split:
                table.depth = max(read) + 1
        self.fixtures = pairs.fixtures()
        self._plan: Plan | None = None
        self._lots: Any = None  # [team, choice], where later rows show how lots fell

    @property
    def left(self) -> int:
        return self.first.left + sum(stage.left for stage in self.later)

    @property
    def table_is_open(self) -> bool:
        return any(table.left for table in [self.first, *self.tables])

    def start(self, plan: Plan | None) -> None:
        """Find which stage each later row is in, by playing the stages up to it."""
        self._plan, season = plan, self.season
        if not self.later and season.later.is_empty():
            return
        rows = season.later.with_row_index("row")
        rows = rows.filter(pl.all_horizontal(pl.col("home", "away").is_in(season.teams)))
        if len(season.played):  # a later stage cannot start with the first, so that date is a slip
            rows = rows.filter(pl.col("date") >= season.played["date"][len(season.played) // 2])
        strays = season.later["home_score"].count() - rows["home_score"].count()
        # Seen from a past date, the pairings of a stage that has not begun would betray results.
        is_due = not self.first.left and (not season.is_replayed or season.rules.meetings == 0)
        for number, stage in enumerate(self.later):
            if rows.is_empty():
                break
            if isinstance(stage, Round):
                rows = stage.follow(rows, self._probe(number + 1), is_due)
                self._note_who_went_on(stage)
                is_due &= not season.is_replayed
            elif stage.stage.meetings:
                rows = stage.follow(rows, self._probe(number + 1), is_due, self._coming)
        if self.later and not self.first.left:
            probe = self._probe(len(self.later))
            if probe.agreement.min() < probe.agreement.max():
                self._lots = probe.lots[:, probe.agreement == probe.agreement.max()]
            ties_of: dict[str, dict[int, int]] = defaultdict(dict)
            for each in reversed(self.rounds):
                each.watch(probe)
                for slot, team in each.place_known_ties(probe, ties_of[f"W {each.stage.name}"]):
                    ties_of[slot.source][team] = slot.place
        self._check_assumed()
        self._add_caveats(strays + rows["home_score"].count())

    def play(self, rng: np.random.Generator, count: int, stages: int | None = None) -> Runs:
        lots = rng.random((len(self.season.teams), count))
        if self._lots is not None:
            lots = np.ascontiguousarray(
                self._lots[:, rng.integers(self._lots.shape[1], size=count)]
            )
        dice = Dice.rolled(self._plan, rng, count) if self._plan else None
        runs = Runs(rng, lots, dice)
        self.first.play(runs)
        for stage in self.later[:stages]:
            stage.play(runs)
        return runs

    def today(self) -> Runs:
        """One run with no match added. Teams that nothing separates stand in the order of names."""
        by_name = np.linspace(1, 0, len(self.season.teams))[:, None]
        lots = by_name if self._lots is None else self._lots[:, :1].copy()
        runs = Runs(generator(0), lots, is_today=True)
        self.first.play(runs)
        for table in self.tables:
            if table.is_split and table.members:
                table.play(runs)
        return runs

    def _probe(self, stages: int) -> Runs:
        return self.play(generator(0, "probe"), _PROBE, stages)

    def _note_who_went_on(self, later: Round) -> None:
        """A file without shoot-outs shows their winners by who plays next.

        That is no hindsight, as the winner of a finished tie was known at the time.
        """
        sources = {slot.source for stage in self.later for slot in stage.slots}
        there = {team for tie in later.shown for team in (tie.first, tie.second)}
        for earlier in self.rounds:
            if any(slot.source == f"W {earlier.stage.name}" for slot in later.slots):
                earlier.note_winners(lambda team, _: team in there)
        # The next round may be hidden as yet. To play on at all then tells, unless losers do too,
        # as they may for third place even where the format leaves that match out.
        if self.season.is_replayed and later.size > 2 and f"L {later.stage.name}" not in sources:
            last = self.season.last_days
            later.note_winners(lambda team, day: last.get(team, day) > day)

    def _check_assumed(self) -> None:
        """A result can be assumed in a later stage only for teams that are sure to meet there."""
        taken = {pair for stage in self.later for pair in stage.sure}
        for result in self.season.assumed_later:
            if frozenset(result[:2]) not in taken:
                raise InputError(
                    f"Cannot assume {result}: {self.season} has no such match left that is sure "
                    "to be played. Assume the results that lead to it too."
                )

    def _add_caveats(self, outside: int) -> None:
        level = [f"{it.first} v {it.second}" for own in self.rounds for it in own.left_to_chance()]
        if level:
            self.caveats.append(f"Level, with no shoot-out in the data, so even: {some(level)}.")
        if outside:
            matches = counted(outside, "result")
            self.caveats.append(f"Counted in no table or round of this format: {matches}.")


@contextmanager
def _explained(season: Season, part: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{season}, {part}: {error}. Correct the rules.") from error
