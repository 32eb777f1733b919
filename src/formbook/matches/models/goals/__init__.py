"""The goals model: a Kalman filter on each team's strength and pace, under Poisson scores."""

from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.signals import SIGNALS
from formbook.matches.engine.spec import Errors, Ratings, Spec, Values, out_of_range
from formbook.matches.engine.walk import Job, walk
from formbook.matches.models.goals.learning import learn
from formbook.matches.models.goals.observations import observe
from formbook.matches.models.goals.scores import WIDEST_GAP, Expected, League, forecast
from formbook.matches.models.goals.settings import UNSTATED, Settings, space
from formbook.matches.models.poisson import TiltedPoisson
from formbook.matches.models.rating_errors import poisson_luck
from formbook.matches.models.team_filter import (
    Team,
    start_season,
    strength_covariance,
    team_of,
    variance,
)
from formbook.matches.sport import Sport
from formbook.numerics.compile import as_python, kernel

LEAST_SD = 0.15
"""Of a strength. With odds, the filter's is only its distance from the market, which errs too."""


@kernel
def _replay(job: Job) -> None:
    walk(Settings, start_season, forecast, learn, job)


def _objection(sport: Sport, saved: Values | None) -> str | None:
    return None if sport.goal_like else "These scores are too high, or too seldom level, for goals."


def _ratings(p: Values, average: Values, league: Values) -> dict[str, pl.Expr]:
    """Goals for and against in a match with the average team, on neutral ground."""
    team = Team(*map(pl.col, Team._fields))
    gap = team.base + team.form - average["base"] - average["form"]
    gap = gap.clip(-WIDEST_GAP, WIDEST_GAP)
    level = p["level"] + league["level"] + (team.pace + average["pace"]) / 2
    attack, defence = (level + gap / 2).exp(), (level - gap / 2).exp()
    sd = as_python(variance)(team).sqrt().clip(LEAST_SD)
    return {
        "rating": attack - defence,
        "attack": attack,
        "defence": defence,
        "uncertainty": sd * (attack + defence) / 2,
    }


def _covariance(
    p: Values, teams: Sequence[Values], today: int, days: Sequence[float]
) -> NDArray[np.float64]:
    return strength_covariance(SimpleNamespace(**p), [*map(team_of, teams)], today, days, LEAST_SD)


SPEC = Spec(
    about="keeps an estimate of how many goals each team scores and concedes, and of how sure it "
    "is. Each match moves the estimate, and moves it further when it is less sure. Two teams’ "
    "scoring rates give the chance of every score.",
    objection=_objection,
    settings=Settings._fields,
    space=space,
    unstated=UNSTATED,
    covariates=("idle_cost",),
    per_point=lambda p, sport: 2 / sport.mean_total,
    limits=partial(out_of_range, Settings),
    replay=_replay,
    signals=frozenset(SIGNALS),
    observe=observe,
    team_fields=Team._fields,
    league_fields=League._fields,
    forecast_fields=Expected._fields,
    ratings=Ratings(
        _ratings,
        {"rating": "+.2f", "attack": ".2f", "defence": ".2f", "uncertainty": ".2f"},
        "A rating is the goal difference expected against {average}:\n"
        "attack less defence. Its uncertainty is one standard deviation.",
    ),
    scores=TiltedPoisson(),
    errors=Errors(
        _covariance, lambda f: poisson_luck((f["home_rate"] + f["away_rate"]).to_numpy())
    ),
)
