"""One call for every method: ridge, evolve, logistic and forest."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit

from formbook.draft.features.catalogue import SCOUTS, Feature
from formbook.draft.labels import Label, outcomes
from formbook.draft.methods.logistic import fit_logistic
from formbook.draft.methods.projection import project
from formbook.draft.methods.ridge import Ridge, calibrate, fit_ridge
from formbook.draft.training import Floats, PlayerPool
from formbook.messages import InputError, Progress, no_progress
from formbook.numerics.workers import generator, worker_count
from formbook.selection import Settings

METHODS = ("ridge", "evolve", "logistic", "forest")

_PICK = Feature("log_pick", "draft pick", "draft", better=-1)
_LOGISTIC_PENALTY = 30.0


@dataclass(frozen=True)
class Evolve:
    """The layered genetic search as a method. Its worlds run on `executor`, if there is one."""

    learner: str = "naive-bayes"
    settings: Settings = field(default_factory=Settings)
    executor: Executor | None = None


Method = Evolve | Literal["ridge", "logistic", "forest"]


class Run(NamedTuple):
    after_draft: bool = False
    seed: int = 1
    jobs: int | None = None
    overall: bool = False


class Prediction(NamedTuple):
    """Of the players to rank at one position, in the pool's order."""

    probability: Floats
    use: dict[Feature, float]
    """The share of worlds that chose each feature or, with no search, its share of the weight."""
    votes: np.ndarray | None = None
    projections: Mapping[str, Floats] = {}
    """Further columns of the board."""


def as_method(method: str | Evolve) -> Method:
    if isinstance(method, Evolve):
        return method
    if method not in METHODS:
        raise InputError(f"The method is one of {', '.join(METHODS)}, not {method!r}.")
    return Evolve() if method == "evolve" else method  # type: ignore[return-value]


def method_name(method: Method) -> str:
    return "evolve" if isinstance(method, Evolve) else method


def predict(
    pool: PlayerPool,
    positions: Sequence[str],
    method: Method,
    run: Run,
    progress: Progress = no_progress,
) -> dict[str, Prediction]:
    if method == "ridge":
        return ridge_predictions(pool, fit_ridge(pool, run.after_draft), positions, run.overall)
    if run.overall:
        raise InputError(
            "Only the default method projects points. Leave out --method or --overall."
        )
    predictions = {}
    for done, position in enumerate(positions):
        task = Task.of(pool, position, run.after_draft)
        if isinstance(method, Evolve):
            predictions[position] = evolve(task, method, run, part(progress, done, len(positions)))
        else:
            predictions[position] = logistic(task) if method == "logistic" else forest(task, run)
        predictions[position] = _low_without_evidence(predictions[position], pool, position, task)
        progress(done + 1, len(positions))
    return predictions


def _low_without_evidence(
    result: Prediction, pool: PlayerPool, position: str, task: "Task"
) -> Prediction:
    """These methods take a blank for average, which would make a bare name a usual invitee."""
    unknown = (pool.players.filter("ranked", position=position)["evidence"] == "none").to_numpy()
    low = np.minimum(result.probability, task.hit.mean() / 5)
    return result._replace(
        probability=np.where(unknown, low, result.probability),
        votes=None if result.votes is None else np.where(unknown, 0, result.votes),
    )


def part(progress: Progress, before: float, whole: float, size: float = 1) -> Progress:
    """The progress of one part of the work, as progress of the whole."""
    return lambda done, total: progress(round(1e4 * (before + size * done / total) / whole), 10**4)


def ridge_predictions(
    pool: PlayerPool, fit: Ridge, positions: Sequence[str], overall: bool = False
) -> dict[str, Prediction]:
    predictions, projections = {}, _projections(pool, fit, overall)
    for position in positions:
        rows, features = pool.mask("ranked", position), fit.inputs.features[position]
        weights = np.abs(fit.weights[rows]).mean(axis=0)[list(features)]
        predictions[position] = Prediction(
            expit(fit.log_odds[rows]),
            _shares([*features.values()], weights),
            projections={name: values[rows] for name, values in projections.items()},
        )
    return predictions


def _projections(pool: PlayerPool, fit: Ridge, overall: bool) -> dict[str, Floats]:
    columns: dict[str, Floats] = {}
    if name := pool.label.projected:
        mean, low, high = project(pool, fit.gradings, pool.numbers("amount"))
        columns = {name: mean, f"{name}_low": low, f"{name}_high": high}
    if finishes := pool.label.kind.finishes:
        hit = expit(fit.log_odds)
        columns |= {f"p_top_{n}": _chance_of(f"top_{n}", pool, fit, hit) for n in finishes[:-1]}
        columns[f"p_top_{finishes[-1]}"] = hit
    if overall:
        fantasy = Label("fantasy", pool.label.window, ppr=pool.label.ppr)
        surplus = outcomes(pool.tables, fantasy)["surplus"]
        if not surplus.count():
            raise InputError("--overall needs past fantasy points. Give the pro_seasons table too.")
        columns["over_replacement"] = project(pool, fit.gradings, surplus.to_numpy()).mean
    return columns


def _chance_of(event: str, pool: PlayerPool, fit: Ridge, most: Floats) -> Floats:
    log_odds = np.zeros(len(pool.players))
    for grading in fit.gradings:
        baseline, per_grade = calibrate(pool, grading, event)
        log_odds[grading.members] = (baseline + per_grade * grading.grade)[grading.members]
    return np.minimum(expit(log_odds), most)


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
        x = pool.table(features)
        if after_draft:
            features, x = [*features, _PICK], np.column_stack([x, pool.numbers("log_pick")])
        training = pool.mask("training", position)
        hit = pool.numbers("hit")[training]
        if not 2 <= hit.sum() <= len(hit) - 2:
            raise InputError(
                f"{hit.sum():.0f} of the {len(hit)} past {position}s are {pool.label.name}. "
                "This method needs 2 hits and 2 misses. Add earlier classes, or use the default."
            )
        return cls(features, x[training], hit, x[pool.mask("ranked", position)])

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
    return Prediction(expit(log_odds), _shares(task.features, weights[1:]))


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
    use = _shares(task.features, trees.feature_importances_)
    return Prediction(trees.predict_proba(to_rank)[:, 1], use)


def _shares(features: Sequence[Feature], weights: Floats) -> dict[Feature, float]:
    shares = np.abs(weights) / (np.abs(weights).sum() or 1.0)
    return dict(zip(features, shares.tolist(), strict=True))
