"""The seasons that a table names, in one spelling: 2015/2016, 15/16 and 1516 are all 2015-16."""

import re

import polars as pl

from formbook.tables.table import BLANKS, Table

_SPAN = re.compile(r"(\d\d)?(\d\d) ?[-–/_]? ?(?:\d\d)?(\d\d)")


def read_seasons(table: Table, date: pl.Series) -> pl.Series:
    """The dates settle the century, and whether 1920 is that year or 2019-20."""
    texts = table.convert("season", _plain, pl.String)
    if not texts.count():
        return texts
    # Files with the same headers come from one publisher, who writes every season in one way.
    headers = [origin.header.cells for origin in table.origins]
    kinds = pl.Series([headers.index(it) for it in headers]).gather(table.frame["_sheet"])
    rows = pl.DataFrame({"kind": kinds, "text": texts, "year": date.dt.year()})
    distinct = rows.unique().drop_nulls("text")
    coded: dict[int, bool] = {}
    for (kind,), own in distinct.group_by("kind"):
        short = [(text, year) for _, text, year in own.rows() if re.fullmatch(r"\d{4}", text)]
        all_spans = all(_span(text, year) for text, year in short)
        coded[kind] = all_spans and any(_is_no_year(text, year) for text, year in short)
    names = [
        (_span(text, year) if coded[kind] or len(text) != 4 else None) or text
        for kind, text, year in distinct.rows()
    ]
    named = distinct.with_columns(season=pl.Series(names, dtype=pl.String))
    return rows.join(named, rows.columns, "left", nulls_equal=True, maintain_order="left")["season"]


def _plain(text: str) -> str | None:
    """Without the marks that a spreadsheet gives a number: 2,015 and 2015.0, and 809 for 0809."""
    if text.casefold() in BLANKS:
        return None
    text = re.sub(r"^(\d)[,. ]?(\d{3})(\.0+)?$", r"\1\2", text)
    return f"0{text}" if re.fullmatch(r"\d0\d|910", text) else text


def _is_no_year(text: str, year: int | None) -> bool:
    return abs(int(text) - year) > 2 if year else not 1800 <= int(text) < 2100


def _span(text: str, year: int | None) -> str | None:
    span = _SPAN.fullmatch(text)
    if not span or (int(span[2]) + 1) % 100 != int(span[3]):
        return None
    century = span[1] or round(((year or 2000) - int(span[2])) / 100)
    return f"{century}{span[2]}-{span[3]}"
