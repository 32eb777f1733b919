"""The layered genetic search for feature subsets, and its learners. Knows no sport.

Names are imported on first use, so that nobody waits for Numba or scikit-learn unasked.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from formbook.selection.settings import LEARNERS, Settings

if TYPE_CHECKING:
    from formbook.selection.classifier import LearnerClassifier
    from formbook.selection.cluster import dask_executor
    from formbook.selection.estimators import GeneticEnsembleClassifier, GeneticSelector
    from formbook.selection.worlds import Ensemble, estimate_seconds, fit_learner, search

__all__ = [
    "LEARNERS",
    "Ensemble",
    "GeneticEnsembleClassifier",
    "GeneticSelector",
    "LearnerClassifier",
    "Settings",
    "dask_executor",
    "estimate_seconds",
    "fit_learner",
    "search",
]

_HOMES = {
    "Ensemble": "worlds",
    "GeneticEnsembleClassifier": "estimators",
    "GeneticSelector": "estimators",
    "LearnerClassifier": "classifier",
    "dask_executor": "cluster",
    "estimate_seconds": "worlds",
    "fit_learner": "worlds",
    "search": "worlds",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
