"""All that a model says of itself. Fitting, markets, simulations and pages ask nothing else."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.scores import Scores
from formbook.matches.engine.walk import Job
from formbook.matches.sport import Sport

Values = Mapping[str, Any]
"""Numbers or arrays by name."""


class Range(NamedTuple):
    """One coordinate of the search. The fit starts at `default` and is drawn toward it.

    `spread` is how far it plausibly lies from there: in its own units, or in its logarithm where
    `log` is set. With `per_league`, each large league has its own value.
    """

    default: float
    spread: float
    low: float
    high: float
    log: bool = False
    per_league: bool = False

    @staticmethod
    def fixed(value: float) -> "Range":
        return Range(value, 0, value, value)


def positive(start: float, spread: float = 0.8) -> Range:
    return Range(start, spread, start / 30, start * 30, log=True)


def ranges_of(
    settings: type, present: Collection[str] | None = None, defaults: Values | None = None
) -> dict[str, Range]:
    """From fields such as `Annotated[Number, Range(...), "xg"]`.

    A setting is fixed unless what it needs is `present`: a signal, "starters", or
    "crossings" between leagues.
    """
    found = {}
    for name, annotation in settings.__annotations__.items():
        stated, *needs = annotation.__metadata__
        start = (defaults or {}).get(name, stated.default)
        is_free = present is None or all(need in present for need in needs)
        found[name] = stated._replace(default=start) if is_free else Range.fixed(start)
    return found


def out_of_range(settings: type, p: Values) -> str | None:
    for name, stated in ranges_of(settings).items():
        if not stated.low <= p[name] <= stated.high:
            return f"{name} must be from {stated.low:.3g} to {stated.high:.3g}"
    return None


class Errors(NamedTuple):
    """How wrong a model's ratings may be, beside the luck of one match on the same scale."""

    # [team, day, day], from the settings, the teams of `Model.rating_errors`, today and the days.
    covariance: Callable[[Values, Sequence[Values], int, Sequence[float]], NDArray[np.float64]]
    luck: Callable[[pl.DataFrame], NDArray[np.float64]]  # a standard deviation for each forecast


class Ratings(NamedTuple):
    """What users see of a team."""

    # From its fields, given the settings and the fields of the average team and league.
    columns: Callable[[Values, Values, Values], dict[str, pl.Expr]]
    formats: Mapping[str, str]  # by column, `rating` first
    legend: str = ""  # in which `{average}` stands for the team that ratings are measured against


class Curves(NamedTuple):
    """The equations of a model that moves rating points between teams, for figures to draw.

    Each takes the settings first. Chances are those of a home win, a draw and an away win.
    """

    chances: Callable[[Values, float], Sequence[float]]  # by the home team's lead in rating
    multiplier: Callable[[Values, float], float]  # by the margin of victory
    change: Callable[[Values, Sequence[float], float], float]  # by the chances and the home margin


@dataclass(frozen=True, kw_only=True)
class Spec:
    about: str  # a few sentences for a page, that go on from "It"
    # Why it does not suit a sport, at all or with these saved settings; None if it does.
    objection: Callable[[Sport, Values | None], str | None] = lambda sport, saved: None
    rival: str = "elo"  # the simpler model that a track record sets beside it

    # Its settings.
    settings: tuple[str, ...]  # in the order that the kernel reads them
    space: Callable[[Sport, frozenset[str]], dict[str, Range]]  # given what the data has
    decode: Callable[[Values], Values] = dict  # from the search's coordinates to settings
    unstated: Values = field(default_factory=dict)  # what a saved model may leave out
    limits: Callable[[Values], str | None] = lambda settings: None  # the rule that they break
    covariates: tuple[str, ...] = ()  # the built-in ones that it uses, whose weights are settings
    # The strength that adds a goal or a point to a usual match's margin.
    per_point: Callable[[Values, Sport], float]
    burn_in_seasons: int = 0

    # Its kernel.
    replay: Callable[[Job], None]  # by way of `walk`
    signals: frozenset[str] = frozenset({"goals"})
    observe: Callable[[pl.DataFrame, frozenset[str]], NDArray[Any]]  # its extra input by match
    team_fields: tuple[str, ...]
    league_fields: tuple[str, ...] = ()
    forecast_fields: tuple[str, ...]  # p_home, p_draw and p_away come first

    # What follows from its state and its forecasts.
    ratings: Ratings
    scores: Scores | None = None  # None: it forecasts only the three outcomes
    errors: Errors
    curves: Curves | None = None
