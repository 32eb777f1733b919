from .classifier import LearnerClassifier
from .cluster import dask_executor
from .estimators import GeneticEnsembleClassifier, GeneticSelector
from .settings import LEARNERS, Settings
from .worlds import Ensemble, estimate_seconds, fit_learner, search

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
