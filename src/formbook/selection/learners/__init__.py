"""The classifiers that judge subsets, and what the search asks of one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from formbook.messages import InputError
from formbook.selection.settings import LEARNERS
from formbook.selection.subsets import Indices, Labels, Subsets, Table

Validator = Callable[[Subsets, Indices], NDArray[np.float32]]
"""Given subsets and the world of each, the held-out probabilities as [subset, row]."""


@dataclass
class Stop:
    """Lets the search end its threads' work early. Unlike an event, it can go to a process."""

    requested: bool = False

    def check(self) -> None:
        if self.requested:
            raise CancelledError


class Models(Protocol):
    """One trained model for each of several subsets."""

    def predict(self, x: Table) -> NDArray[Any]:
        """The probability of the positive class, as [subset, row]."""


class Learner(ABC):
    """Trains a batch of subsets at a time. No subset's result depends on the rest of its batch."""

    @abstractmethod
    def fit(self, x: Table, y: Labels, subsets: Subsets, seed: int) -> Models: ...

    @abstractmethod
    def validator(self, x: Table, y: Labels, folds: Indices, seed: int, stop: Stop) -> Validator:
        """Do once what all subsets share on these folds, which are [world, row]."""

    def worlds_at_once(self, x: Table) -> int:
        """How many worlds make a task that is worth handing to a worker."""
        return 1


def find_learner(learner: Any) -> Learner:
    """The learner of this name, or the one that wraps this scikit-learn classifier."""
    if isinstance(learner, Learner):
        return learner
    if not isinstance(learner, str):
        return import_module(f"{__name__}.scikit").ScikitLearner(learner)
    if learner not in LEARNERS:
        raise InputError(f"The learner is one of {', '.join(LEARNERS)}, not {learner!r}.")
    return import_module(f"{__name__}.{learner.replace('-', '_')}").LEARNER
