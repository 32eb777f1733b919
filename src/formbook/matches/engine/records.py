"""The records that kernels read. Teams and leagues are indices, and dates are days since 1970.

Indices are unsigned, which spares kernels the check for counting from the end.

A league's or a starter's strength is kept as a team's is, in rows after the teams' own. A side's
whole strength is the team's own, plus that of its pyramid's `top`, plus the `step` by which its
tier departs from the usual gap, plus that of its `starter`, such as a quarterback. The last row
stays 0, and stands for none.
"""

from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_EPOCH = date(1970, 1, 1)
_AT_A_TIME = 4096  # records, which stay in the processor's cache while their fields are written

DAY = [("day", "i4"), *((name, "u4") for name in ("first_start", "start_stop", "first", "stop"))]
"""A day's ranges of starts and of matches."""


class Match(NamedTuple):
    home: np.uint32
    away: np.uint32
    league: np.uint32
    day: np.int32
    played: np.uint32
    crosses: np.uint32  # 1 if the teams' tops, steps or starters differ
    home_top: np.uint32
    home_step: np.uint32
    away_top: np.uint32
    away_step: np.uint32
    home_starter: np.uint32
    away_starter: np.uint32
    home_score: float
    away_score: float
    home_won: float
    away_won: float
    at_home: float  # 0 on neutral ground
    playoff: float
    home_idle: float
    away_idle: float
    run_in: float
    # Ratings carry their tier's offset from the start. A forecast takes back the part of it that
    # only later results reveal.
    unshown_tiers: float
    adjustment: float  # the user's, to the gap in strength


class Start(NamedTuple):
    """A team starts a season, in place of the teams in `replaced[first:stop]`.

    One that has changed tier is `held` to its old league for a season, so that its matches compare
    the two. `was` is where it was held before.
    """

    day: np.int32
    team: np.uint32
    move: np.uint32
    tier: np.uint32
    unshown_tiers: np.int32
    first: np.uint32
    stop: np.uint32
    was_top: np.uint32
    was_step: np.uint32
    top: np.uint32
    step: np.uint32
    held_top: np.uint32
    held_step: np.uint32


class Arrays(NamedTuple):
    """What a kernel walks."""

    days: NDArray[Any]  # DAY
    starts: NDArray[Any]  # Start
    replaced: NDArray[np.uint32]
    matches: NDArray[Any]  # Match
    covariates: NDArray[np.float32]  # [match, covariate]: the home team's less the away team's
    weights: NDArray[np.float32]  # of each match in the loss
    groups: NDArray[np.uint32]  # of each league, the row of settings that it uses


def record_type(fields: type) -> np.dtype[Any]:
    """The NumPy record with a named tuple's fields. A `float` is a float32."""
    kinds = fields.__annotations__.items()
    return np.dtype([(name, np.float32 if kind is float else kind) for name, kind in kinds])


def day_number(day: date) -> int:
    return (day - _EPOCH).days


def as_records(fields: type, count: int, columns: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
    """So many records with a named tuple's fields. Those that `columns` lacks are 0."""
    records = np.zeros(count, record_type(fields))
    for first in range(0, count, _AT_A_TIME):
        rows = slice(first, first + _AT_A_TIME)
        for name, column in columns.items():
            records[name][rows] = column[rows]
    return records
