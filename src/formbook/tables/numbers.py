"""Columns of numbers, however their decimals and thousands are marked."""

import math
import re

import polars as pl

from formbook.tables.table import BLANKS, Table, tidy

_COMMAS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_POINTS = re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?")


def numbers(
    table: Table, column: str, low: float = -math.inf, high: float = math.inf, small: bool = False
) -> pl.Series:
    """Float64, null where blank. Raises for a cell that is no number from `low` to `high`.

    1,875 has decimals if the values are `small` as a rule, or if `high` rules out thousands.
    """
    values = _values(table, column, whole=False, small=small or high < 1000)
    return _within(table, column, values, low, high)


def integers(table: Table, column: str, low: int = -(10**9), high: int = 10**9) -> pl.Series:
    """Int32, null where blank. Use it for every count: only then is 2.282 sure to be 2282."""
    values = _values(table, column, whole=True, small=high < 1000)
    table.refuse(values != values.round(), "is not a whole number.", column)
    return _within(table, column, values, low, high).cast(pl.Int32)


def small_number(cell: str) -> float | None:
    """One cell, in which a comma is a decimal mark; None if it is no number below 1,000."""
    text = _bare(cell).replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) and abs(float(text)) < 1000 else None


def _values(table: Table, column: str, whole: bool, small: bool) -> pl.Series:
    cells = table.cells(column)
    if not cells.dtype.is_integer() and not cells.dtype.is_float():
        cells = cells.cast(pl.String)  # or a date or a truth value would pass for a number
    plain = cells.cast(pl.Int32 if whole else pl.Float64, strict=False).cast(pl.Float64)
    if whole and cells.dtype.is_float():
        plain = plain.set((plain != cells).fill_null(False), None)
    if plain.is_finite().sum() == cells.count():
        return plain
    return _written_by_people(table, column, plain, whole, small)


def _within(table: Table, column: str, values: pl.Series, low: float, high: float) -> pl.Series:
    below = "is negative" if low == 0 else f"is below {low:g}"
    for faulty, cause in ((values < low, below), (values > high, f"is above {high:g}")):
        table.refuse(faulty, f"{cause}, which cannot be right. Correct it.", column)
    return values


def _written_by_people(
    table: Table, column: str, plain: pl.Series, whole: bool, small: bool
) -> pl.Series:
    """Each sheet's column has one decimal mark, which its cells vote on."""
    cells = pl.DataFrame([table.frame["_sheet"], table.cells(column).cast(pl.String)])
    odd = cells.filter(cells[column].is_not_null() & ~plain.is_finite().fill_null(False))
    distinct = cells.filter(pl.col("_sheet").is_in(odd["_sheet"].unique().to_list()))
    distinct = distinct.drop_nulls().unique(maintain_order=True)
    parsed, causes = [], []
    for _, own in distinct.group_by("_sheet", maintain_order=True):
        texts = [_bare(cell) for cell in own[column]]
        mark = _decimal_mark(texts, whole, small)
        values, faulty = [], []
        for text in texts:
            try:
                values.append(_number(text, mark))
            except ValueError as error:
                faulty.append(len(values))
                values.append(None)
                causes.append(str(error))
        bad = pl.int_range(len(own)).is_in(faulty)
        parsed.append(own.with_columns(_value=pl.Series(values, dtype=pl.Float64), _bad=bad))
    read = cells.join(pl.concat(parsed), on=["_sheet", column], how="left", maintain_order="left")
    if causes:
        table.refuse(read["_bad"], causes[0], column)
    return read["_value"].zip_with(read["_bad"].is_not_null(), plain).alias(column)


def _bare(cell: str) -> str:
    text = tidy(cell).casefold().replace("−", "-")
    text = re.sub(r"^\((\d.*)\)$|^(\d.*)-$", r"-\1\2", text)  # as accountants write a minus
    return re.sub(r"(?<=\d)[ '’](?=\d{3}\b)|^'", "", text)


def _decimal_mark(texts: list[str], whole: bool, small: bool) -> str | None:
    """A point or a comma; None if a cell such as 1,234 could be read either way."""
    commas = [text for text in texts if "," in text]
    points = [text for text in texts if "." in text]
    if any(not _COMMAS.fullmatch(text) for text in commas):
        return ","
    if whole:
        # 2.282 can only be thousands; a column of 2.000 and 3.000 was printed with decimals.
        if points and all(map(_POINTS.fullmatch, points)):
            return "." if all(text.endswith(".000") for text in points) else ","
        return "," if commas and all(t.endswith(",000") for t in commas) and small else "."
    if not commas or points or any(text.count(",") > 1 for text in commas):
        return "."
    return "," if small else None


def _number(text: str, mark: str | None) -> float | None:
    if text in BLANKS or text == ".":
        return None
    if mark is None and "," in text:
        raise ValueError("could hold decimals or thousands. Write it with a point, or no comma.")
    if mark == "," and _POINTS.fullmatch(text):
        text = text.replace(".", "")
    text = text.replace(",", "." if mark == "," else "")
    if not _NUMBER.fullmatch(text) or not math.isfinite(float(text)):
        raise ValueError("is not a number. Correct it, or leave it blank.")
    return float(text)
