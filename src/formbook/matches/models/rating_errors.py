"""Rating errors for a model that keeps no variance, judged from the matches behind each rating.

They are on the scale of log goals, and drift as the goals model found on the built-in sample.
"""

from collections.abc import Sequence
from types import SimpleNamespace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.spec import Errors, Values
from formbook.matches.models.team_filter import Team, strength_covariance
from formbook.matches.sport import FOOTBALL_GOALS

_SETTLED_SD, _SUMMER_SD, _NEW_SD = 0.15, 0.15, 0.24
_HALVING = 10  # matches that halve the variance of a new team, or what a summer added
_DRIFT = SimpleNamespace(base_drift=0.13, form_sd=0.087, form_days=93, pace_sd=0, pace_days=1)


def poisson_luck(total: NDArray[np.float64]) -> NDArray[np.float64]:
    """The spread of a Poisson margin, sqrt(total), over the total / 2 goals that strength adds."""
    return 2 / np.sqrt(total)


def _belief(team: Values, today: int) -> Team:
    variance = _SETTLED_SD**2 + _SUMMER_SD**2 * 0.5 ** (team["season_matches"] / _HALVING)
    variance += _NEW_SD**2 * 0.5 ** (team["matches"] / _HALVING)
    blank = Team(*[0.0] * len(Team._fields))
    return blank._replace(var_base=variance, var_form=_DRIFT.form_sd**2, day=today)


def _covariance(
    p: Values, teams: Sequence[Values], today: int, days: Sequence[float]
) -> NDArray[np.float64]:
    return strength_covariance(_DRIFT, [_belief(it, today) for it in teams], today, days)


def _luck(forecasts: pl.DataFrame) -> NDArray[np.float64]:
    return poisson_luck(np.full(len(forecasts), 2 * FOOTBALL_GOALS))


BY_EXPERIENCE = Errors(_covariance, _luck)
