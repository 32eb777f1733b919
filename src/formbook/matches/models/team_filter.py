"""A Kalman filter on each team, for any model that says what a match observes.

Strength is a slow `base` plus a `form` that fades. Pace is the team's taste for open matches. A
match observes two things: the gap between the two strengths, and the mean of the two paces. Teams'
errors are taken as independent of each other. The gap takes in the two sides' leagues and starters,
whose strengths are filtered in the same update.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from formbook.matches.engine.records import Match, Start
from formbook.matches.engine.walk import Rows
from formbook.matches.leagues.promotion import Move
from formbook.numerics.compile import as_python, inline
from formbook.numerics.lanes import Number, named, store
from formbook.numerics.vector_math import exp

FilterSettings = Any
"""A model's settings, which must include those that `predict` and `start_season` read."""

_GROUND_KEEP = 0.9  # over a summer
_SHIFT_IN_FORM = 0.4


class Team(NamedTuple):
    base: Number
    form: Number
    var_base: Number
    cov: Number  # of base and form
    var_form: Number
    pace: Number
    var_pace: Number
    finishing: Number  # the part of its strength that a match's statistics do not show
    ground: Number  # how much more than others it gains at home, and loses away
    slack: Number  # what it is giving away as a season runs out, which says nothing of its strength
    day: Number  # on which this holds


class Innovation(NamedTuple):
    """What was observed less what was expected."""

    gap: Number
    pace: Number


class Information(NamedTuple):
    """Observations in information form, where they add: innovation / R and 1 / R for noise R."""

    gap: Number
    gap_precision: Number
    pace: Number
    pace_precision: Number


class Inputs(NamedTuple):
    """What a match changes beside the Kalman update, from the home team's side."""

    shift: Number  # of strength, whatever its variance
    process_noise: Number  # added to the variance of form
    finishing: Number
    ground: Number
    home_slack: Number  # the variance of a change in each side's slack
    away_slack: Number


@inline
def combined(a: Information, b: Information) -> Information:
    return Information(a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3])


@inline
def variance(team: Team) -> Number:
    """Of its strength."""
    return team.var_base + 2.0 * team.cov + team.var_form


@inline
def predict(p: FilterSettings, team: Team, day: Number) -> Team:
    """The prior on a later day. Base is a random walk; form and pace revert to 0."""
    days = max(day - team.day, 0.0)
    form, pace = exp(-days / p.form_days), exp(-days / p.pace_days)
    return Team(
        base=team.base,
        form=form * team.form,
        var_base=team.var_base + p.base_drift * p.base_drift * days / 365,
        cov=form * team.cov,
        var_form=form * form * team.var_form + (1.0 - form * form) * p.form_sd * p.form_sd,
        pace=pace * team.pace,
        var_pace=pace * pace * team.var_pace + (1.0 - pace * pace) * p.pace_sd * p.pace_sd,
        finishing=team.finishing,
        ground=team.ground,
        slack=team.slack,
        day=team.day + days,
    )


@inline
def priors(p: FilterSettings, match: Match, teams: Rows) -> tuple[Team, Team]:
    """Bring both teams to the day of their match."""
    home = predict(p, named(Team, teams[match.home]), match.day)
    away = predict(p, named(Team, teams[match.away]), match.day)
    store(teams[match.home], home)
    store(teams[match.away], away)
    return home, away


@inline
def update(p: FilterSettings, match: Match, teams: Rows, seen: Information, inputs: Inputs) -> None:
    """x += P h innovation / S and P -= P h h' P / S, with the innovation's variance S = h'P h + R.

    Dividing information by S / R turns each 1 / R in it into 1 / S.
    """
    home, away = named(Team, teams[match.home]), named(Team, teams[match.away])
    spread = variance(home) + variance(away) + inputs.home_slack + inputs.away_slack
    if match.crosses:
        spread += _between(p, teams, match.home_top, match.away_top, p.league_sd, match.day)
        spread += _between(p, teams, match.home_step, match.away_step, p.step_sd, match.day)
        spread += _between(
            p, teams, match.home_starter, match.away_starter, p.starter_sd, match.day
        )
    gap = 1.0 / (1.0 + seen.gap_precision * spread)
    pace = 1.0 / (1.0 + 0.25 * seen.pace_precision * (home.var_pace + away.var_pace))
    scaled = Information(gap * seen[0], gap * seen[1], pace * seen[2], pace * seen[3])
    store(teams[match.home], _posterior(home, scaled, inputs, 1.0))
    store(teams[match.away], _posterior(away, scaled, inputs, -1.0))
    if match.crosses:
        _update_pair(teams, match.home_top, match.away_top, scaled)
        _update_pair(teams, match.home_step, match.away_step, scaled)
        _update_pair(teams, match.home_starter, match.away_starter, scaled)


