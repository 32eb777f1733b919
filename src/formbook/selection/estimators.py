"""The search as a scikit-learn feature selector, and as a classifier."""

from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import fields
from statistics import median_high
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from formbook.messages import InputError, did_you_mean, no_progress, progress_bar
from formbook.selection.classifier import BinaryClassifier, BinaryEstimator
from formbook.selection.settings import THESIS, Settings
from formbook.selection.worlds import Ensemble, search


class _Search(BinaryEstimator):
    def __init__(
        self,
        learner: Any = "naive-bayes",
        *,
        worlds: int = THESIS.worlds,
        civilizations: int = THESIS.civilizations,
        population: int = THESIS.population,
        generations: int = THESIS.generations,
        min_size: int = THESIS.min_size,
        size_range: float = THESIS.size_range,
        size_growth: float = THESIS.size_growth,
        folds: int = THESIS.folds,
        fitness: str = THESIS.fitness,
        pinned: Any = None,
        pos_label: Any = None,
        n_jobs: int | None = -1,
        random_state: Any = 1,
        verbose: bool = False,
    ) -> None:
        """
        `learner` is one of `LEARNERS` or a scikit-learn classifier. `Settings` explains `worlds`
        to `fitness`. `pinned` lists the columns, by name or number, that join every subset.
        `pos_label` is the class to look for, by default the rarer. `n_jobs` counts threads, and
        -1 is every core. `verbose` shows a progress bar on a terminal.
        """
        self.learner = learner
        self.worlds = worlds
        self.civilizations = civilizations
        self.population = population
        self.generations = generations
        self.min_size = min_size
        self.size_range = size_range
        self.size_growth = size_growth
        self.folds = folds
        self.fitness = fitness
        self.pinned = pinned
        self.pos_label = pos_label
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def wins(self) -> pl.DataFrame:
        """Each `feature`, the number of worlds that it `wins` in and their `share`, best first."""
        check_is_fitted(self, "frequency_")
        table = {
            "feature": self._names(),
            "wins": np.rint(self.frequency_ * len(self.subsets_)).astype(np.int64),
            "share": self.frequency_,
        }
        return pl.DataFrame(table).sort("wins", descending=True, maintain_order=True)

    def _search(self, X: Any, y: Any, groups: Any, executor: Executor | None) -> Ensemble:
        settings = Settings(**{field.name: getattr(self, field.name) for field in fields(Settings)})
        table, labels = self._training(X, y, self.pos_label)
        with progress_bar("Searching") if self.verbose else nullcontext(no_progress) as progress:
            ensemble = search(
                table,
                labels,
                self.learner,
                settings,
                seed=self._seed(),
                jobs=1 if self.n_jobs is None else self.n_jobs,
                pinned=self._pinned_columns(),
                groups=groups,
                executor=executor,
                progress=progress,
            )
        self.subsets_, self.fitness_ = ensemble.subsets, ensemble.fitness
        self.frequency_ = ensemble.frequency
        return ensemble

    def _names(self) -> list[str]:
        unnamed = (f"x{column}" for column in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", unnamed))

    def _pinned_columns(self) -> list[int]:
        if self.pinned is None:
            return []
        names = self._names()
        pinned: list[Any] = [self.pinned] if np.isscalar(self.pinned) else list(self.pinned)
        for name in pinned:
            if isinstance(name, str) and name not in names:
                hint = did_you_mean(name, names)
                if not hasattr(self, "feature_names_in_"):
                    hint = " X has no column names: pass a frame, or pin by number."
                raise InputError(f"Cannot pin {name!r}: there is no such column.{hint}")
        return [names.index(name) if isinstance(name, str) else name for name in pinned]


class GeneticSelector(SelectorMixin, _Search):
    """Keeps the features that win in most worlds, as many as the median winning subset has.

    After `fit`, `subsets_` and `fitness_` hold each world's winner and its fitness, and
    `frequency_` the share of worlds that each feature won; `wins()` is that as a table.
    """

    def fit(self, X: Any, y: Any, groups: Any = None, executor: Executor | None = None) -> Self:
        """Rows that share a value of `groups` share a fold. The worlds run on `executor`."""
        self._search(X, y, groups, executor)
        ranking = np.argsort(-self.frequency_, kind="stable")
        self.support_ = np.zeros(self.n_features_in_, np.bool_)
        self.support_[ranking[: median_high(map(len, self.subsets_))]] = True
        return self

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self, "support_")
        return self.support_


class GeneticEnsembleClassifier(BinaryClassifier, _Search):
    """Trains the learner on each world's winning subset. The probability is the worlds' mean.

    After `fit` it has `subsets_`, `fitness_`, `frequency_` and `wins()`, as `GeneticSelector` does.
    """

    def fit(self, X: Any, y: Any, groups: Any = None, executor: Executor | None = None) -> Self:
        """Rows that share a value of `groups` share a fold. The worlds run on `executor`."""
        self.model_ = self._search(X, y, groups, executor)
        return self

    def votes(self, X: Any) -> NDArray[np.int64]:
        """How many worlds pick each row as `pos_label_`."""
        table = self._new_rows(X)
        return self.model_.votes(table)
