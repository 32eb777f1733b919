"""The matches of a batch of runs, as tables read them.

Who plays in a later table differs from run to run, so matches are between *seats*, and each run
says which team has each seat.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from formbook.matches.competition.play import AWAY, HOME, OVERTIME, Scorelines
from formbook.matches.competition.rules import Worth
from formbook.numerics.compile import inline, kernel

Teams = NDArray[np.int16]
"""[place or seat, run]"""

POINTS, MATCHES, WINS, SCORED, CONCEDED, TOTALS = range(6)  # what is added up for each team
Totals = NDArray[np.int32]
"""[POINTS to CONCEDED, team or seat, run]"""


class Schedule(NamedTuple):
    """Who meets whom in one table, by seat."""

    sides: NDArray[np.uint32]  # [match, HOME or AWAY]
    starts: NDArray[np.uint32]  # [seat, other seat + 1]: where their entries begin
    entries: NDArray[np.uint32]  # [entry, 3]: the match, the seat's side in it, and the other seat

    @classmethod
    def of(cls, sides: Any, seats: int) -> "Schedule":
        pairs = np.array(sides, np.uint32, order="C").reshape(-1, 2)
        own, other = pairs.ravel().astype(np.intp), pairs[:, ::-1].ravel()
        order = np.argsort(keys := own * seats + other, kind="stable")
        entries = np.column_stack([order // 2, order % 2, other[order]])
        cells = seats * np.arange(seats)[:, None] + np.arange(seats + 1)
        starts = np.searchsorted(keys[order], cells)
        return cls(pairs, starts.astype(np.uint32), entries.astype(np.uint32))


class Games(NamedTuple):
    """The matches of one or more tables."""

    schedule: Schedule
    scores: Scorelines
    teams: Teams  # [seat, run]
    seats: NDArray[np.int16]  # [table, team, run]; -1 for a team that is not in it

    @classmethod
    def of(cls, schedule: Schedule, scores: Scorelines, teams: Teams, size: int) -> "Games":
        seats = np.full((size, teams.shape[1]), -1, np.int16)
        np.put_along_axis(seats, teams, np.arange(len(teams), dtype=np.int16)[:, None], axis=0)
        return cls(schedule, scores, teams, seats[None])

    def then(self, later: "Games") -> "Games":
        taken = len(self.teams)
        sides = np.concatenate([self.schedule.sides, later.schedule.sides + taken])
        return Games(
            Schedule.of(sides, taken + len(later.teams)),
            np.concatenate([self.scores, later.scores]),
            np.concatenate([self.teams, later.teams]),
            np.concatenate([self.seats, np.where(later.seats < 0, -1, later.seats + taken)]),
        )


def add_up(sides: NDArray[np.uint32], seats: int, scores: Scorelines, worth: Worth) -> Totals:
    totals = np.zeros((TOTALS, seats, scores.shape[2]), np.int32)
    _add_up(sides, np.ascontiguousarray(scores), worth, totals)
    return totals


@inline
def earned(worth: Worth, scored: int, conceded: int, overtime: int) -> int:
    won = (scored > conceded) * (worth.overtime_win if overtime else worth.win)
    lost = (scored < conceded) * (worth.overtime_loss if overtime else 0)
    return won + lost + (scored == conceded) * worth.draw


@kernel
def _add_up(sides: Any, scores: Any, worth: Worth, totals: Any) -> None:
    for match in range(len(sides)):
        for side in (HOME, AWAY):
            own, other, seat = scores[match, side], scores[match, 1 - side], sides[match, side]
            if own[0] < 0:
                continue
            points, wins, overtime = (
                totals[POINTS, seat],
                totals[WINS, seat],
                scores[match, OVERTIME],
            )
            for run in range(len(own)):
                points[run] += earned(worth, own[run], other[run], overtime[run])
                wins[run] += own[run] > other[run]
            scored, conceded = totals[SCORED, seat], totals[CONCEDED, seat]
            for run in range(len(own)):
                scored[run] += own[run]
                conceded[run] += other[run]
            totals[MATCHES, seat, 0] += 1
    for seat in range(totals.shape[1]):
        totals[MATCHES, seat] = totals[MATCHES, seat, 0]
