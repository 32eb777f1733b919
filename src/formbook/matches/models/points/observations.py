"""What the market said of a match, as numbers that the kernel can use."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.records import record_type
from formbook.matches.odds import latest_probabilities, remove_margin
from formbook.matches.results import MARGIN, SPREAD_ODDS, TOTALS_ODDS
from formbook.numerics.normal import normal_quantile

_LONGEST = 0.001  # the least chance that a price is taken to mean


class Observed(NamedTuple):
    """Each `has_` field is 1 or 0, and what a match lacks is 0.

    A `_lean` is a price as a normal deviate: how far, in standard deviations, the market's centre
    lies above its line.
    """

    has_spread: float
    spread: float
    spread_lean: float
    has_moneyline: float
    moneyline_lean: float  # its line is a margin of 0
    has_total_line: float
    total_line: float
    total_lean: float
    per_square_point: float  # 1 over the margins' mean square, which scales only the fit's loss


def observe(matches: pl.DataFrame, signals: frozenset[str]) -> NDArray[Any]:
    found = np.zeros(len(matches), record_type(Observed))
    if "odds" not in signals:
        return found
    found["per_square_point"] = 1 / (1 + matches.select((MARGIN**2).mean()).item())
    chances = latest_probabilities(matches)
    found["has_moneyline"] = chances[:, 0] > 0
    found["moneyline_lean"] = _lean(chances[:, 0] + chances[:, 1] / 2)
    for line, lean, odds in (
        ("spread", "spread_lean", SPREAD_ODDS),
        ("total_line", "total_lean", TOTALS_ODDS),
    ):
        found[f"has_{line}"] = matches[line].is_not_null().to_numpy()
        found[line] = matches[line].fill_null(0).to_numpy()
        found[lean] = _lean(remove_margin(matches[odds].to_numpy().astype(float))[:, 0])
    return found


def _lean(chances: NDArray[np.float64]) -> NDArray[np.float64]:
    return normal_quantile(np.nan_to_num(chances, nan=0.5).clip(_LONGEST, 1 - _LONGEST))
