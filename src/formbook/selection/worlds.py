"""The world layer: run many independent searches, and let their winners vote."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from formbook.messages import Progress, counted, no_progress, notice
from formbook.numerics.workers import thread_pool, worker_count
from formbook.selection.fitness import PICK
from formbook.selection.learners import Models, Stop, find_learner
from formbook.selection.problem import Problem, checked_labels, checked_table, pose, run_worlds
from formbook.selection.settings import THESIS, Settings
from formbook.selection.subsets import EMPTY, Floats

Task = TypeVar("Task")
Found = TypeVar("Found")


@dataclass(frozen=True)
class Fitted:
    """A learner trained on one or more subsets of a table's columns."""

    models: Models
    features: int

    def probabilities(self, x: ArrayLike) -> Floats:
        """Each model's probability for each row, as [model, row]."""
        return self.models.predict(checked_table(x, self.features)).astype(np.float64)

    def probability(self, x: ArrayLike) -> Floats:
        """The models' mean probability for each row."""
        return self.probabilities(x).mean(axis=0)

    def votes(self, x: ArrayLike) -> NDArray[np.int64]:
        """How many of the models pick each row."""
        return (self.probabilities(x) > PICK).sum(axis=0)


@dataclass(frozen=True)
class Ensemble(Fitted):
    """One model for each world, trained on all rows with that world's best subset."""

    subsets: tuple[tuple[int, ...], ...]
    fitness: Floats
    """Each winner's fitness. As the best of many tries it flatters: it is not accuracy."""
    scored: int
    """How many subsets were cross-validated in all."""

    @property
    def frequency(self) -> Floats:
        """For each column, the share of worlds whose winner holds it."""
        wins = np.bincount(np.concatenate(self.subsets), minlength=self.features)
        return wins / len(self.subsets)


def search(
    x: ArrayLike,
    y: ArrayLike,
    learner: Any = "naive-bayes",
    settings: Settings = THESIS,
    *,
    seed: int = 1,
    jobs: int | None = None,
    pinned: Sequence[int] = (),
    groups: ArrayLike | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> Ensemble:
    """Search for the subsets of columns with which `learner` best finds the rows where `y` is true.

    `learner` is one of `LEARNERS` or a scikit-learn classifier. The `pinned` columns join every
    subset, and rows that share a value of `groups` share a fold. The worlds run on `executor`, or
    else on `jobs` threads; the result is the same either way. `progress` counts worlds.
    """
    problem = pose(x, y, learner, settings, seed, pinned, groups)
    _say_if_too_small(problem)
    with thread_pool(jobs) if executor is None else nullcontext(executor) as pool:
        winners = run_tasks(
            partial(run_worlds, problem), _tasks(problem), settings.worlds, pool, progress
        )
    choices, fitness, scored = zip(*winners, strict=True)
    chosen = (np.union1d(problem.pinned, problem.free.take(choice)) for choice in choices)
    subsets = tuple(tuple(columns.tolist()) for columns in chosen)
    if settings.fitness == "thesis" and not any(fitness):
        notice(
            "No subset picked a positive row in cross-validation, so the winners are arbitrary. "
            "Try the fitness 'auc', or another learner."
        )
    slots = max(map(len, subsets))
    padded = np.array([row + (EMPTY,) * (slots - len(row)) for row in subsets], np.int32)
    models = problem.learner.fit(problem.x, problem.y, padded, seed)
    return Ensemble(models, problem.x.shape[1], subsets, np.array(fitness), sum(scored))


def fit_learner(
    x: ArrayLike, y: ArrayLike, learner: Any = "naive-bayes", *, seed: int = 1
) -> Fitted:
    """Train a learner on all columns, with no search."""
    table = checked_table(x)
    every_column = np.arange(table.shape[1], dtype=np.int32)[None]
    models = find_learner(learner).fit(table, checked_labels(y, len(table)), every_column, seed)
    return Fitted(models, table.shape[1])


def estimate_seconds(
    x: ArrayLike,
    y: ArrayLike,
    learner: Any = "naive-bayes",
    settings: Settings = THESIS,
    *,
    jobs: int | None = None,
) -> float:
    """About how long `search` takes on idle cores, from timing the start of a typical world."""
    spread = settings.size_range + settings.size_growth * (settings.civilizations - 1) / 2
    size = settings.min_size + int(spread * 0.55)  # over the mean, as cost grows faster than size
    typical = replace(settings, min_size=size, size_range=0, size_growth=0)
    problem = pose(x, y, learner, typical, seed=1)
    worlds = _tasks(problem)[0]

    def seconds(**changes: Any) -> float:
        start = time.thread_time()
        run_worlds(replace(problem, settings=replace(typical, **changes)), worlds, Stop())
        return time.thread_time() - start

    seconds(civilizations=1, generations=1, population=4)  # loads the kernels
    task = seconds(generations=1) * settings.generations
    if task < 1:  # then setting up the folds weighs too much in one generation
        task = seconds()
    return task * math.ceil(len(_tasks(problem)) / worker_count(jobs))


def _say_if_too_small(problem: Problem) -> None:
    features, settings = len(problem.free), problem.settings
    if features <= settings.min_size:
        notice(
            f"With {counted(features, 'feature')} to choose from and a least size of "
            f"{settings.min_size}, every subset holds them all. "
            "Lower min_size to search among them."
        )
    if (rarer := np.bincount(problem.y).min()) < settings.folds:
        notice(
            f"Only {rarer} rows are of the rarer class, so some of the {settings.folds} folds "
            "test none. Expect the winners to be mostly chance."
        )


def _tasks(problem: Problem) -> list[range]:
    worlds = range(problem.settings.worlds)
    step = min(problem.learner.worlds_at_once(problem.x), problem.worlds_in_memory)
    return [worlds[first : first + step] for first in worlds[::step]]


def run_tasks(
    run: Callable[[Task, Stop], list[Found]],
    tasks: Iterable[Task],
    worlds: int,
    pool: Executor,
    progress: Progress,
) -> list[Found]:
    """Each task gives the winners of some of the worlds. They come back in the tasks' order."""
    stop, futures, done = Stop(), [], 0
    try:
        progress(done, worlds)
        for task in tasks:
            futures.append(pool.submit(run, task, stop))
        pending = set(futures)
        while pending:
            # Without a timeout, the wait can sleep through Ctrl-C until a world ends.
            finished, pending = wait(pending, timeout=0.1, return_when=FIRST_COMPLETED)
            for future in finished:
                done += len(future.result())
                progress(done, worlds)
        return [winner for future in futures for winner in future.result()]
    finally:
        stop.requested = True
        for future in futures:
            future.cancel()
