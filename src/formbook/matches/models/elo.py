"""Stuart Lacy's evolved Elo: an ordered logit on ratings, fitted together with their update."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.records import Match, Start
from formbook.matches.engine.spec import Curves, Range, Ratings, Spec, Values
from formbook.matches.engine.walk import Job, Row, Rows, ranked_probability_score, walk
from formbook.matches.leagues.promotion import Move
from formbook.matches.models.rating_errors import BY_EXPERIENCE
from formbook.matches.sport import FOOTBALL_MARGIN, Sport
from formbook.numerics.compile import as_python, inline, kernel
from formbook.numerics.lanes import Number, named
from formbook.numerics.vector_math import exp, sigmoid

AVERAGE = 2000.0
ELO_SLOPE = math.log(10) / 400  # 400 points are odds of ten to one
POST_RESET = 0.8


class Settings(NamedTuple):
    alpha: Number  # home advantage, on the logit scale
    beta1: Number  # logit per rating point
    kappa1: Number  # the cut between an away win and a draw
    kappa2: Number  # the cut between a draw and a home win
    K: Number  # the step
    beta2: Number  # the most that a wide margin adds to the multiplier
    beta3: Number  # how fast it gets there
    season_reset: Number  # the share of its distance from average that a team keeps
    tier_gap: Number  # rating points between a division's average and the next one's


Logit = Any
"""Either Elo model's settings."""


class Chances(NamedTuple):
    p_home: Number
    p_draw: Number
    p_away: Number


@inline
def chances(p: Logit, difference: Number, at_home: float) -> Chances:
    """The ordered logit. On neutral ground it is centred between the cuts, so it is symmetric."""
    ground = p.alpha if at_home else 0.5 * (p.kappa1 + p.kappa2)
    phi = ground + p.beta1 * difference
    p_away, p_not_home = sigmoid(p.kappa1 - phi), sigmoid(p.kappa2 - phi)
    return Chances(1.0 - p_not_home, p_not_home - p_away, p_away)


@inline
def expectation(expected: Chances) -> Number:
    """E in the post."""
    return expected.p_home + 0.5 * expected.p_draw


@inline
def multiplier(p: Settings, margin: Number) -> Number:
    """G in the post."""
    return 1.0 + p.beta2 * (1.0 - exp(-p.beta3 * margin))


# `teams` holds each rating's distance from AVERAGE, where float32 is most exact.


@inline
def start_season(p: Logit, entry: Start, replaced: NDArray[np.uint32], teams: Rows) -> None:
    centre = -p.tier_gap * entry.tier
    is_new = entry.move == Move.FOUNDED or entry.move == Move.JOINED
    rating = centre if is_new else teams[entry.team, 0]
    for i in range(entry.first, entry.stop):
        rating += (teams[replaced[i], 0] - centre) / (entry.stop - entry.first)
    teams[entry.team, 0] = centre + p.season_reset * (rating - centre)


@inline
def rating_difference(p: Logit, match: Match, teams: Rows) -> Number:
    return teams[match.home, 0] - teams[match.away, 0] + p.tier_gap * match.unshown_tiers


@inline
def forecast(p: Settings, match: Match, lift: Number, teams: Rows, leagues: Rows) -> Chances:
    return chances(p, rating_difference(p, match, teams) + lift, match.at_home)


@inline
def exchange(match: Match, row: Row, step: Number, e: Number, teams: Rows) -> Number:
    """Move `step * (O - E)` points from the away team to the home team, and return the loss."""
    it = named(Chances, row)
    delta = step * (0.5 * (1.0 + match.home_won - match.away_won) - e)
    teams[match.home, 0] += delta
    teams[match.away, 0] -= delta
    return ranked_probability_score(it.p_home, it.p_away, match.home_won, match.away_won)


@inline
def learn(p: Settings, match: Match, margin: float, row: Row, teams: Rows, leagues: Rows) -> Number:
    return exchange(
        match, row, p.K * multiplier(p, margin), expectation(named(Chances, row)), teams
    )


@kernel
def _replay(job: Job) -> None:
    walk(Settings, start_season, forecast, learn, job)


@kernel
def _chances_at_home(p: Settings, lead: float) -> Chances:
    return chances(p, lead, 1.0)


