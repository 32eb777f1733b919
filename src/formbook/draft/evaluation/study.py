"""The thesis's experiment, with every selector judged on the same test players."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from itertools import product
from typing import Any, NamedTuple

import msgspec
import numpy as np
import polars as pl

from formbook.draft.caveats import tell_left_out
from formbook.draft.evaluation.metrics import auc
from formbook.draft.labels import THESIS_LABELS, Label, as_label
from formbook.draft.methods.classifiers import Evolve, Task, evolve, forest
from formbook.draft.methods.dispatch import part
from formbook.draft.methods.prediction import Run
from formbook.draft.positions import STUDIED_POSITIONS
from formbook.draft.ranking import order_score, positions_to_rank
from formbook.draft.reading.tables import Tables, as_tables
from formbook.draft.training import PlayerPool, gather
from formbook.messages import InputError, Progress, no_progress, notice
from formbook.numerics.intervals import share_interval
from formbook.selection import LEARNERS, Settings, estimate_seconds, fit_learner
from formbook.selection.fitness import PICK
from formbook.selection.settings import THESIS
from formbook.tables.cache import Entry

_COLUMNS = {
    **dict.fromkeys(["position", "label", "selector", "learner"], pl.String),
    **dict.fromkeys(["worlds", "hits", "picks", "undrafted"], pl.Int64),
    **dict.fromkeys(["mean_round", "auc", "value_correlation", "training_rate"], pl.Float64),
}

VERSION = 1


class SearchResult(msgspec.Struct, frozen=True):
    """For each test player."""

    version: int
    alone: list[float]
    """The learner's probability from all the features."""
    probability: list[float]
    votes: list[int]


class StudySearch(NamedTuple):
    """One of the study's searches, kept on disk so that an interrupted study can resume."""

    position: str
    task: Task
    method: Evolve
    seed: int

    @property
    def entry(self) -> Entry[SearchResult]:
        """Named for everything that decides the result: numbers, settings, seed and code."""
        search = (self.method.learner, self.method.settings, self.seed)
        return Entry("study", SearchResult, VERSION, search, *_key(self.task))

    def run(self, jobs: int | None, progress: Progress) -> SearchResult:
        task = self.task
        alone = fit_learner(task.x, task.hit, self.method.learner, seed=self.seed)
        searched = evolve(task, self.method, Run(seed=self.seed, jobs=jobs), progress)
        result = SearchResult(
            VERSION,
            alone.probability(task.to_rank).tolist(),
            searched.probability.tolist(),
            np.asarray(searched.votes).tolist(),
        )
        try:
            self.entry.save(result)
        except InputError as error:
            notice(f"{error} The study goes on, but could not resume from here.")
        return result


def _key(task: Task) -> list[object]:
    tables = (task.x, task.hit, task.to_rank)
    numbers = [np.nan_to_num(table, nan=np.inf).tobytes() for table in tables]  # NaN has many forms
    return [[table.shape for table in tables], *numbers]


def _forest(task: Task, seed: int, jobs: int | None) -> np.ndarray:
    """The baseline's probabilities, kept on disk as the searches are."""
    entry = Entry("study", list[float], "forest", version("scikit-learn"), seed, *_key(task))
    if (probability := entry.load()) is None:
        probability = forest(task, Run(seed=seed, jobs=jobs)).probability.tolist()
        with suppress(InputError):  # a search has already said that nothing can be kept
            entry.save(probability)
    return np.array(probability)


