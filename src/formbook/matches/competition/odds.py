"""The frames that the counts become. docs/season.md describes their columns."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.competition.counts import Counts, Tally
from formbook.matches.competition.runs import Runs

BRACKET = {"stage": pl.String, "tie": pl.Int64, "side": pl.Int64, "place": pl.String}
BRACKET |= {"team": pl.String, "p": pl.Float64}


def odds(tally: Tally, counts: Counts) -> pl.DataFrame:
    """A row for each team, in order of expected finish."""
    stages, season, today, total = tally.stages, tally.stages.season, tally.today, counts.runs
    races = dict(zip(tally.races, counts.races / total, strict=True))
    unknown = pl.Series([None] * today.size, dtype=pl.Float64)
    has_places = season.rules.meetings != 0
    places = counts.places.T / total if has_places else [unknown]
    points, played, wins, scored, conceded = today.totals[..., 0].astype(np.int64)
    draws, tenths = _draws(today), 10 * counts.points.cumsum(axis=1)
    expected = counts.points @ np.arange(counts.points.shape[1]) / total
    group_of = {team: name for name, teams in season.groups.items() for team in teams}
    listed = len(season.remaining) - len(season.added)

    def position(tables: list[str]) -> Any:
        if not tables:
            return unknown.cast(pl.Int64)
        return today.places_in(tables)[:, 0].astype(np.int64) + 1

    columns: dict[str, Any] = {
        "league": season.league,
        "team": pl.Series(season.teams),
        "points": points,
        "expected_points": expected - stages.deducted,
        "p_title": races.get("p_title", unknown),
        "p_relegation": races.get("p_relegation", unknown if season.relegated is None else 0.0),
        **{f"p_{place}": own for place, own in enumerate(places, 1)},
        "season": season.name,
        "position": position(tally.tables),
        "played": played,
        "goal_difference": scored - conceded,
        "deducted": stages.deducted.astype(np.int64),
        "points_low": (tenths > total).argmax(axis=1) - stages.deducted,
        "points_high": (tenths >= 9 * total).argmax(axis=1) - stages.deducted,
        **{name: own for name, own in races.items() if name != "p_1"},
        "tiebreaks": " ".join(season.rules.tiebreaks),
        "relegation_places": season.relegated or 0,
        "fixtures_listed": listed,
        "fixtures_added": stages.left - listed,
        "group": pl.Series([group_of.get(team) for team in season.teams], dtype=pl.String),
        "group_position": position(list(season.groups)),
        "wins": wins,
        "draws": draws,
        "losses": played - wins - draws,
        "expected_wins": counts.wins / total,
    }
    keys = [columns["position"], counts.places @ np.arange(counts.places.shape[1]) * has_places]
    if season.title == "final" and not season.has_table:
        keys += [-races[it] for it in (*tally.steps, "p_title")]
    order = np.lexsort(keys)
    return pl.DataFrame([_column(name, it, order) for name, it in columns.items()])


def bracket(tally: Tally, counts: Counts) -> pl.DataFrame:
    """A row for each team that can take each side of each tie, with its chance of doing so."""
    sides = [
        (it.stage.name, side // 2 + 1, side % 2 + 1, label or None)
        for it in tally.stages.rounds
        for side, label in enumerate(it.pairing.labels)
    ]
    rows = [
        (*side, tally.stages.season.teams[team], own[team] / counts.runs)
        for side, own in zip(sides, counts.sides, strict=True)
        for team in np.argsort(-own, kind="stable")[: np.count_nonzero(own)]
    ]
    return pl.DataFrame(rows, BRACKET, orient="row")


def stacked(frames: list[pl.DataFrame]) -> pl.DataFrame:
    """A place that a league lacks has no chance; a race that it lacks is null."""
    widest = max(frames, key=lambda it: it.columns.index("season")).columns
    leading = widest[: widest.index("points_high") + 1]
    places = leading[leading.index("p_1") : leading.index("season")]
    filled = pl.when(pl.col("p_1").is_not_null()).then(pl.col(places).fill_null(0)).name.keep()
    rows = pl.concat(frames, how="diagonal", rechunk=True).with_columns(filled)
    races = [name for name in rows.columns if name.startswith("p_") and name not in leading]
    return rows.select(*leading, *races, pl.exclude(*leading, *races))


def _column(name: str, values: Any, order: NDArray[np.intp]) -> pl.Series:
    """From a value for each team, or one for all."""
    return pl.Series(name, [values] * len(order) if np.isscalar(values) else values[order])


def _draws(today: Runs) -> NDArray[np.intp]:
    games = today.games
    home, away = games.scores[:, :2, 0].T
    drawn = games.teams[games.schedule.sides[(home == away) & (home >= 0)], 0]
    return np.bincount(drawn.ravel(), minlength=today.size)