@inline
def _between(p: FilterSettings, teams: Rows, one: Any, other: Any, sd: Number, day: Any) -> Number:
    """Bring two leagues or starters, each a random walk, to the day. Gives their gap's variance."""
    total = 0.0
    for row in (one, other):
        if one != other and row + 1 != len(teams):
            it = named(Team, teams[row])
            known = it.var_base > 0
            drift = p.drift_share * p.drift_share * (day - it.day) / 365
            var = it.var_base + sd * sd * (1.0 - known + known * drift)
            store(teams[row], Team(it.base, 0.0, var, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, day))
            total += var
    return total


@inline
def _update_pair(teams: Rows, one: Any, other: Any, seen: Information) -> None:
    if one != other:
        none = Inputs(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        store(teams[one], _posterior(named(Team, teams[one]), seen, none, 1.0))
        store(teams[other], _posterior(named(Team, teams[other]), seen, none, -1.0))


@inline
def _posterior(team: Team, seen: Information, inputs: Inputs, side: float) -> Team:
    """`side` is 1 for the home team and -1 for the away team."""
    base, form, pace = (
        team.var_base + team.cov,
        team.var_form + team.cov,
        0.5 * team.var_pace,
    )  # P h
    slack = inputs.home_slack if side > 0 else inputs.away_slack
    return Team(
        base=team.base + side * (base * seen.gap + (1 - _SHIFT_IN_FORM) * inputs.shift),
        form=team.form + side * (form * seen.gap + _SHIFT_IN_FORM * inputs.shift),
        var_base=team.var_base - base * base * seen.gap_precision,
        cov=team.cov - base * form * seen.gap_precision,
        var_form=team.var_form - form * form * seen.gap_precision + inputs.process_noise,
        pace=team.pace + pace * seen.pace,
        var_pace=team.var_pace - pace * pace * seen.pace_precision,
        finishing=team.finishing + side * inputs.finishing,
        ground=team.ground + inputs.ground,
        slack=team.slack + side * slack * seen.gap,
        day=team.day,
    )


@inline
def start_season(
    p: FilterSettings, entry: Start, replaced: NDArray[np.uint32], teams: Rows
) -> None:
    team = named(Team, teams[entry.team])
    centre = -p.tier_gap * entry.tier
    if entry.move == Move.FOUNDED:
        store(teams[entry.team], _unknown(p, centre, p.start_sd, entry.day))
    elif entry.move == Move.JOINED:
        base, count = centre + p.new_gap, entry.stop - entry.first
        for i in range(entry.first, entry.stop):
            gone = named(Team, teams[replaced[i]])
            base += p.new_inherit * (gone.base + gone.form - centre) / count
        was_here = team.var_base > 0
        base += was_here * p.new_memory * (team.base - base)
        store(teams[entry.team], _unknown(p, base, p.new_sd if count else p.start_sd, entry.day))
    else:
        stayed = entry.move == Move.STAYED
        keep, sd = (p.summer_keep, p.summer_sd) if stayed else (p.move_keep, p.move_sd)
        gain = p.promotion_gain * (entry.move == Move.PROMOTED)
        renewed = Team(
            base=centre + keep * (team.base - centre) + gain,
            form=team.form,
            var_base=keep * keep * team.var_base + sd * sd,
            cov=keep * team.cov,
            var_form=team.var_form,
            pace=team.pace,
            var_pace=team.var_pace,
            finishing=p.finishing_keep * team.finishing,
            ground=_GROUND_KEEP * team.ground,
            slack=0.0,
            day=team.day,
        )
        store(teams[entry.team], renewed)


@inline
def _unknown(p: FilterSettings, base: Number, sd: Number, day: Number) -> Team:
    return Team(
        base,
        0.0,
        sd * sd,
        0.0,
        p.form_sd * p.form_sd,
        0.0,
        p.pace_sd * p.pace_sd,
        0.0,
        0.0,
        0.0,
        day,
    )


def team_of(fields: Mapping[str, Number]) -> Team:
    return Team(*(fields[name] for name in Team._fields))


def strength_covariance(
    p: FilterSettings, teams: Sequence[Team], today: int, days: Sequence[float], least_sd: float = 0
) -> NDArray[np.float64]:
    """[team, day, day] for the error in each strength: base lasts, and form fades."""
    aged = as_python(predict)
    # Once they stand on the same day, all teams age together, as one team of arrays.
    every = Team(*np.transpose([aged(p, team, today) for team in teams]))
    lacking = np.maximum(least_sd**2 - as_python(variance)(every), 0)
    every = every._replace(var_base=every.var_base + lacking, day=today)
    found = np.empty((len(teams), len(days), len(days)))
    for i, day in enumerate(days):
        then = aged(p, every, day)
        # A covariance with the strength of that day ages just as the mean does.
        fading = np.exp((day - np.array(days[i:])) / p.form_days)
        shared = (then.var_base + then.cov)[:, None] + np.outer(then.var_form + then.cov, fading)
        found[:, i, i:] = found[:, i:, i] = shared
    return found