def study(
    tables: Tables | Any,
    learners: Sequence[str] = LEARNERS,
    settings: Settings = THESIS,
    *,
    positions: Sequence[str] = STUDIED_POSITIONS,
    labels: Sequence[str | Label] = THESIS_LABELS,
    train_to: int = 2010,
    test_to: int = 2014,
    seed: int = 1,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> pl.DataFrame:
    """Train on the classes up to `train_to`, and pick from the later ones up to `test_to`.

    As in the thesis, careers are counted up to the season `test_to`. There is a row for each
    `position`, `label` and `selector`: its `hits` among its `picks`, their `share` from `low` to
    `high`, the `mean_round` of the drafted ones, and how its order of all the test players agrees
    with the label (`auc`) and with their value (`value_correlation`, Spearman's).
    """
    tables = as_tables(tables).until(test_to, test_to)
    if not tables.classes or not tables.classes[0] <= train_to < tables.classes[-1]:
        raise InputError(
            f"The study trains on classes up to {train_to} and tests on the later ones up to "
            f"{test_to}, but the tables lack one or the other. Set --train-to and --test-to."
        )
    distinct = list(dict.fromkeys(as_label(it, tables) for it in labels))
    if len({it.name for it in distinct}) < len(distinct):
        raise InputError("Two of the labels have the same name. Study them one at a time.")
    split = range(tables.classes[0], train_to + 1), range(train_to + 1, test_to + 1)
    pool = {it.name: _invitees(gather(tables, it, *split, careers=True)) for it in distinct}
    tell_left_out({k: why for own in pool.values() for k, why in own.left_out.items()})

    tasks = {
        (position, label): Task.of(pool[label], position)
        for wanted, label in product(dict.fromkeys(positions), pool)
        for position in positions_to_rank(pool[label], wanted)
    }
    searches = [
        StudySearch(position, task, Evolve(learner, settings, executor), seed)
        for learner, ((position, _), task) in product(dict.fromkeys(learners), tasks.items())
    ]
    results = list(_results(searches, jobs, progress))

    rows = []
    for (position, label), task in tasks.items():
        players = pool[label].players.filter("ranked", position=position)
        own = [pair for pair in zip(searches, results, strict=True) if pair[0].task is task]
        trees = _forest(task, seed, jobs)
        for selector, learner, picked, score in _selectors(players, trees, own):
            worlds = settings.worlds if selector == "singular selection" else None
            marks = _marks(players, picked, score)
            rows.append((position, label, selector, learner, worlds, *marks, task.hit.mean()))
    picks = pl.when(pl.col("picks") > 0).then(pl.col("picks"))
    low, high = share_interval(pl.col("hits"), picks)
    frame = pl.DataFrame(rows, _COLUMNS, orient="row").fill_nan(None)
    shares = frame.select(share=pl.col("hits") / picks, low=low.clip(0, 1), high=high.clip(0, 1))
    return frame.select(*list(_COLUMNS)[:7], *shares, *list(_COLUMNS)[7:])


def _invitees(pool: PlayerPool) -> PlayerPool:
    players = pool.players.with_columns(
        ranked=pl.col("ranked") & pl.col("invited") & pl.col("hit").is_not_null()
    )
    if not players["ranked"].any():
        raise InputError("No test class has an outcome yet. Choose an earlier --test-to.")
    return replace(pool, players=players)


def _results(
    searches: Sequence[StudySearch], jobs: int | None, progress: Progress
) -> Iterator[SearchResult]:
    stored = [search.entry.load() for search in searches]
    to_do = [search for search, result in zip(searches, stored, strict=True) if result is None]
    # One trial for each learner and position: the label hardly changes the cost.
    trials = {(search.method.learner, search.position): search for search in to_do}
    seconds = {
        key: estimate_seconds(it.task.x, it.task.hit, key[0], it.method.settings, jobs=jobs)
        for key, it in trials.items()
    }
    total, spent = sum(seconds[search.method.learner, search.position] for search in to_do), 0.0
    if to_do:
        kept = f", with {len(searches) - len(to_do)} kept from before" if any(stored) else ""
        notice(
            f"Searches to run: {len(to_do)}{kept}. That takes about {_duration(total)} here. "
            "A stopped study resumes where it was."
        )
    for search, result in zip(searches, stored, strict=True):
        if result is None:
            cost = seconds[search.method.learner, search.position]
            result = search.run(jobs, part(progress, spent, total, cost))
            spent += cost
        yield result


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(2, round(seconds))} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


def _selectors(
    players: pl.DataFrame, trees: np.ndarray, done: Sequence[tuple[StudySearch, SearchResult]]
) -> Iterator[tuple[str, str | None, np.ndarray, np.ndarray | None]]:
    """Each one's name and learner, whom it picks, and the score by which it orders everyone."""
    drafted = players["pick"].is_not_null().to_numpy()
    pick = players["pick"].fill_null(10**6).to_numpy()
    yield "random guess", None, np.ones(len(players), np.bool_), None
    yield "all drafted", None, drafted, -pick
    yield "random forest", None, trees > PICK, trees
    for search, result in done:
        learner, alone = search.method.learner, np.array(result.alone)
        voted = pl.DataFrame({"votes": result.votes, "probability": result.probability})
        picked, score = np.array(result.votes) > 0, voted.select(order_score(voted)).to_series()
        yield "standalone", learner, alone > PICK, alone
        yield "singular selection", learner, picked, score.to_numpy()
        place = pick.argsort(kind="stable").argsort()
        yield "first drafted", learner, drafted & (place < picked.sum()), None


def _marks(players: pl.DataFrame, picked: np.ndarray, score: np.ndarray | None) -> tuple[Any, ...]:
    chosen = players.filter(picked)
    counts = chosen["hit"].sum(), len(chosen), chosen["pick"].null_count(), chosen["round"].mean()
    if score is None:
        return *counts, None, None
    ranks = auc(score, players["hit"].cast(pl.Float64).to_numpy(), np.ones((1, len(players))))
    agreement = players.select(pl.corr(pl.Series(score), pl.col("value"), method="spearman"))
    return *counts, ranks.item(), agreement.item()
