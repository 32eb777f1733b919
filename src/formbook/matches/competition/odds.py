"""Counting what happened in the runs, and the frames that the counts become."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from formbook.matches.competition.games import WINS
from formbook.matches.competition.places import TABLE
from formbook.matches.competition.rounds import Round
from formbook.matches.competition.rules import column_for
from formbook.matches.competition.runs import Coming, Runs
from formbook.matches.competition.stages import Stages
from formbook.messages import InputError
from formbook.numerics.workers import one_blas_thread

BRACKET = {"stage": pl.String, "tie": pl.Int64, "side": pl.Int64, "place": pl.String}
BRACKET |= {"team": pl.String, "p": pl.Float64}


class Counts(NamedTuple):
    """Numbers of runs. Batches add up field by field."""

    places: NDArray[np.int64]  # [team, place]
    points: NDArray[np.int64]  # [team, points before deductions]
    wins: NDArray[np.int64]  # [team]
    races: NDArray[np.int64]  # [race, team]
    sides: NDArray[np.int64]  # [side of a tie, through all rounds, team]
    results: NDArray[np.float64]  # [coming match, home win or draw or away win]
    races_by_result: NDArray[np.float64]  # [coming match, result, race, team]

    @property
    def runs(self) -> int:
        return int(self.places[0].sum())


class Odds:
    """A *race* is anything that teams play for, under the name of its column."""

    def __init__(self, stages: Stages, with_importance: bool = False) -> None:
        self.stages, season = stages, stages.season
        self._tables = list(season.groups) if season.rules.groups else [TABLE]
        self.today = stages.today()
        self._sizes = np.zeros((len(season.teams), 1), np.int32)  # of each team's table
        for name in self._tables:
            self._sizes[self.today.placed[name][:, 0]] = len(self.today.placed[name])
        smallest = self._sizes.min()
        if (season.relegated or 0) >= smallest:
            raise InputError(
                f"{season.league} has {smallest} teams, so {season.relegated} cannot go down."
            )
        for place in (it for ends in season.rules.zones.values() for it in ends):
            if not 1 <= abs(place) <= smallest:
                raise InputError(
                    f"{season.league} has {smallest} teams, so no place {place}. Correct the rules."
                )
        matches = len(season.teams) * sum(it.stage.meetings or 0 for it in stages.tables)
        matches += int(np.bincount(self.today.games.schedule.sides.ravel()).max(initial=0))
        rules = season.rules
        most = max(rules.win, rules.draw, rules.overtime_win or 0, rules.overtime_loss)
        self._most_points = matches * most + int(stages.deducted.max()) + 1
        coming = (match for stage in [stages.first, *stages.later] for match in stage.coming)
        self.coming: list[Coming] = list(coming) if with_importance else []
        self.races: list[str] = []

    def count(self, runs: Runs) -> Counts:
        places = self._places(runs, self._tables)
        races = dict(self._races(runs, places))
        self.races = list(races)
        won = np.array(list(races.values()), bool).reshape(len(races), runs.size, runs.count)
        sides = [runs.entered[it.stage.name] for it in self.stages.rounds]
        results = np.array(
            [runs.results[it] == sign for it in self.coming for sign in (1, 0, -1)], np.float32
        ).reshape(len(self.coming), 3, runs.count)
        by_result = np.zeros((*results.shape[:2], *won.shape[:2]))
        if self.coming:
            with one_blas_thread():
                by_result += np.tensordot(results, won.astype(np.float32), (2, 2))
        return Counts(
            places=_histogram(places, int(self._sizes.max())),
            points=_histogram(runs.points + self.stages.deducted[:, None], self._most_points),
            wins=runs.totals[WINS].sum(axis=1),
            races=np.count_nonzero(won, axis=2),
            sides=_histogram(np.concatenate([places[:0], *sides]), runs.size),
            results=results.sum(axis=2, dtype=np.float64),
            races_by_result=by_result,
        )

    def frame(self, counts: Counts) -> pl.DataFrame:
        """A row for each team, in order of expected finish."""
        stages, season, total = self.stages, self.stages.season, counts.runs
        size, today = len(season.teams), self.today
        reached = 10 * counts.points.cumsum(axis=1)
        races = dict(zip(self.races, counts.races / total, strict=True))
        unknown = pl.Series([None] * size, dtype=pl.Float64)
        position = self._places(today, self._tables)[:, 0].astype(np.int64) + 1
        has_table = season.rules.meetings != 0
        _, played, wins, scored, conceded = today.totals[..., 0].astype(np.int64)
        draws = _draws(today)
        group_of = {team: name for name, teams in season.groups.items() for team in teams}
        listed = len(season.remaining) - len(season.added)
        columns: dict[str, Any] = {
            "league": season.league,
            "team": pl.Series(season.teams),
            "points": today.points[:, 0].astype(np.int64),
            "expected_points": counts.points @ np.arange(self._most_points) / total
            - stages.deducted,
            "p_title": races.pop("p_title", unknown),
            "p_relegation": races.pop("p_relegation", unknown if season.relegated is None else 0.0),
            **{
                f"p_{place + 1}": own / total if has_table else unknown
                for place, own in enumerate(counts.places.T[: None if has_table else 1])
            },
            "season": season.name,
            "position": position,
            "played": played,
            "goal_difference": scored - conceded,
            "deducted": stages.deducted.astype(np.int64),
            "points_low": (reached > total).argmax(axis=1) - stages.deducted,
            "points_high": (reached >= 9 * total).argmax(axis=1) - stages.deducted,
            **{name: own for name, own in races.items() if name != "p_1"},
            "tiebreaks": " ".join(season.rules.tiebreaks),
            "relegation_places": season.relegated or 0,
            "fixtures_listed": listed,
            "fixtures_added": stages.left - listed,
            "group": pl.Series([group_of.get(team) for team in season.teams], dtype=pl.String),
            "group_position": self._places(today, list(season.groups))[:, 0].astype(np.int64) + 1
            if season.groups
            else unknown.cast(pl.Int64),
            "wins": wins,
            "draws": draws,
            "losses": played - wins - draws,
            "expected_wins": counts.wins / total,
        }
        finish = counts.places @ np.arange(counts.places.shape[1]) * has_table
        keys = [position, finish]
        if season.title == "final" and (season.rules.groups or not has_table):
            keys += [-counts.races[self.races.index(it)] for it in (*self.steps, "p_title")]
        order = np.lexsort(keys)
        return pl.DataFrame([_column(name, it, order) for name, it in columns.items()])

    def bracket(self, counts: Counts) -> pl.DataFrame:
        """A row for each team that can take each side of each tie, with its chance of doing so."""
        sides = [
            (it.stage.name, side // 2 + 1, side % 2 + 1, label or None)
            for it in self.stages.rounds
            for side, label in enumerate(it.pairing.labels)
        ]
        rows = [
            (*side, self.stages.season.teams[team], own[team] / counts.runs)
            for side, own in zip(sides, counts.sides, strict=True)
            for team in np.argsort(-own, kind="stable")[: np.count_nonzero(own)]
        ]
        return pl.DataFrame(rows, BRACKET, orient="row")

    @cached_property
    def steps(self) -> dict[str, list[str]]:
        """The columns of how far a team gets, each with its stages."""
        found: dict[str, list[str]] = {}
        for each in self.stages.later:
            if name := each.stage.column or (isinstance(each, Round) and each.stage.name):
                found.setdefault(column_for(name), []).append(each.stage.name)
        return found

    def _places(self, runs: Runs, tables: list[str]) -> NDArray[np.int32]:
        places = np.empty(runs.lots.shape, np.int32)
        for name in tables:
            runs.places(runs.placed[name], places)
        return places

    def _races(self, runs: Runs, places: NDArray[np.int32]) -> Iterator[tuple[str, Any]]:
        season, rounds = self.stages.season, self.stages.rounds
        rules = season.rules
        if season.title == "table":
            yield "p_title", places == 0
        elif season.title == "unknown":
            yield "p_1", places == 0
        elif season.title == "final":
            yield "p_title", runs.has(runs.placed[f"W {rounds[-1].stage.name}"])
        promoting = [runs.placed[f"W {it.stage.name}"] for it in rounds if it.stage.promotes]
        if rules.promoted or promoting:
            by_play_off = [runs.has(winners) for winners in promoting]
            yield "p_promoted", np.any([places < rules.promoted, *by_play_off], axis=0)
        if rules.divisions:
            yield "p_division", runs.has(np.array([runs.placed[it][0] for it in season.groups]))
        for name, ends in rules.zones.items():
            one, other = (end - 1 if end > 0 else self._sizes + end for end in ends)
            inside = (places >= np.minimum(one, other)) & (places <= np.maximum(one, other))
            yield column_for(name), inside
        further, reached = np.zeros(places.shape, bool), []
        for column, names in reversed(self.steps.items()):
            further = further | runs.has(np.concatenate([runs.entered[name] for name in names]))
            reached.append((column, further))
        zones = set(map(column_for, rules.zones))  # which keep their columns
        yield from (race for race in reversed(reached) if race[0] not in zones)
        if season.relegated:
            yield "p_relegation", places >= self._sizes - season.relegated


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


def _histogram(values: NDArray[Any], size: int) -> NDArray[np.int64]:
    """[row, value] from [row, run]."""
    cells = values + size * np.arange(len(values))[:, None]
    return np.bincount(cells.ravel(), minlength=len(values) * size).reshape(len(values), size)


def _draws(today: Runs) -> NDArray[np.intp]:
    games = today.games
    home, away = games.scores[:, :2, 0].T
    drawn = games.teams[games.schedule.sides[(home == away) & (home >= 0)], 0]
    return np.bincount(drawn.ravel(), minlength=today.size)
