"""Ordering a table in each run: by points, and then by tie-breaks among the teams still level."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from formbook.matches.competition import tiebreaks as by
from formbook.matches.competition.games import (
    Games,
    Teams,
)
from formbook.matches.competition.measures import Standing, measure, points_of
from formbook.matches.competition.tiebreaks import Step
from formbook.numerics.compile import inline, kernel, without_allocation
from formbook.numerics.lanes import named

_SAME = 1e-9


class _Scratch(NamedTuple):
    teams: NDArray[np.uint32]  # [place]
    values: NDArray[np.float64]  # [place]
    marks: NDArray[np.int32]  # [2, team]
    # Ranges of places that are still level: first, stop, the next step, and the range whose
    # matches head-to-head steps read. With `one_at_a_time`, that is the range to come back to.
    waiting: NDArray[np.int64]


def ordered(
    teams: Teams,
    standing: Standing,
    games: Games,
    steps: NDArray[np.float64],
    one_at_a_time: bool = False,
    depth: int | None = None,
) -> Teams:
    """The teams of each run, best first. Ties that lie wholly below `depth` are left unbroken.

    With `one_at_a_time`, as in the NFL, the steps pick only the best of the level teams, and start
    again whenever one drops out.
    """
    order = np.array(teams, np.int16, order="C")
    size, marks = len(order), np.zeros((2, len(standing.group)), np.int32)
    scratch = _Scratch(
        np.empty(size, np.uint32), np.empty(size), marks, np.empty((size + 1, 5), int)
    )
    _order(order, standing, games, steps, one_at_a_time, depth or size, scratch)
    return order


@kernel
@without_allocation
def _order(
    order: Any,
    standing: Standing,
    games: Games,
    steps: Any,
    one_at_a_time: bool,
    depth: int,
    scratch: _Scratch,
) -> None:
    size, (teams, values, marks, waiting) = len(order), scratch
    for run in range(np.uint32(order.shape[1])):
        for place in range(size):
            teams[place] = order[place, run]
            values[place] = points_of(standing, teams[place], run)
        first, stop, step, low, high, left = 0, size, -1, 0, size, 0
        while True:
            _sort(teams, values, first, stop)
            end = stop
            while end > first:
                begin = end - 1
                while begin > first and values[begin - 1] - values[begin] < _SAME:
                    begin -= 1
                if one_at_a_time and step >= 0:
                    if begin == first and end - begin == 1:  # found: the rest start again
                        left = _wait(waiting, left, first + 1, high, 0, first + 1, high)
                    elif begin == first:
                        following = step + 1 if end == stop else 0
                        left = _wait(waiting, left, begin, end, following, low, high)
                elif step < 0 or steps[step, 0] != by.LEVEL:
                    left = _wait(waiting, left, begin, end, step + 1, begin, end)
                else:
                    left = _wait(waiting, left, begin, end, step + 1, low, high)
                end = begin
            if not left or waiting[left - 1, 0] >= depth:
                break
            left -= 1
            first, stop, step = waiting[left, 0], waiting[left, 1], waiting[left, 2]
            low, high = waiting[left, 3], waiting[left, 4]
            if steps[step, 0] == by.AGAIN and stop - first < high - low and not one_at_a_time:
                while step and steps[step - 1, 0] == by.LEVEL:
                    step -= 1
                low, high = first, stop
            rivals = (first, stop) if one_at_a_time or steps[step, 0] != by.LEVEL else (low, high)
            rule = named(Step, steps[step])
            measure(rule, standing, games, run, teams, (first, stop), rivals, marks, values)
        for place in range(size):
            order[place, run] = teams[place]


@inline
def _wait(waiting: Any, left: int, first: int, stop: int, step: int, low: int, high: int) -> int:
    waiting[left, 0], waiting[left, 1], waiting[left, 2] = first, stop, step
    waiting[left, 3], waiting[left, 4] = low, high
    return left + (stop - first > 1)


@inline
def _sort(teams: Any, values: Any, first: int, stop: int) -> None:
    """By insertion, highest first."""
    for i in range(first + 1, stop):
        team, value, j = teams[i], values[i], i
        while j > first and values[j - 1] < value:
            teams[j], values[j] = teams[j - 1], values[j - 1]
            j -= 1
        teams[j], values[j] = team, value
