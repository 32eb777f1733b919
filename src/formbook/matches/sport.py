"""What the scores say about the sport, which sets each model's starting point."""

from dataclasses import dataclass

import polars as pl

FOOTBALL_DRAWS = 0.25
FOOTBALL_MARGIN = 1.4
_PRIOR_MATCHES = 20
_ENOUGH_TO_JUDGE_DRAWS = 60  # football goes so long with so few draws about once in 10,000 tries


@dataclass(frozen=True)
class Sport:
    goal_like: bool  # low scores and many draws, as Poisson counts give
    draw_share: float
    mean_margin: float


def describe_sport(played: pl.DataFrame) -> Sport:
    margin = (pl.col("home_score") - pl.col("away_score")).abs()
    count, draws, margins, scores = played.select(
        count=pl.len(),
        draws=(margin == 0).sum(),
        margins=margin.cast(pl.Int64).sum(),
        scores=(pl.col("home_score") + pl.col("away_score")).median() / 2,
    ).row(0)
    few_draws = count >= _ENOUGH_TO_JUDGE_DRAWS and draws < 0.06 * count
    if scores > 4 or few_draws:
        return Sport(False, draws / count, max(margins / count, 1))
    # A first round can pass without a draw, so football's usual figures count for some matches.
    total = count + _PRIOR_MATCHES
    return Sport(
        True,
        (draws + FOOTBALL_DRAWS * _PRIOR_MATCHES) / total,
        (margins + FOOTBALL_MARGIN * _PRIOR_MATCHES) / total,
    )
