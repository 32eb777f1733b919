"""What is known of two teams before their match, beyond their ratings.

Each covariate is named for its weight, and is the home team's value less the away team's.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.leagues.standings import appearances
from formbook.matches.results import MARGIN, SCHEMA, other_pairs
from formbook.messages import InputError, did_you_mean

PER = "per_"
"""With a pair of columns' NAME after it, the weight of that pair."""

_WEEK_OFF = (12, 21)  # days between matches; any longer is a break that others had too
_TELLS_THE_RESULT = 0.8  # a correlation with the margin; bookmakers' lines reach about 0.7


def differences(
    matches: pl.DataFrame, weights: Sequence[str], idle: NDArray[Any], stand_in: NDArray[Any]
) -> NDArray[np.float32]:
    """[match, covariate] for a table in date order."""
    built_in: dict[str, Callable[[], NDArray[np.generic]]] = {
        "idle_cost": lambda: -idle,
        "short_rest_cost": lambda: -1.0 * (_rest(matches) == 1),
        "long_rest_gain": lambda: 1.0 * np.isin(_rest(matches), range(*_WEEK_OFF)),
        "stand_in_cost": lambda: -stand_in,
    }
    found = np.empty((len(matches), len(weights)), np.float32)
    for k, name in enumerate(weights):
        sides = built_in[name]() if name in built_in else carried(matches, name.removeprefix(PER))
        found[:, k] = np.subtract(*sides.T)
    return found


def looks_back(weights: Sequence[str]) -> bool:
    """Whether any of them needs a team's matches in other competitions and seasons."""
    return bool(set(weights) - {"idle_cost"})


def checked_covariates(played: pl.DataFrame, asked: str | Iterable[str] | None) -> list[str]:
    """The names as the table has them, if each is a pair of numbers that was known beforehand."""
    offered = other_pairs(played)
    typed = asked.split(",") if isinstance(asked, str) else asked or ()
    names = list(dict.fromkeys("_".join(re.findall(r"[^\W_]+", it.lower())) for it in typed))
    for name in names:
        pair = f"home_{name} and away_{name}"
        if f"home_{name}" in SCHEMA:
            raise InputError(f"{pair} are the model's to read, and cannot be a covariate.")
        if name not in offered:
            hint = did_you_mean(name, offered)
            raise InputError(f"The covariate {name!r} needs the columns {pair}.{hint}")
        sides = played.select(f"home_{name}", f"away_{name}")
        if not all(side.dtype.is_numeric() and side.is_finite().all() for side in sides):
            raise InputError(f"{pair} must hold only numbers or blanks, to be a covariate.")
        link = played.select(pl.corr(sides[:, 0] - sides[:, 1], MARGIN)).fill_nan(None).item()
        if sides.drop_nulls().height >= 50 and abs(link or 0) > _TELLS_THE_RESULT:
            raise InputError(
                f"{pair} all but give the margin (correlation {link:.2f}), so they were not known "
                "before the match. Leave that covariate out."
            )
    return names


def _rest(matches: pl.DataFrame) -> NDArray[np.int32]:
    """[match, side]: the days since the team's last match day; 0 where that is not known."""
    day = pl.when(~pl.col("postponed")).then(pl.col("date").to_physical())
    gap = (day - day.forward_fill().shift()).replace(0, None).forward_fill().over("team")
    rest = appearances(matches, "postponed").select(pl.when(day.is_not_null()).then(gap))
    return rest.fill_null(0).collect().to_numpy().reshape(-1, 2)


def carried(matches: pl.DataFrame, name: str) -> NDArray[np.float64]:
    """[match, side]. A blank takes the team's last value, or else the mean of all so far."""
    value = pl.col("value").cast(pl.Float64)
    so_far = (value.fill_null(0).cum_sum() / value.cum_count()).last().over("date").fill_nan(0)
    filled = value.forward_fill().over("team").fill_null(so_far)
    return appearances(matches, value=name).select(filled).collect().to_numpy().reshape(-1, 2)
