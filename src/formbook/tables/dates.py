"""Columns of dates. The order of day and month is decided for a sheet's whole column."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

import polars as pl

from formbook.messages import InputError
from formbook.tables.table import BLANKS, Table, tidy

ORDERS = ("dmy", "mdy", "ymd")

_MONTHS = [
    "jan january januar janeiro ene enero gen gennaio janv janvier",
    "feb february februar febrero febbraio fév févr février fev fevereiro",
    "mar march mär märz mrz marzo mars março",
    "apr april abr abril aprile avr avril",
    "may mai mayo mag maggio maio",
    "jun june juni junio giu giugno juin junho",
    "jul july juli julio lug luglio juil juillet julho",
    "aug august ago agosto août",
    "sep sept september septiembre set settembre septembre setembro",
    "oct october okt oktober octubre ott ottobre octobre out outubro",
    "nov november noviembre novembre novembro",
    "dec december dez dezember dic diciembre dicembre déc décembre dezembro",
]
_MONTH = {word: number for number, words in enumerate(_MONTHS, 1) for word in words.split()}
_TIME = (
    r"(?i)[T\s,]+(at )?\d{1,2}[:h]\d\d(:\d\d([.,]\d+)?)?\s*([ap]\.?m?\.?)?"
    r"\s*([a-z]{1,4}|[a-z]{0,3}[-+]\d\d?:?\d{0,2})?\s*$"  # and its zone
)
_THREE = r"^(?<a>[0-9]{1,4})[-/. ]+(?<b>[0-9]{1,2})[-/. ]+(?<c>[0-9]{1,4})\.?$"
_EXCEL_EPOCH = date(1899, 12, 30)
_YEARS = (1000, 2999)


def dates(
    table: Table, column: str, order: str | None = None, usual: Mapping[int, str] | None = None
) -> pl.Series:
    """Dates, null where blank; a time of day is dropped.

    `order` settles dates such as 01/02/2024. Without it, a sheet whose own dates leave the order
    open takes its `usual` one, or that of the other sheets with the same header.
    """
    if order not in (None, *ORDERS):
        raise InputError(f"The date order {order!r} is not one of {', '.join(ORDERS)}.")
    typed = table.cells(column)
    if typed.dtype.is_temporal() and typed.dt.year().is_between(*_YEARS).all():
        return typed.dt.date()
    written = typed.cast(pl.String).fill_null("")
    distinct = written.unique()
    index = written.cast(pl.Enum(distinct)).to_physical()
    readings = _readings(distinct)
    is_date = readings.select(pl.any_horizontal(pl.col(ORDERS).is_not_null())).to_series()
    if (faulty := ~is_date & ~readings["blank"]).any():
        faulty = faulty.gather(index)
        words = re.findall(r"[^\W\d]+|\d+", written.filter(faulty)[0].casefold())
        is_part = sum(map(str.isdigit, words)) == 1 and not _MONTH.keys().isdisjoint(words)
        cause = "lacks a year or a day" if is_part else "is not a date"
        table.refuse(faulty, f"{cause}. Write it as 2024-01-31.", column)
    if readings["dmy"].equals(readings["mdy"]) and readings["dmy"].equals(readings["ymd"]):
        return readings["dmy"].gather(index).alias(column)

    cells = readings.select(ORDERS)[index].with_columns(table.frame["_sheet"])
    orders = _orders(table, column, cells, order, usual or {})
    chosen = pl.coalesce(
        pl.when(pl.col("_sheet").is_in([sheet for sheet in orders if orders[sheet] == it])).then(it)
        for it in set(orders.values())
    )
    values = cells.select(chosen).to_series().alias(column)
    if (wrong := values.is_null() & is_date.gather(index)).any():
        taken = orders[cells["_sheet"].filter(wrong)[0]]
        cause = f"is not in the order {taken} of this column. Write every date the same way."
        table.refuse(wrong, cause, column)
    return values


def _orders(
    table: Table, column: str, cells: pl.DataFrame, order: str | None, usual: Mapping[int, str]
) -> dict[int, str]:
    sheets = cells.group_by("_sheet").agg(
        *(pl.col(it).count() for it in ORDERS),
        differ=(pl.col("dmy") != pl.col("mdy")).any(),
        # 24-01-31 is also a day in January 2031, but then the column would span decades.
        year_first=(pl.col("ymd").max() - pl.col("ymd").min()) * 3
        < (pl.col("dmy").max() - pl.col("dmy").min()),
    )
    orders, open_sheets = {}, []
    for sheet, dmy, mdy, ymd, differ, year_first in sheets.sort("_sheet").iter_rows():
        counts = {"dmy": dmy, "mdy": mdy, "ymd": ymd}
        best = max(counts, key=counts.__getitem__)
        if order and (counts[order] == counts[best] or len(sheets) == 1):
            orders[sheet] = order
        elif (dmy == mdy >= ymd and differ) or (year_first and ymd == counts[best]):
            open_sheets.append(sheet)
        else:
            orders[sheet] = best
    telling = set(sheets.filter(pl.col("dmy") != pl.col("mdy"))["_sheet"]) & orders.keys()
    settled = {(table.origins[sheet].header.cells, orders[sheet]) for sheet in telling}
    for sheet in open_sheets:
        others = {taken for header, taken in settled if header == table.origins[sheet].header.cells}
        if sheet not in usual and len(others) != 1:
            unsure = (cells["dmy"] != cells["mdy"]) | (cells["dmy"] != cells["ymd"])
            cause = "could be day or month first. Say which with --date-order dmy, mdy or ymd."
            for index in ((cells["_sheet"] == sheet) & unsure).arg_true():
                table.fail(index, cause, column)
        orders[sheet] = usual.get(sheet) or others.pop()
    return orders


def _readings(cells: pl.Series) -> pl.DataFrame:
    """Each cell's date under each order; null where it is none."""
    has_time = cells.str.contains_any([":", "h", "H"]).any()
    texts = (cells.str.replace(_TIME, "") if has_time else cells).str.strip_chars()
    unusual = texts.filter(~texts.str.contains(_THREE) & (texts != "")).unique()
    if len(unusual):
        # A spreadsheet rounds milliseconds, and six digits still give the time to a few hours.
        # It drops trailing zeros, so the longest cell shows how many digits the column keeps.
        is_precise = unusual.str.contains(r"^1\.\d{5,}[Ee]\+12$").any()
        texts = texts.replace(unusual, [_in_digits(text, is_precise) for text in unusual])
    parts = texts.str.extract_groups(_THREE).struct.unnest()
    long = pl.col("a").str.len_bytes() == 4
    iso = _date("a", "b", "c")
    return (
        parts.lazy()
        .select(
            dmy=pl.when(long).then(iso).otherwise(_date("c", "b", "a")),
            mdy=pl.when(long).then(iso).otherwise(_date("c", "a", "b")),
            ymd=iso,
        )
        .with_columns(blank=texts == "")
        .collect()
    )


