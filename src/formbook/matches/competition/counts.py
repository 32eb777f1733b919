"""Counting what happened in the runs. A *race* is anything that teams play for."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from formbook.matches.competition.games import WINS
from formbook.matches.competition.places import TABLE
from formbook.matches.competition.rules import column_for
from formbook.matches.competition.runs import Runs
from formbook.matches.competition.stages import Stages
from formbook.matches.leagues.naming import heading
from formbook.messages import InputError
from formbook.numerics.workers import one_blas_thread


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


class Tally:
    """What is counted in one season. Each race goes by the name of its column."""

    def __init__(self, stages: Stages, with_importance: bool = False) -> None:
        self.stages, season, rules = stages, stages.season, stages.season.rules
        self.today = stages.today()
        self.tables = list(season.groups) if rules.groups else [TABLE]
        self.sizes = np.zeros((len(season.teams), 1), np.int32)  # of each team's table
        for name in self.tables:
            self.sizes[self.today.placed[name][:, 0]] = len(self.today.placed[name])
        self._check_places()
        self.steps: dict[str, list[str]] = {}  # the races to get this far, each with its stages
        for each in stages.later:
            if each.stage.column or not each.stage.is_table:
                column = column_for(each.stage.column or each.stage.name)
                self.steps.setdefault(column, []).append(each.stage.name)
        self.promoting = [it.stage.name for it in stages.rounds if it.stage.promotes]
        self.zones = self._zones()
        races = ["p_1" if season.title == "unknown" else "p_title"]
        races += ["p_promoted"] if rules.promoted or self.promoting else []
        races += ["p_division"] if rules.divisions else []
        races += [*map(column_for, rules.zones), *self.steps]
        races += ["p_relegation"] if season.relegated else []
        self.races = list(dict.fromkeys(races))

        everywhere = (match for stage in [stages.first, *stages.later] for match in stage.coming)
        self.coming = list(everywhere) if with_importance else []
        self.with_importance = with_importance
        matches = len(season.teams) * sum(it.stage.meetings or 0 for it in stages.tables)
        matches += int(np.bincount(self.today.games.schedule.sides.ravel()).max(initial=0))
        self._most_points = matches * max(rules.worth) + int(stages.deducted.max()) + 1

    def count(self, runs: Runs) -> Counts:
        places = runs.places_in(self.tables)
        winners = self._winners(runs, places)
        won = np.array([winners[race] for race in self.races])
        sides = [it.as_shown(runs) for it in self.stages.rounds]
        results = np.array(
            [runs.results[it] == sign for it in self.coming for sign in (1, 0, -1)], np.float32
        ).reshape(len(self.coming), 3, runs.count)
        by_result = np.zeros((*results.shape[:2], *won.shape[:2]))
        if self.coming:
            with one_blas_thread():
                by_result += np.tensordot(results, won.astype(np.float32), (2, 2))
        return Counts(
            places=_histogram(places, int(self.sizes.max())),
            points=_histogram(runs.points + self.stages.deducted[:, None], self._most_points),
            wins=runs.totals[WINS].sum(axis=1),
            races=np.count_nonzero(won, axis=2),
            sides=_histogram(np.concatenate([places[:0], *sides]), runs.size),
            results=results.sum(axis=2, dtype=np.float64),
            races_by_result=by_result,
        )

    def _check_places(self) -> None:
        season, smallest = self.stages.season, self.sizes.min()
        league = heading(season.league)
        if (season.relegated or 0) >= smallest:
            raise InputError(
                f"{league} has {smallest} teams, so {season.relegated} cannot go down."
            )
        for place in (it for ends in season.rules.zones.values() for it in ends):
            if not 1 <= abs(place) <= smallest:
                raise InputError(
                    f"{league} has {smallest} teams, so no place {place}. Correct the rules."
                )

    def _zones(self) -> dict[str, tuple[Any, Any]]:
        """The races that a place in the table wins, with the first and last such place, from 0."""
        season, zones = self.stages.season, dict[str, tuple[Any, Any]]()
        if season.title != "final":
            zones["p_title" if season.title == "table" else "p_1"] = 0, 0
        if season.rules.promoted or self.promoting:
            zones["p_promoted"] = 0, season.rules.promoted - 1
        for name, ends in season.rules.zones.items():
            one, other = (end - 1 if end > 0 else self.sizes + end for end in ends)
            zones[column_for(name)] = np.minimum(one, other), np.maximum(one, other)
        if season.relegated:
            zones["p_relegation"] = self.sizes - season.relegated, self.sizes - 1
        return zones

    def _winners(self, runs: Runs, places: NDArray[np.int32]) -> dict[str, NDArray[np.bool_]]:
        """[team, run] for each race."""
        season, found = self.stages.season, {}
        further = np.zeros(places.shape, bool)
        for step, names in reversed(self.steps.items()):
            entered = np.concatenate([runs.entered[name] for name in names])
            found[step] = further = further | runs.has(entered)
        if season.title == "final":
            found["p_title"] = runs.has(runs.placed[f"W {self.stages.rounds[-1].stage.name}"])
        if season.rules.divisions:
            found["p_division"] = runs.has(np.array([runs.placed[it][0] for it in season.groups]))
        for zone, (first, last) in self.zones.items():
            found[zone] = (first <= places) & (places <= last)
        for name in self.promoting:
            found["p_promoted"] |= runs.has(runs.placed[f"W {name}"])
        return found


def _histogram(values: NDArray[Any], size: int) -> NDArray[np.int64]:
    """[row, value] from [row, run]."""
    cells = values + size * np.arange(len(values))[:, None]
    return np.bincount(cells.ravel(), minlength=len(values) * size).reshape(len(values), size)
