"""From two teams to two Poisson rates, and from those to the three outcomes."""

from typing import Any, NamedTuple

from formbook.matches.models.goals.teams import Team, aged, variance
from formbook.numerics.compile import inline
from formbook.numerics.lanes import Number, named, store
from formbook.numerics.vector_math import exp

_GOALS_SUMMED = 10  # of the weaker side: every term needs both sides to reach its count
_WIDEST_GAP = 6.0
_LEAST_CHANCE = 1e-5


class League(NamedTuple):
    """How far a league has drifted from the starting settings."""

    level: Number
    advantage: Number
    draw_boost: Number
    matches: Number


class Expected(NamedTuple):
    p_home: Number
    p_draw: Number
    p_away: Number
    home_rate: Number
    away_rate: Number
    level: Number  # the mean of the rates' logarithms
    gap: Number  # their difference


@inline
def forecast(p: Any, match: Any, teams: Any, leagues: Any) -> Any:
    home = aged(p, named(Team, teams[match.home]), match.day)
    away = aged(p, named(Team, teams[match.away]), match.day)
    store(teams[match.home], home)
    store(teams[match.away], away)
    league = named(League, leagues[match.league])

    gap = home.base + home.form - away.base - away.form + p.tier_gap * match.unshown_tiers
    gap += match.at_home * (home_advantage(p, leagues, match.league) + home.ground + away.ground)
    gap -= p.idle_cost * match.idleness
    gap /= 1.0 + p.caution * (variance(home) + variance(away))
    return expect(p, league, gap, 0.5 * (home.pace + away.pace))


@inline
def home_advantage(p: Any, leagues: Any, league: int) -> Number:
    """The last row of `leagues` is the drift that they share, as when crowds stay away."""
    return (
        p.advantage
        + named(League, leagues[league]).advantage
        + named(League, leagues[-1]).advantage
    )


@inline
def expect(p: Any, league: Any, gap: Number, pace: Number) -> Any:
    """The match in which the home team is `gap` stronger, all told."""
    gap = max(min(gap, _WIDEST_GAP), -_WIDEST_GAP)
    level = p.level + league.level + pace - p.easing * gap * gap
    home_rate, away_rate = exp(level + 0.5 * gap), exp(level - 0.5 * gap)
    win, draw, loss = poisson_outcomes(home_rate, away_rate)
    draw *= max(1.0 + p.draw_boost + league.draw_boost, 0.2)
    scale = 1.0 / (win + draw + loss)
    return Expected(win * scale, draw * scale, loss * scale, home_rate, away_rate, level, gap)


@inline
def poisson_outcomes(home_rate: Number, away_rate: Number) -> tuple[Number, Number, Number]:
    """The chances that the first of two Poisson counts is higher, equal and lower."""
    home, away = exp(-home_rate), exp(-away_rate)  # the chance of exactly k goals
    home_more, away_more = 1.0 - home, 1.0 - away  # and of more than k
    win, draw, loss = away * home_more, home * away, home * away_more
    for k in range(1, _GOALS_SUMMED):
        home *= home_rate * (1 / k)
        away *= away_rate * (1 / k)
        home_more -= home
        away_more -= away
        win += away * home_more
        draw += home * away
        loss += home * away_more
    return max(win, _LEAST_CHANCE), draw, max(loss, _LEAST_CHANCE)
