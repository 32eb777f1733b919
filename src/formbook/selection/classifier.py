"""scikit-learn's conventions for two classes, and a learner alone as a classifier."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import ClassifierTags, Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from formbook.messages import InputError
from formbook.selection.fitness import PICK
from formbook.selection.subsets import Labels, Table
from formbook.selection.worlds import Fitted, fit_learner

_NUMBERS_OR_BLANKS: dict[str, Any] = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class BinaryEstimator(BaseEstimator):
    """Learns from a table with blanks to tell one class from the other."""

    random_state: Any

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags

    def _training(self, X: Any, y: Any, pos_label: Any = None) -> tuple[Table, Labels]:
        """The checked table, and which rows are of `pos_label`, by default the rarer class."""
        X, y = validate_data(self, X, y, **_NUMBERS_OR_BLANKS)
        check_classification_targets(y)
        self.classes_, counts = np.unique(y, return_counts=True)
        classes = self.classes_.tolist()
        if len(classes) != 2:
            raise InputError(
                f"Only binary classification is supported. y has {len(classes)} class(es): "
                "give the class that you look for against the rest, such as y == 'hit'."
            )
        if pos_label is not None and pos_label not in classes:
            raise InputError(f"pos_label is {pos_label!r}, but the classes are {classes}.")
        self.pos_label_ = classes[int(counts[1] <= counts[0])] if pos_label is None else pos_label
        return X, y == self.pos_label_

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))


class BinaryClassifier(ClassifierMixin, BinaryEstimator):
    model_: Fitted

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False  # the mixin has reset it
        return tags

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The probability of each of `classes_`, as [row, class]."""
        table = self._new_rows(X)
        positive = self.model_.probability(table)[:, None]
        return np.where(self.classes_ == self.pos_label_, positive, 1 - positive)

    def predict(self, X: Any) -> NDArray[Any]:
        """The more probable class of each row."""
        is_second = self.predict_proba(X)[:, 1] > PICK
        return self.classes_[is_second.astype(np.intp)]

    def _new_rows(self, X: Any) -> Table:
        check_is_fitted(self, "model_")
        return validate_data(self, X, reset=False, **_NUMBERS_OR_BLANKS)


class LearnerClassifier(BinaryClassifier):
    """One of `LEARNERS` on all columns, with no search. `random_state` is the seed."""

    def __init__(self, learner: str = "naive-bayes", *, random_state: Any = 1) -> None:
        self.learner = learner
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self.model_ = fit_learner(*self._training(X, y), self.learner, seed=self._seed())
        return self
