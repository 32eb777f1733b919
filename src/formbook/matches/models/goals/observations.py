"""What a finished match shows beyond its score, on scales that hold across leagues and years."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.records import as_records
from formbook.matches.odds import latest_probabilities, remove_margin
from formbook.matches.results import PLAYED, TOTALS_ODDS

STATISTICS = {"shots_on_target": "shots", "shots": "shots", "corners": "shots", "xg": "xg"}
"""Each statistic, and the signal that it belongs to."""

_HALF_LIFE = 150  # matches; sources do change what they count as a shot


class Observed(NamedTuple):
    """Each `has_` field is 1 or 0, and what a match lacks is 0.

    A count's lead is 2 (home - away) / usual and its volume (home + away) / usual - 1, where usual
    is the running mean of its league's totals.
    """

    has_shots_on_target: float
    shots_on_target_lead: float
    shots_on_target_volume: float
    has_shots: float
    shots_lead: float
    shots_volume: float
    has_corners: float
    corners_lead: float
    corners_volume: float
    has_xg: float
    xg_lead: float
    xg_volume: float
    has_odds: float
    is_closing: float
    odds_lead: float  # the log odds of home to away
    has_draw_odds: float
    p_home: float
    p_away: float
    has_total_odds: float
    odds_total: float  # the Poisson mean that gives the market's chance of over 2.5


def observe(matches: pl.DataFrame, signals: frozenset[str]) -> NDArray[Any]:
    counted = [
        name
        for name, signal in STATISTICS.items()
        if signal in signals and matches[f"home_{name}"].count()
    ]
    columns = _counts(matches, counted) | (_prices(matches) if "odds" in signals else {})
    return as_records(Observed, len(matches), columns)


def _counts(matches: pl.DataFrame, names: list[str]) -> dict[str, NDArray[Any]]:
    fields = {}
    for name in names:
        home, away = pl.col(f"home_{name}"), pl.col(f"away_{name}")
        # Nought for both sides is how sources write "not counted".
        total = pl.when(home + away > 0, PLAYED).then(home + away)
        usual = total.ewm_mean(half_life=_HALF_LIFE, ignore_nulls=True).over("league")
        fields[f"has_{name}"] = total.is_not_null()
        fields[f"{name}_lead"] = (2 * (home - away) / usual).fill_null(0)
        fields[f"{name}_volume"] = (total / usual - 1).fill_null(0)
    rows = matches.cast({"league": pl.Categorical}).lazy().select(**fields).collect()
    return {column.name: column.to_numpy() for column in rows}


def _prices(matches: pl.DataFrame) -> dict[str, NDArray[Any]]:
    home, draw, away = latest_probabilities(matches).T
    usual_line = pl.col("total_line").fill_null(2.5) == 2.5
    prices = matches.select(pl.when(usual_line).then(pl.col(TOTALS_ODDS).cast(pl.Float64)))
    over = remove_margin(prices.to_numpy())[:, 0]
    totals = np.linspace(0.5, 8, 151)
    chance_over = 1 - np.exp(-totals) * (1 + totals + totals**2 / 2)
    fields = {
        "has_odds": home > 0,
        "is_closing": matches["close_home"].is_not_null().to_numpy(),
        "odds_lead": np.log(home / away),
        "has_draw_odds": draw > 0,
        "p_home": home,
        "p_away": away,
        "has_total_odds": over > 0,
        "odds_total": np.interp(over, chance_over, totals),
    }
    return {name: np.nan_to_num(values.astype(np.float32)) for name, values in fields.items()}
