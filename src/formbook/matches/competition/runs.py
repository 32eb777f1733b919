"""A batch of runs as it passes through the stages."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from formbook.matches.competition.games import POINTS, Games, Teams, Totals
from formbook.matches.competition.places import NAMED, Slot
from formbook.matches.competition.play import Dice

Flags = NDArray[np.bool_]


class Coming(NamedTuple):
    """A match, or a whole tie, whose teams are known and whose result is not."""

    date: date | None
    home: str
    away: str


@dataclass
class Runs:
    """Arrays are [team, run] unless they say otherwise."""

    rng: np.random.Generator
    lots: NDArray[np.float64]
    dice: Dice | None = None  # None leaves the coming matches unplayed
    is_today: bool = False  # whether this is the table as it stands, which lots have not touched
    totals: Totals = field(init=False)
    seed: NDArray[np.int32] = field(init=False)  # its place in the last table that it was in
    games: Games = field(init=False)
    placed: dict[str, Teams] = field(default_factory=dict)  # by the source of a `Slot`
    entered: dict[str, Teams] = field(default_factory=dict)  # by stage; a tie's two sides in turn
    results: dict[Coming, NDArray[np.int8]] = field(default_factory=dict)  # [run]: 1, 0 or -1
    agreement: NDArray[np.int64] = field(init=False)  # [run]: places that the later rows bear out

    def __post_init__(self) -> None:
        self.seed = np.zeros(self.lots.shape, np.int32)
        self.agreement = np.zeros(self.count, np.int64)
        everyone = np.arange(self.size, dtype=np.int16)[:, None]
        self.placed[NAMED] = np.repeat(everyone, self.count, axis=1)

    @property
    def points(self) -> NDArray[np.int32]:
        return self.totals[POINTS]

    @property
    def size(self) -> int:
        return len(self.lots)

    @property
    def count(self) -> int:
        return self.lots.shape[1]

    def teams_in(self, slots: list[Slot]) -> Teams:
        return np.array([self.placed[slot.source][slot.place] for slot in slots])

    def cells(self, teams: Teams) -> NDArray[np.intp]:
        """Where these teams stand in a flattened [team, run]."""
        cells = np.multiply(teams, self.count, dtype=np.intp)
        cells += np.arange(self.count)
        return cells

    def has(self, teams: Teams) -> Flags:
        """Whether each team is among `teams` in each run."""
        found = np.zeros(self.lots.shape, bool)
        found.reshape(-1)[self.cells(teams)] = True
        return found

    def places(self, order: Teams, found: NDArray[np.int32], first: int = 0) -> None:
        """Write each team's place in `order`, counting from `first`."""
        found.reshape(-1)[self.cells(order)] = np.arange(first, first + len(order))[:, None]

    def places_in(self, tables: Iterable[str]) -> NDArray[np.int32]:
        """Each team's place, from 0, in the one of these tables that it is in."""
        found = np.empty(self.lots.shape, np.int32)
        for name in tables:
            self.places(self.placed[name], found)
        return found
