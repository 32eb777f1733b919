"""Cells as they were read, and the way from any of them back to its file and row."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

import polars as pl

from formbook.messages import InputError
from formbook.tables.headers import Header
from formbook.tables.sources import Source

BLANKS = frozenset(
    ["", "-", "--", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"]
)
"""How people and programs write that a value is unknown."""

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\ufeff]")
_ESCAPED = re.compile(r"^'(?=[=+\-@])")  # as `to_csv` keeps text from being run as a formula
_TRUE = ["true", "t", "yes", "y", "1", "1.0", "x", "wahr", "vrai", "verdadero", "ja", "si", "oui"]
_FALSE = ["false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso", "nein", "non"]
TRUTHS = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)


class Origin(NamedTuple):
    name: str
    source: Source
    header: Header


class BadRows(InputError):
    """A fault of some rows, without which the table could be read. The message has the first."""

    def __init__(self, message: str, rows: pl.DataFrame) -> None:
        super().__init__(message)
        self.rows = rows
        """Their `_sheet` and `_row`."""

    def __reduce__(self) -> tuple[Any, ...]:
        return BadRows, (str(self), self.rows)


@dataclass(frozen=True)
class Table:
    frame: pl.DataFrame
    """The layout's columns that any sheet has, as text or typed, with `_sheet` and `_row`."""
    origins: tuple[Origin, ...]
    """Indexed by `_sheet`."""

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(self.frame.columns)

    def __len__(self) -> int:
        return self.frame.height

    def __contains__(self, column: str) -> bool:
        return column in self._names

    def filter(self, keep: pl.Series) -> "Table":
        return Table(self.frame.filter(keep), self.origins)

    def only(self, columns: Iterable[str]) -> "Table":
        """Use it before any expression: Polars first copies a whole frame that is in pieces."""
        kept = [column for column in ("_sheet", "_row", *columns) if column in self]
        return Table(pl.DataFrame([self.frame[column] for column in kept]), self.origins)

    def with_cells(self, *columns: pl.Series) -> "Table":
        """The table with these columns, in place of any of their names."""
        cells = {column.name: column for column in (*self.frame, *columns)}
        return Table(pl.DataFrame(cells), self.origins)

    def blanked(self, column: str, where: pl.Series) -> "Table":
        """The table with some cells of a column emptied."""
        if not where.any():
            return self
        return self.with_cells(pl.select(pl.when(~where).then(self.cells(column))).to_series())

    def cells(self, column: str) -> pl.Series:
        """A column as it was read; all null if no sheet has it."""
        if column in self:
            return self.frame[column]
        return self._nulls(column, pl.String)

    def _nulls(self, column: str, dtype: Any) -> pl.Series:
        return pl.Series(column, [None], dtype).new_from_index(0, len(self))

    def of_sheets(self, test: Callable[[Origin], bool]) -> pl.Series:
        """For each row, whether its sheet passes the test."""
        passed = pl.Series([test(origin) for origin in self.origins], dtype=pl.Boolean)
        return passed.gather(self.frame["_sheet"])

    def place(self, index: int) -> str:
        """The file and row of the table's row `index`."""
        origin = self.origins[self.frame["_sheet"][index]]
        return f"{origin.name}, row {self.frame['_row'][index]}"

    def describe(self, index: int, cause: str, column: str | None = None) -> str:
        """A row's fault. With a column, `cause` follows its header and the cell's text."""
        if column:
            header = self.origins[self.frame["_sheet"][index]].header.spelling(column)
            cell = (self.cells(column)[index : index + 1].cast(pl.String).item() or "").strip()[:60]
            cause = f"{header} {cell!r} {cause}" if cell else f"{header} {cause}"
        return f"{self.place(index)}: {cause}"

    def fail(self, index: int, cause: str, column: str | None = None) -> NoReturn:
        """Raise for a row, with a fault that leaving rows out would not mend."""
        raise InputError(self.describe(index, cause, column))

    def refuse(self, faulty: pl.Series, cause: str, column: str | None = None) -> None:
        """Raise for the faulty rows, if there are any. The cause is that of the first."""
        if faulty.any():
            rows = self.only([]).frame.filter(faulty)
            raise BadRows(self.describe(faulty.arg_true()[0], cause, column), rows)

    def without(self, fault: BadRows) -> "Table":
        kept = self.frame.join(fault.rows, ["_sheet", "_row"], "anti", maintain_order="left")
        return Table(kept, self.origins)

    def convert(self, column: str, parse: Callable[[str], Any], dtype: Any) -> pl.Series:
        """Apply `parse` once to each distinct, tidied cell. Its `ValueError` gives the cause."""
        if column not in self or not (cells := self.frame[column]).count():
            return self._nulls(column, dtype)
        distinct = cells.unique(maintain_order=True).drop_nulls()
        values, causes = [], {}
        for index, cell in enumerate(distinct.cast(pl.String).to_list()):
            try:
                values.append(parse(text) if (text := tidy(cell)) else None)
            except ValueError as error:
                causes[index] = str(error)
        if causes:
            self.refuse(cells.is_in(distinct[list(causes)].implode()), causes[min(causes)], column)
        parsed = pl.Series(column, values, dtype)
        if cells.dtype == pl.String:  # twice as fast, and the cells then share their text
            return parsed.gather(cells.cast(pl.Enum(distinct)).to_physical())
        return cells.replace_strict(distinct, parsed, default=None)

    def text(self, column: str, required: bool = False) -> pl.Series:
        """Without stray spaces and invisible characters; null where empty."""
        values = self.convert(column, lambda text: _ESCAPED.sub("", text), pl.String)
        if required:
            self.refuse(values.is_null(), "is blank. Fill it in, or remove the row.", column)
        return values

    def booleans(self, column: str) -> pl.Series:
        def parse(text: str) -> bool | None:
            word = text.casefold().removesuffix(".")
            if word not in TRUTHS and word not in BLANKS:
                raise ValueError("is neither true nor false. Write 1 or 0.")
            return TRUTHS.get(word)

        return self.convert(column, parse, pl.Boolean)


def tidy(text: str) -> str:
    """Text as it looks: one form for each letter, single spaces, nothing invisible."""
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).split())
