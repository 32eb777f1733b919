"""Who meets whom in a round: by a bracket, pots, the best third places, seeds or a draw."""

from collections import defaultdict
from itertools import product

import numpy as np

from formbook.matches.competition.first_table import FirstTable
from formbook.matches.competition.games import Teams
from formbook.matches.competition.places import Places, Slot, allocation
from formbook.matches.competition.rules import Rules, Stage
from formbook.matches.competition.runs import Runs
from formbook.matches.competition.table import ordered
from formbook.matches.competition.tiebreaks import steps
from formbook.messages import InputError

_REDRAWS = 200


class Pairing:
    """A round's *sides* are its ties' first and second teams, in turn."""

    def __init__(self, stage: Stage, rules: Rules, places: Places, first: FirstTable) -> None:
        self._kind, self._groups, self._first = stage.pairing, places.groups, first
        if stage.ties:
            self.labels = [str(place) for tie in stage.ties for place in tie]
            options = [tuple(places.read(label)) for label in self.labels]
        else:
            if not stage.teams and not places.last_round:
                raise InputError("it is the first round, so it needs `teams` or `ties`")
            named = stage.teams or [f"W {places.last_round}"]
            options = [(slot,) for place in named for slot in places.read(place)]
            self.labels = [""] * len(options)
        if not options or len(options) % 2:
            raise InputError(f"its {len(options)} teams cannot be paired")

        able = [places.teams_for(slots) for slots in options]
        if len(able) > 2:  # any side can come to meet any other
            able = [set().union(*able)] * 2
        self.teams = able[0] | able[1]
        self.pairs = {it for a, b in product(*able) if a != b for it in ((a, b), (b, a))}

        # A place that several teams answer to is a pot, drawn among the sides that name it.
        pots: dict[tuple[Slot, ...], list[int]] = defaultdict(list)
        for side, slots in enumerate(options):
            pots[slots].append(side)
        # The sides for the best of one place across groups, such as the best thirds.
        self.best = [side for side, slots in enumerate(options) if slots[0].among]
        self._pots = {slots: sides for slots, sides in pots.items() if not slots[0].among}
        self.slots = [slot for slots in self._pots for slot in slots]
        if len(set(self.slots)) != len(self.slots) or any(
            len(slots) != len(sides) for slots, sides in self._pots.items()
        ):
            raise InputError("each of its teams must have exactly one place in its ties")
        self.feeders = {  # by side, the one place that it takes its team from, if it has one
            sides[0]: slots[0]
            for slots, sides in self._pots.items()
            if len(slots) == 1 and self._kind == "in_order"
        }
        self.is_fixed = self._kind != "draw" and all(len(slots) == 1 for slots in self._pots)
        if self.best:
            best = [options[side][0] for side in self.best]
            self.candidates = [Slot(group, best[0].place) for group in self._groups]
            among = tuple(slot.among for slot in best)
            self._allocation = allocation(tuple(self._groups), among, stage.allocation)
            self._steps = steps(rules.across or rules.tiebreaks)

    def sides(self, runs: Runs) -> Teams:
        sides = np.empty((len(self.labels), runs.count), np.int16)
        for slots, own in self._pots.items():
            teams = runs.teams_in(list(slots))
            sides[own] = runs.rng.permuted(teams, axis=0) if len(slots) > 1 else teams
        if self.best:
            sides[self.best] = self._best_placed(runs)
        if self._kind == "draw":
            return runs.rng.permuted(sides, axis=0)
        if self._kind == "seeded":
            by_seed = np.argsort(runs.seed.take(runs.cells(sides)), axis=0, kind="stable")
            order, half = np.take_along_axis(sides, by_seed, axis=0), len(sides) // 2
            sides[0::2], sides[1::2] = order[:half], order[: half - 1 : -1]
        elif not self.is_fixed and all(slot.source in self._groups for slot in self.slots):
            self._keep_groups_apart(sides, runs)
        return sides

    def _best_placed(self, runs: Runs) -> Teams:
        candidates, standing = runs.teams_in(self.candidates), self._first.standing(runs)
        best = ordered(candidates, standing, runs.games, self._steps)[: len(self.best)]
        groups = self._allocation[(1 << standing.group[best]).sum(axis=0)]
        return np.take_along_axis(candidates, groups.T, axis=0)

    def _keep_groups_apart(self, sides: Teams, runs: Runs) -> None:
        """Draw again in the runs that pair two teams of one group."""
        group, again = self._first.standing(runs).group, np.arange(runs.count)
        for _ in range(_REDRAWS):
            drawn = group[sides[:, again]]
            again = again[(drawn[0::2] == drawn[1::2]).any(axis=0)]
            if not len(again):
                break
            for own in self._pots.values():
                sides[np.ix_(own, again)] = runs.rng.permuted(sides[np.ix_(own, again)], axis=0)
