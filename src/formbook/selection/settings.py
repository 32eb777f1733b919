"""The search's settings. The defaults are those of McKenzie's thesis."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from formbook.messages import InputError

LEARNERS = ("naive-bayes", "logistic", "mlp", "rbf")
FITNESSES = ("thesis", "auc", "brier")

_LEAST_COUNTS = {
    "worlds": 1,
    "civilizations": 1,
    "population": 4,  # two parents and their two children
    "generations": 1,
    "min_size": 1,
    "folds": 2,
}


@dataclass(frozen=True)
class Settings:
    """How long and how widely to search.

    Civilization c tries subsets of `min_size + floor(U * (size_range + size_growth * c))`
    features, with U uniform from 0 to 1.
    """

    worlds: int = 100
    """Independent searches, each with its own folds and one winning subset (gamma)."""
    civilizations: int = 6
    """Populations in a world, each with its own subset size (phi)."""
    population: int = 20
    """Subsets in a civilization (alpha)."""
    generations: int = 10
    """Rounds of scoring and breeding (omega)."""
    min_size: int = 5
    """The fewest features in a subset, besides the pinned ones (b)."""
    size_range: float = 5.0
    """The spread of sizes in the first civilization (lambda)."""
    size_growth: float = 1.3
    """How much each later civilization widens that spread (mu)."""
    folds: int = 5
    """Folds of the stratified cross-validation."""
    fitness: str = "thesis"
    """`thesis` is TP^2 / (TP + FP); `auc` and `brier` judge the probabilities instead."""

    def __post_init__(self) -> None:
        for name, least in _LEAST_COUNTS.items():
            value = getattr(self, name)
            if not isinstance(value, Integral) or int(value) < least:
                raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
        for name in ("size_range", "size_growth"):
            value = getattr(self, name)
            if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
                raise InputError(f"{name} must be a number, 0 or more, not {value!r}.")
        if self.fitness not in FITNESSES:
            raise InputError(f"fitness is one of {', '.join(FITNESSES)}, not {self.fitness!r}.")


THESIS = Settings()
