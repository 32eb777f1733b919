"""What a finished match shows beyond its score, on scales that hold across leagues and years."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.models import SIGNALS
from formbook.matches.odds import market_probabilities, remove_margin
from formbook.matches.schedule import records
from formbook.messages import InputError

STATISTICS = {"shots_on_target": "shots", "shots": "shots", "corners": "shots", "xg": "xg"}
"""Each statistic, and the signal that it belongs to."""

_EVIDENCE = {
    "goals": ["home_score"],
    "shots": [f"home_{name}" for name, signal in STATISTICS.items() if signal == "shots"],
    "xg": ["home_xg"],
    "odds": ["odds_home", "close_home"],
}
_HALF_LIFE = 150  # matches; sources do change what they count as a shot


def parse_signals(signals: str | Iterable[str] | None) -> frozenset[str]:
    """The signals that a user allows. Goals are always among them."""
    if signals is None:
        return frozenset(SIGNALS)
    words = signals.split(",") if isinstance(signals, str) else signals
    named = {word.strip().lower() for word in words}
    if unknown := named - set(SIGNALS):
        raise InputError(f"No signal is called {min(unknown)!r}; there are {', '.join(SIGNALS)}.")
    return frozenset(named | {"goals"})


def signals_in(matches: pl.DataFrame) -> frozenset[str]:
    return frozenset(
        signal
        for signal, columns in _EVIDENCE.items()
        if any(matches[column].null_count() < len(matches) for column in columns)
    )


def observe(matches: pl.DataFrame, signals: frozenset[str]) -> NDArray[Any]:
    """A record a match. Each `has_` field is 1 or 0, and what a match lacks is 0."""
    columns: dict[str, pl.Expr] = {}
    for name, signal in STATISTICS.items():
        home, away = pl.col(f"home_{name}"), pl.col(f"away_{name}")
        # Nought for both sides is how sources write "not counted".
        known = pl.lit(signal in signals) & (home + away > 0) & pl.col("home_score").is_not_null()
        total = pl.when(known).then(home + away)
        usual = total.ewm_mean(half_life=_HALF_LIFE, ignore_nulls=True).over("league")
        columns[f"has_{name}"] = known
        columns[f"{name}_lead"] = pl.when(known).then(2 * (home - away) / usual)
        columns[f"{name}_volume"] = total / usual - 1
    statistics = matches.lazy().select(**columns).collect()
    both = statistics.hstack(_prices(matches, "odds" in signals))
    return records(both.cast(pl.Float32).fill_nan(0).fill_null(0))


def _prices(matches: pl.DataFrame, wanted: bool) -> pl.DataFrame:
    chances = np.full((len(matches), 3), np.nan)
    over, early = np.full(len(matches), np.nan), np.ones(len(matches), bool)
    if wanted:
        chances = market_probabilities(matches, "close")
        early = np.isnan(chances[:, 0])
        chances[early] = market_probabilities(matches, "odds")[early]
        over = remove_margin(matches.select("odds_over", "odds_under").to_numpy().astype(float))[
            :, 0
        ]
    home, draw, away = chances.T
    totals = np.linspace(0.5, 8, 151)
    chance_over = 1 - np.exp(-totals) * (1 + totals + totals**2 / 2)
    return pl.DataFrame(
        {
            "has_odds": home > 0,
            "is_closing": ~early,
            "odds_lead": np.log(home / away),
            "has_draw_odds": draw > 0,
            "p_home": home,
            "p_draw": draw,
            "p_away": away,
            "has_total_odds": over > 0,
            "odds_total": np.interp(over, chance_over, totals),
        }
    )
