"""Playing ties: one match, two legs or a series, with extra time and penalties."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from formbook.matches.competition.games import Teams
from formbook.matches.competition.pairs import Venue
from formbook.matches.competition.play import Dice
from formbook.matches.competition.real_ties import SoFar
from formbook.matches.competition.rules import Stage
from formbook.matches.competition.runs import Flags
from formbook.matches.score_grids import EXTRA_TIME

_GROUNDS = {1: "H", 2: "AH", 3: "HAH", 5: "HHAAH", 7: "HHAAHAH", 9: "HHAAHAHAH"}


def grounds(stage: Stage) -> str:
    """Where each match is, for the team that has the advantage of ground."""
    return _GROUNDS[max(stage.legs, stage.best_of)]


@dataclass(frozen=True)
class Ties:
    """A round's ties in a batch of runs. Arrays are [tie, run], from the first team's side."""

    stage: Stage
    venues: Sequence[Venue]  # for each match of a tie
    dice: Dice
    first: Teams
    second: Teams
    is_host: Flags
    is_higher_seed: Flags
    so_far: SoFar

    def first_wins(self) -> Flags:
        lead, away_lead = self.so_far.lead, self.so_far.away_lead
        runs = np.broadcast_to(np.arange(self.first.shape[1]), self.first.shape)
        for number, ground in enumerate(grounds(self.stage)):
            at_home, is_open = self.is_host == (ground == "H"), self.so_far.played <= number
            venue, in_full = self.venues[number], self.stage.away_goals
            own, other = self._match(venue, self.first, self.second, at_home, runs, in_full)
            if self.stage.best_of > 1:
                margin = self._settled(venue, own - other, 0, at_home, is_open)
                lead = lead + is_open * np.sign(margin)
            else:
                lead = lead + is_open * (own - other)
                away_lead = away_lead + is_open * (own - at_home * (own + other))
        if self.stage.best_of == 1:
            lead = self._settled(venue, lead, away_lead, at_home, is_open)
        return lead > 0

    def _match(
        self, venue: Venue, first: Teams, second: Teams, at_home: Flags, runs: Any, in_full: bool
    ) -> tuple[Teams, Teams]:
        swap = ~at_home * (second - first)
        home, away = venue.play(self.dice, first + swap, second - swap, runs, in_full)
        swap = ~at_home * (away - home)
        return home + swap, away - swap

    def _settled(
        self, venue: Venue, lead: Any, away_lead: Any, at_home: Flags, is_open: Any
    ) -> Any:
        """The lead, with every level one turned into 1 or -1."""
        stage, rng = self.stage, self.dice.rng
        if stage.away_goals:
            lead = np.where(lead, lead, np.sign(away_lead))
        level = np.flatnonzero(lead == 0)

        def own(values: Any) -> Any:
            return values.take(level) if np.ndim(values) else values

        if stage.level == "higher_seed":
            lead.put(level, 2 * own(self.is_higher_seed) - 1)
            return lead
        edge = 2 * own(self.so_far.shootout) + 2 * rng.integers(2, size=len(level)) - 1
        if stage.level == "extra_time":
            # Each goal of a whole match falls in extra time with a third of its chance.
            whole = self._match(
                venue, own(self.first), own(self.second), own(at_home), level % lead.shape[1], True
            )
            scored, conceded = rng.binomial(whole, EXTRA_TIME) * own(is_open)
            away_goals = stage.away_goals * np.where(own(at_home), -conceded, scored)
            edge += 16 * (scored - conceded) + 4 * np.sign(away_goals)
        lead.put(level, np.sign(edge))
        return lead
