"""The chance of going through a tie that must have a winner, for any model."""

import math
import re
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.engine.spec import Spec
from formbook.matches.leagues.standings import appearances
from formbook.matches.results import Results
from formbook.matches.score_grids import EXTRA_TIME, score_grids, score_unit
from formbook.matches.sport import Sport
from formbook.messages import InputError, notice, some

FirstLeg = tuple[int, int] | str
"""Such as (2, 1) or "2-1": the goals of the second leg's home team, and then its opponent's."""

_CHUNK = 50  # grids in memory at once


def advancing(
    spec: Spec, priced: pl.DataFrame, results: Results, sport: Sport, first_leg: FirstLeg | None
) -> pl.Series:
    """With the `first_leg` given, or else with those that the results show."""
    if first_leg and len(priced) > 1:
        raise InputError("A first leg belongs to one tie. Name its second leg with --match.")
    leads = np.full(len(priced), float(_lead(first_leg or (0, 0))))
    if not first_leg:
        leads = (_leads_in if sport.goal_like else _outside_series)(results.matches, priced)
    chances = p_advance(spec, priced, sport, np.nan_to_num(leads))
    return pl.Series("p_advance", np.where(np.isnan(leads), np.nan, chances))


def _outside_series(matches: pl.DataFrame, fixtures: pl.DataFrame) -> NDArray[np.float64]:
    """No lead, or NaN where the two teams have more than one play-off game that season."""
    pair = {"one": pl.min_horizontal("home", "away"), "other": pl.max_horizontal("home", "away")}
    tie = ["league", "season", *pair]
    games = matches.filter("playoff").with_columns(**pair).group_by(tie).len("games")
    rows = fixtures.with_columns(**pair).join(games, tie, "left", maintain_order="left")
    is_series = ((rows["games"] > 1) & rows["playoff"]).fill_null(False)
    if names := [
        f"{home} v {away}" for home, away in rows.filter(is_series)["home", "away"].rows()
    ]:
        notice(f"One game of a series does not say who goes through: {some(names)}.")
    return np.where(is_series, np.nan, 0)


def _leads_in(matches: pl.DataFrame, fixtures: pl.DataFrame) -> NDArray[np.float64]:
    """What each home team brings from a first leg. It is NaN while both legs are to be played."""
    leads, counted, waiting = np.zeros(len(fixtures)), [], []
    legs = _legs(matches.filter(pl.col("league").is_in(fixtures["league"].unique().implode())))
    for i, match in enumerate(fixtures.select("date", "league", "home", "away").iter_rows()):
        if other := legs.get(match):
            (*_, home, away), (scored, conceded) = match, other
            if scored is None or conceded is None:
                leads[i] = np.nan
                waiting.append(f"{home} v {away}")
            else:
                leads[i] = scored - conceded
                counted.append(f"{away} {conceded}–{scored} {home}")
    if counted:
        notice(f"Counted as first legs: {some(counted)}.")
    if waiting:
        notice(f"Two legs are still to play, so simulate gives who goes through: {some(waiting)}.")
    return leads


def _legs(matches: pl.DataFrame) -> dict[tuple[Any, ...], tuple[int | None, int | None]]:
    """For each leg of a tie, what its home team scored and conceded in the other leg.

    Two teams have legs where they meet on each one's ground, with no other match in between.
    """
    sides = appearances(matches, "home", "away")
    own = ("league", "season", "playoff", "team")
    other = pl.col("match", "home", "away", "scored", "conceded")
    beside = pl.concat(
        sides.with_columns(other.shift(step).over(own).name.prefix("other_")) for step in (-1, 1)
    )
    legs = (
        beside.filter(other_home=pl.col("away"), other_away=pl.col("home"))
        .filter(pl.len().over("match", "other_match") == 2, team=pl.col("home"))
        .select("date", "league", "home", "away", "other_scored", "other_conceded")
    )
    return {row[:4]: row[4:] for row in legs.collect().rows()}


def _lead(first_leg: FirstLeg) -> int:
    text = first_leg if isinstance(first_leg, str) else "-".join(map(str, first_leg))
    if not (score := re.fullmatch(r"\s*([0-9]{1,3})\s*[-–:]\s*([0-9]{1,3})\s*", text)):
        raise InputError(f"The first leg {text!r} is not a score such as 2-1.")
    return int(score[1]) - int(score[2])


def p_advance(spec: Spec, priced: pl.DataFrame, sport: Sport, lead: Any = 0) -> NDArray[np.float64]:
    """For the home team of each forecast, when it brings this lead, or its own, from a first leg.

    A level tie has extra time, in which each goal of a match has a third of its chance, and then
    a shoot-out with even chances. Away goals count no extra.
    """
    found, leads = [np.empty(0)], np.broadcast_to(lead, len(priced))[:, None, None]
    for first in range(0, len(priced), _CHUNK):
        grids = score_grids(spec, priced[first : first + _CHUNK])
        home, away = map(np.arange, grids.shape[1:])
        margin = home[:, None] - away
        aggregate = leads[first : first + _CHUNK] + score_unit(spec, sport) * margin
        # The chance of winning from level, when a whole match would have had each score.
        from_level = _thinned(len(home)) @ ((np.sign(margin) + 1) / 2) @ _thinned(len(away)).T
        won, level, later = (
            (grids * it).sum(axis=(1, 2)) for it in (aggregate > 0, aggregate == 0, from_level)
        )
        found.append(won + level * later)
    return np.concatenate(found)


def _thinned(size: int) -> NDArray[np.float64]:
    """[goals in a match, goals in extra time]"""
    kept, lost = EXTRA_TIME, 1 - EXTRA_TIME
    return np.array(
        [
            [math.comb(n, k) * kept**k * lost ** max(n - k, 0) for k in range(size)]
            for n in range(size)
        ]
    )