def _date(year: str, month: str, day: str) -> pl.Expr:
    number = pl.col(year).cast(pl.Int32)
    short = pl.when(pl.col(year).str.len_bytes() == 2)
    full = short.then(_with_century(number)).otherwise(number)
    text = pl.concat_str(full, pl.col(month), pl.col(day), separator="-")
    return pl.when(full.is_between(*_YEARS)).then(text.str.to_date("%Y-%m-%d", strict=False))


def _with_century(year: Any) -> Any:
    """A year of two digits in full, as a number or a Polars expression."""
    latest = date.today().year + 5  # fixtures are never further ahead than this
    return latest - (latest - year) % 100


def _in_digits(cell: str, is_precise: bool) -> str:
    """Month names, serial numbers and the like as year-month-day; empty if blank."""
    text = tidy(cell).casefold()
    if text in BLANKS or text in ("nat", "tbd", "tba", "tbc"):
        return ""
    if re.fullmatch(r"(18|19|20)\d{6}(\.0)?", text):
        return f"{text[:4]}-{text[4:6]}-{text[6:8]}"
    if re.fullmatch(r"[1-7]\d{4}([.,]\d+)?", text):
        return str(_EXCEL_EPOCH + timedelta(int(text[:5])))
    if is_precise and re.fullmatch(r"1(\.\d+)?e\+12", text):
        text = f"{float(text):.0f}"
    if re.fullmatch(r"\d{9,10}|\d{12,13}", text):  # seconds or milliseconds, as in JSON
        return str(date(1970, 1, 1) + timedelta(seconds=int(text[:-3] if len(text) > 10 else text)))
    text = re.sub(r"\(.{1,4}\)", " ", text).strip()  # a weekday, or the number of the week
    months = [_MONTH[word] for word in re.findall(r"[^\W\d]+", text) if word in _MONTH]
    digits = re.findall(r"[0-9]+", text)
    if months and len(digits) == 2:
        day, year = reversed(digits) if len(digits[0]) == 4 else digits
        if len(year) == 2:
            year = _with_century(int(year))
        return f"{year}-{months[-1]}-{day}"
    # A weekday may stand before the digits.
    return re.sub(r"^[^\W\d]+\.?,? ", "", text)
