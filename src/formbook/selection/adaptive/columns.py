"""Any table as numbers. A feature is one column of numbers, or a column for each category."""

from calendar import timegm
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import _safe_indexing

from formbook.messages import InputError, notice, some
from formbook.selection.problem import refuse_too_large
from formbook.selection.subsets import Floats, Positions, Table

MOST_CATEGORIES = 30


@dataclass(frozen=True)
class Encoding:
    """How some of a table's features become numbers, with NaN for a blank."""

    features: Positions
    categories: Sequence[list[str] | None]
    """For each feature, its most common categories, or None if it holds numbers."""

    @classmethod
    def of(cls, x: Any) -> Self:
        features = np.arange(x.shape[1])
        if _is_numeric(x):
            return cls(features, [None] * len(features))
        categories = [_categories(_column(x, feature)) for feature in features]
        if unfit := [
            str(getattr(x, "columns", features)[feature])
            for feature, common in enumerate(categories)
            if common and 2 * sum(common.values()) < x.shape[0]
        ]:
            notice(
                f"Most values of {some(unfit)} are text that is too rare to be coded, so the "
                "search hardly sees them. If they stand for numbers, convert them."
            )
        return cls(features, [None if common is None else list(common) for common in categories])

    def only(self, kept: Positions) -> Self:
        return type(self)(self.features[kept], [self.categories[index] for index in kept])

    @property
    def owners(self) -> Positions:
        """For each column of numbers, the position of its feature in `features`."""
        widths = [1 if names is None else len(names) for names in self.categories]
        return np.arange(len(widths)).repeat(widths)

    def apply(self, x: Any) -> Table:
        if _is_numeric(x) and not any(self.categories):
            chosen = x[:, self.features]
            table = np.ascontiguousarray(chosen.toarray() if issparse(x) else chosen, np.float64)
        else:
            pairs = zip(self.features, self.categories, strict=True)
            table = np.column_stack([_encoded(x, feature, names) for feature, names in pairs])
        refuse_too_large(table, self.features[self.owners])
        return table


def _is_numeric(x: Any) -> bool:
    return (issparse(x) or isinstance(x, np.ndarray)) and x.dtype.kind in "biuf"


def _column(x: Any, feature: int) -> Any:
    return _safe_indexing(x, int(feature), axis=1)


def _values(column: Any) -> NDArray[Any]:
    """The column's values, with None or NaN for a blank."""
    values = np.asarray(column)
    if values.dtype.kind == "O" and hasattr(column, "isna"):  # pandas has blanks of its own
        return np.where(column.isna(), np.array(None), values)
    return values


def _numbers(column: Any) -> Floats:
    values = _values(column)
    if values.dtype.kind in "mM":  # dates and durations, in one unit
        seconds = values.astype(f"{values.dtype.kind}8[s]").astype(np.float64)
        return np.where(np.isnat(values), np.nan, seconds)
    if values.dtype.kind == "O":  # as pandas holds dates, and times with a zone
        values = np.array(
            [timegm(it.timetuple()) if isinstance(it, date) else it for it in values], object
        )
    return values.astype(np.float64)


def _words(column: Any) -> list[str]:
    """A blank is a category of its own. 1.0 is 1, as a blank turns whole numbers into floats."""
    values = _values(column).tolist()
    return ["" if it is None or it != it else str(it).removesuffix(".0") for it in values]


def _categories(column: Any) -> dict[str, int] | None:
    """The common ones with their counts; None for a column of numbers."""
    if not str(column.dtype).lower().startswith(("categor", "enum")):
        with suppress(TypeError, ValueError):
            _numbers(column)
            return None
    common = Counter(_words(column)).most_common(MOST_CATEGORIES)
    return {word: count for word, count in common if count > max(1, len(column) / 500)} or {"": 0}


def _encoded(x: Any, feature: int, categories: list[str] | None) -> Floats:
    column = _column(x, feature)
    if categories is not None:
        codes = {word: code for code, word in enumerate(categories)}
        found = np.array([codes.get(word, -1) for word in _words(column)])
        return (found[:, None] == np.arange(len(categories))).astype(np.float64)
    try:
        return _numbers(column)
    except (TypeError, ValueError) as error:
        raise InputError(f"Column {feature} held numbers in training, but now: {error}.") from error