def _multiplier(p: Values, margin: float) -> float:
    return as_python(multiplier)(Settings(**p), margin)


def _change(p: Values, expected: Sequence[float], margin: float) -> float:
    surprise = (np.sign(margin) + 1) / 2 - as_python(expectation)(Chances(*expected))
    return p["K"] * _multiplier(p, abs(margin)) * surprise


def margins(matches: pl.DataFrame, signals: frozenset[str]) -> NDArray[np.float32]:
    margin = (matches["home_score"] - matches["away_score"]).abs()
    return margin.cast(pl.Float32).to_numpy(writable=True)


def logit_space(sport: Sport) -> dict[str, Range]:
    """The coordinates that both Elo models share.

    Shifting alpha and both kappas together changes nothing, so the cuts lie at -band and +band.
    """
    band = 1.15 * math.log((1 + sport.draw_share) / (1 - min(sport.draw_share, 0.9)))
    return {
        "alpha": Range(0.35, 0.15, -1, 2, per_league=True),
        "band": Range(band, 0.2, band / 5, band * 5, log=True),
        "tier_gap": Range(130, 50, 0, 600),
    }


def _space(sport: Sport, signals: frozenset[str]) -> dict[str, Range]:
    # beta1 and K scale together, so beta1 stays at the familiar Elo slope. beta2 runs off to
    # infinity as beta3 nears 0, so the search takes their product: the multiplier's first slope.
    per_point = FOOTBALL_MARGIN / sport.mean_margin
    return logit_space(sport) | {
        "K": Range(10 if sport.goal_like else 15, 0.6, 1, 100, log=True, per_league=True),
        "slope": Range(0.7 * per_point, 0.8, 0.02 * per_point, 10 * per_point, log=True),
        "beta3": Range(0.15 * per_point, 0.8, 0.02 * per_point, 3 * per_point, log=True),
        "season_reset": Range(0.85, 0.12, 0.2, 1),
    }


def cuts(x: Values) -> Values:
    return {**x, "kappa1": -x["band"], "kappa2": x["band"]}


def broken_limit(p: Values) -> str | None:
    rules = {
        "kappa1 must not be above kappa2": p["kappa1"] <= p["kappa2"],
        "season_reset must be from 0 to 1": 0 <= p["season_reset"] <= 1,
        **{
            f"{name} must not be negative": p.get(name, 0) >= 0
            for name in ("K", "beta1", "beta2", "beta3")
        },
    }
    return next((rule for rule, kept in rules.items() if not kept), None)


def _objection(sport: Sport, saved: Values | None) -> str | None:
    if not saved or sport.matches < 100:
        return None
    level_draws = math.tanh((saved["kappa2"] - saved["kappa1"]) / 4)  # between equal teams
    fewer, more = sorted([level_draws, sport.draw_share])
    if more <= max(0.1, 4 * fewer):
        return None
    return (
        f"The saved model is of another sport: it expects {level_draws:.0%} draws, and "
        f"these results have {sport.draw_share:.0%}."
    )


SPEC = Spec(
    about="gives each team one rating. The gap between two ratings sets the forecast, and after "
    "the match points pass to the side that did better than forecast.",
    objection=_objection,
    rival="classic-elo",
    settings=Settings._fields,
    unstated={"season_reset": POST_RESET, "tier_gap": 0.0},
    limits=broken_limit,
    space=_space,
    decode=lambda x: {**cuts(x), "beta1": ELO_SLOPE, "beta2": x["slope"] / x["beta3"]},
    observe=margins,
    replay=_replay,
    team_fields=("above_average",),
    forecast_fields=Chances._fields,
    ratings=Ratings(
        lambda *_: {"rating": AVERAGE + pl.col("above_average")},
        {"rating": ".0f"},
        f"A rating is in Elo points, counted from {AVERAGE:.0f}. Only gaps matter:\n"
        "on Elo's scale, 120 points more double a team's odds of winning.",
    ),
    curves=Curves(lambda p, lead: _chances_at_home(Settings(**p), lead), _multiplier, _change),
    errors=BY_EXPERIENCE,
    # A logit is about 1.7 standard deviations of the margin.
    per_point=lambda p, sport: 1.7 / (sport.margin_sd * p["beta1"]),
    burn_in_seasons=3,
)
