"""One call for every method: ridge, evolve, logistic and forest."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from formbook.draft.methods.classifiers import Evolve, Task, evolve, forest, logistic
from formbook.draft.methods.logistic import expit
from formbook.draft.methods.prediction import Prediction, Run, shares_of
from formbook.draft.methods.ridge import Ridge, fit_ridge
from formbook.draft.training import PlayerPool
from formbook.messages import InputError, Progress, no_progress

METHODS = ("ridge", "evolve", "logistic", "forest")
Method = Evolve | Literal["ridge", "logistic", "forest"]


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
            result = evolve(task, method, run, part(progress, done, len(positions)))
        else:
            result = logistic(task) if method == "logistic" else forest(task, run)
        predictions[position] = _low_without_evidence(result, pool, position, task)
        progress(done + 1, len(positions))
    return predictions


def _low_without_evidence(
    result: Prediction, pool: PlayerPool, position: str, task: Task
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
    predictions, projections = {}, {}
    if pool.label.projected or overall:
        # It needs SciPy, which is slow to import.
        from formbook.draft.methods.projection import projected_columns

        projections = projected_columns(pool, fit, overall)
    for position in positions:
        rows, features = pool.mask("ranked", position), fit.inputs.features[position]
        weights = np.abs(fit.weights[rows]).mean(axis=0)[list(features)]
        predictions[position] = Prediction(
            expit(fit.log_odds[rows]),
            shares_of([*features.values()], weights),
            projections={name: values[rows] for name, values in projections.items()},
        )
    return predictions
