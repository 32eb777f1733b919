"""The methods that learn the label alone, a position at a time: evolve, logistic and forest."""

from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from formbook.draft.features.catalogue import SCOUTS, Feature
from formbook.draft.methods.logistic import expit, fit_logistic
from formbook.draft.methods.prediction import Prediction, Run, shares_of
from formbook.draft.training import Floats, PlayerPool
from formbook.messages import InputError, Progress, no_progress
from formbook.numerics.workers import generator, worker_count
from formbook.selection import Settings

_PICK = Feature("log_pick", "draft pick", "draft", better=-1)
_LOGISTIC_PENALTY = 30.0


@dataclass(frozen=True)
class Evolve:
    """The layered genetic search as a method. Its worlds run on `executor`, if there is one."""

    learner: str = "naive-bayes"
    settings: Settings = field(default_factory=Settings)
    executor: Executor | None = None


class Task(NamedTuple):
    """One position as a plain classification problem, with NaN for a blank."""

    features: list[Feature]
    x: Floats
    hit: Floats
    to_rank: Floats

    @classmethod
    def of(cls, pool: PlayerPool, position: str, after_draft: bool = False) -> "Task":
        features = pool.known_of_class(position)
        unlearned = pool.mask("short_listed", position)
        if SCOUTS not in pool.learnable[position]:
            unlearned |= pool.mask("scouted", position)
        if (unlearned & pool.mask("ranked")).any():
            raise InputError(
                "This method learns what scouts are worth, so every sheet must be a big board, "
                "with past classes too. Use the default method, which takes any sheet."
            )
        training = pool.mask("training", position)
        hit = pool.numbers("hit")[training]
        if not 2 <= hit.sum() <= len(hit) - 2:
            raise InputError(
                f"{hit.sum():.0f} of the {len(hit)} past {position}s are {pool.label.name}. "
                "This method needs 2 hits and 2 misses. Add earlier classes, or use the default."
            )
        ranked = pool.mask("ranked", position)
        x, to_rank = pool.table(features, training), pool.table(features, ranked)
        if after_draft:
            pick, features = pool.numbers("log_pick"), [*features, _PICK]
            x, to_rank = (
                np.column_stack([x, pick[training]]),
                np.column_stack([to_rank, pick[ranked]]),
            )
        return cls(features, x, hit, to_rank)

    def standardised(self) -> tuple[Floats, Floats]:
        """Both tables on the training rows' scale. A blank is average, so it says nothing."""
        mean, spread = np.nanmean(self.x, axis=0), np.nanstd(self.x, axis=0)
        spread[spread == 0] = 1
        x, to_rank = (np.nan_to_num((table - mean) / spread) for table in (self.x, self.to_rank))
        return x, to_rank


def evolve(task: Task, method: Evolve, run: Run, progress: Progress = no_progress) -> Prediction:
    from formbook.selection import search

    ensemble = search(
        task.x,
        task.hit,
        method.learner,
        method.settings,
        seed=run.seed,
        jobs=run.jobs,
        pinned=[task.features.index(_PICK)] if run.after_draft else [],
        executor=method.executor,
        progress=progress,
    )
    use = dict(zip(task.features, ensemble.frequency.tolist(), strict=True))
    return Prediction(ensemble.probability(task.to_rank), use, ensemble.votes(task.to_rank))


def logistic(task: Task) -> Prediction:
    x, to_rank = task.standardised()
    penalties = [0.1 if feature is _PICK else _LOGISTIC_PENALTY for feature in task.features]
    weights = fit_logistic(x, task.hit, penalties)
    log_odds = weights[0] + (to_rank * weights[1:]).sum(axis=1)
    return Prediction(expit(log_odds), shares_of(task.features, weights[1:]))


def forest(task: Task, run: Run) -> Prediction:
    from sklearn.ensemble import RandomForestClassifier

    x, to_rank = task.standardised()
    trees = RandomForestClassifier(
        n_estimators=200,
        min_samples_leaf=3,
        n_jobs=worker_count(run.jobs),
        random_state=int(generator(run.seed, "forest").integers(2**31)),
    ).fit(x, task.hit)
    trees.set_params(n_jobs=1)  # threads would add the trees up in a different order each time
    use = shares_of(task.features, trees.feature_importances_)
    return Prediction(trees.predict_proba(to_rank)[:, 1], use)
