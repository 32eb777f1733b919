"""The hand-tuned Elo that Lacy compares with. Only the ordered logit on top of it is fitted."""

from dataclasses import replace
from typing import NamedTuple

from formbook.matches.engine.records import Match
from formbook.matches.engine.spec import Range
from formbook.matches.engine.walk import Job, Row, Rows, walk
from formbook.matches.models import elo
from formbook.matches.models.elo import chances, exchange, rating_difference, start_season
from formbook.matches.sport import Sport
from formbook.numerics.compile import inline, kernel
from formbook.numerics.lanes import Number, named
from formbook.numerics.vector_math import log, sigmoid

_SLOPE = elo.ELO_SLOPE
K = 20.0
HOME_POINTS = 65.0


class Settings(NamedTuple):
    alpha: Number
    beta1: Number
    kappa1: Number
    kappa2: Number
    season_reset: Number
    tier_gap: Number


class _Expected(NamedTuple):
    p_home: Number
    p_draw: Number
    p_away: Number
    expectation: Number


@inline
def multiplier(margin: float) -> float:
    return 1.0 if margin <= 1 else log(1.7 * margin) / log(2.0)


@inline
def _forecast(p: Settings, match: Match, lift: Number, teams: Rows, leagues: Rows) -> _Expected:
    difference = rating_difference(p, match, teams) + lift
    p_home, p_draw, p_away = chances(p, difference, match.at_home)
    expectation = sigmoid(_SLOPE * (difference + HOME_POINTS * match.at_home))
    return _Expected(p_home, p_draw, p_away, expectation)


@inline
def _learn(
    p: Settings, match: Match, margin: float, row: Row, teams: Rows, leagues: Rows
) -> Number:
    return exchange(match, row, K * multiplier(margin), named(_Expected, row).expectation, teams)


@kernel
def _replay(job: Job) -> None:
    walk(Settings, start_season, _forecast, _learn, job)


def _space(sport: Sport, signals: frozenset[str]) -> dict[str, Range]:
    return elo.logit_space(sport) | {
        "beta1": Range(_SLOPE, 0.4, _SLOPE / 10, _SLOPE * 4, log=True),
        "season_reset": Range.fixed(elo.POST_RESET),
    }


SPEC = replace(
    elo.SPEC,
    about="is the Elo whose rules for moving ratings were tuned by hand.",
    rival="elo",
    settings=Settings._fields,
    space=_space,
    decode=elo.cuts,
    replay=_replay,
    forecast_fields=_Expected._fields,
    curves=None,
)
