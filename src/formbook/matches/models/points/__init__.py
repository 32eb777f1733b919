"""The points model: the team filter on the margin and the total, for high-scoring sports."""

from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.spec import Errors, Ratings, Spec, Values, out_of_range, ranges_of
from formbook.matches.engine.walk import Job, walk
from formbook.matches.models.points.equations import Expected, League, forecast, learn
from formbook.matches.models.points.observations import observe
from formbook.matches.models.points.scores import KeyedNormal
from formbook.matches.models.points.settings import COVARIATES, Settings, space
from formbook.matches.models.team_filter import (
    Team,
    start_season,
    strength_covariance,
    team_of,
    variance,
)
from formbook.matches.sport import Sport
from formbook.numerics.compile import as_python, kernel

LEAST_SD = 0.25
"""Of a strength. With lines, the filter knows only its distance from the market, which errs too.
This much matches how far NFL and NBA teams strayed from their forecasts before 2015."""
_OF_THE_SPORT = {"margin_sd", "total", "total_sd", "tie_weight"}


@kernel
def _replay(job: Job) -> None:
    walk(Settings, start_season, forecast, learn, job)


def _objection(sport: Sport, saved: Values | None) -> str | None:
    if not sport.high_scoring:
        return "These scores are too low for points."
    if saved and not 0.6 < saved["total"] / sport.mean_total < 1.6:
        return (
            f"The saved model is of another sport: it expects {saved['total']:.0f} points a match, "
            f"and these results have {sport.mean_total:.0f}."
        )
    return None


def _ratings(p: Values, average: Values, league: Values) -> dict[str, pl.Expr]:
    """Points for and against in a match with the average team, on neutral ground."""
    team = Team(*map(pl.col, Team._fields))
    margin = p["margin_sd"] * (team.base + team.form - average["base"] - average["form"])
    total = p["total"] + p["total_sd"] * (league["level"] + (team.pace + average["pace"]) / 2)
    return {
        "rating": margin,
        "attack": (total + margin) / 2,
        "defence": (total - margin) / 2,
        "uncertainty": p["margin_sd"] * as_python(variance)(team).sqrt().clip(LEAST_SD),
    }


def _covariance(
    p: Values, teams: Sequence[Values], today: int, days: Sequence[float]
) -> NDArray[np.float64]:
    found = strength_covariance(SimpleNamespace(**p), [*map(team_of, teams)], today, days, LEAST_SD)
    return p["margin_sd"] ** 2 * found


SPEC = Spec(
    about="keeps an estimate of how many points each team scores and concedes, and of how sure it "
    "is. Each match, and each past betting line, moves the estimate. Two teams’ estimates give the "
    "chance of every margin and total.",
    objection=_objection,
    settings=Settings._fields,
    space=space,
    unstated={
        name: it.default
        for name, it in (ranges_of(Settings) | COVARIATES).items()
        if name not in _OF_THE_SPORT
    },
    limits=partial(out_of_range, Settings),
    covariates=tuple(COVARIATES),
    per_point=lambda p, sport: 1 / p["margin_sd"],
    replay=_replay,
    signals=frozenset({"goals", "odds"}),
    observe=observe,
    team_fields=Team._fields,
    league_fields=League._fields,
    forecast_fields=Expected._fields,
    ratings=Ratings(
        _ratings,
        {"rating": "+.1f", "attack": ".1f", "defence": ".1f", "uncertainty": ".1f"},
        "A rating is the margin in points expected against {average}:\n"
        "attack less defence. Its uncertainty is one standard deviation.",
    ),
    scores=KeyedNormal(),
    errors=Errors(_covariance, lambda forecasts: forecasts["margin_sd"].to_numpy()),
)
