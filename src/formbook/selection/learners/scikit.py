"""Any scikit-learn classifier as a learner: a slow scorer, one subset and one fold at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from formbook.messages import InputError
from formbook.selection.learners import Learner, Stop, Validator
from formbook.selection.learners.scaling import Scaling
from formbook.selection.settings import LEARNERS
from formbook.selection.subsets import EMPTY, Floats, Indices, Labels, Subsets, Table


@dataclass(frozen=True)
class ScikitModels:
    fill: Floats
    """What stands in for a blank in each column: the training mean, or NaN again."""
    classifiers: list[tuple[Indices, Any]]

    def predict(self, x: Table) -> Floats:
        filled = np.where(np.isnan(x), self.fill, x)
        return np.array([_probability(model, filled[:, used]) for used, model in self.classifiers])


class ScikitLearner(Learner):
    def __init__(self, classifier: Any) -> None:
        if not (isinstance(classifier, BaseEstimator) and is_classifier(classifier)):
            raise InputError(
                f"The learner is one of {', '.join(LEARNERS)} or an instance of a scikit-learn "
                f"classifier, not {classifier!r}."
            )
        self.classifier = classifier

    def fit(self, x: Table, y: Labels, subsets: Subsets, seed: int) -> ScikitModels:
        return _fit(seeded(self.classifier, seed), x, y, subsets, self._fill(x))

    def validator(self, x: Table, y: Labels, folds: Indices, seed: int, stop: Stop) -> Validator:
        classifier = seeded(self.classifier, seed)

        def validate(subsets: Subsets, worlds: Indices) -> NDArray[np.float32]:
            probability = np.empty((len(subsets), len(x)), np.float32)
            for world, fold_of in enumerate(folds):
                for held in fold_of == np.unique(fold_of)[:, None]:
                    training, fill = x[~held], self._fill(x[~held])
                    for s in np.flatnonzero(worlds == world):
                        stop.check()
                        model = _fit(classifier, training, y[~held], subsets[s : s + 1], fill)
                        probability[s, held] = model.predict(x[held])[0]
            return probability

        return validate

    def _fill(self, x: Table) -> Floats:
        if _takes_blanks(self.classifier):
            return np.full(x.shape[1], np.nan)
        return Scaling.standard(x).centre


def seeded(estimator: Any, seed: int) -> Any:
    """A clone that has the seed wherever it had none."""
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.split("__")[-1] == "random_state" and value is None
    ]
    return clone(estimator).set_params(**dict.fromkeys(unseeded, seed % 2**32))


def _fit(classifier: Any, x: Table, y: Labels, subsets: Subsets, fill: Floats) -> ScikitModels:
    filled, labels = np.where(np.isnan(x), fill, x), y.astype(int)
    columns = [np.sort(subset[subset != EMPTY]) for subset in subsets]
    fitted = [(used, clone(classifier).fit(filled[:, used], labels)) for used in columns]
    return ScikitModels(fill, fitted)


def _takes_blanks(estimator: Any) -> bool:
    """A pipeline does if every step does, up to its imputer."""
    if not isinstance(estimator, Pipeline):
        return get_tags(estimator).input_tags.allow_nan
    for _, step in estimator.steps:
        if "Imputer" in type(step).__name__:
            return True
        if step not in (None, "passthrough") and not _takes_blanks(step):
            return False
    return True


def _probability(model: Any, x: Table) -> Floats:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(x)[:, 1]
    if hasattr(model, "decision_function"):
        return np.exp(-np.logaddexp(0, -model.decision_function(x)))
    return model.predict(x).astype(np.float64)
