"""Rows that hold no data: blank ones, repeated headers, and the notes and totals people add."""

import re
from collections import defaultdict

import polars as pl

from formbook.messages import Tell
from formbook.tables.headers import Layout, header_key
from formbook.tables.table import Table

BEYOND = "_beyond"
"""The cell after the last that has a header."""
_TOTALS = [
    spelt + end
    for word in ("total", "totals", "grand total", "sum", "average")
    for spelt in {word, word.upper(), word.title(), word.capitalize()}
    for end in ("", ":")
]
_CONTENT = r"[^\s:\-\x1a]"  # not a rule drawn with dashes, nor the end-of-file mark of DOS


def without_filler(table: Table, layout: Layout, tell: Tell) -> Table:
    if table.cells(BEYOND).count():
        table.refuse(
            table.cells(BEYOND).str.strip_chars() != "",
            "the row has more cells than the header. Put quotes around any that holds a separator.",
        )
    table = Table(pl.DataFrame([it for it in table.frame if it.name != BEYOND]), table.origins)
    first = layout.required[0]
    odd = _may_be_filler(table, layout)
    if not odd.any():
        return table
    suspects = table.frame.filter(odd).with_columns(_index=odd.arg_true())
    cells = pl.exclude("^_.*$").cast(pl.String).str.replace_all("\n", " ")
    line = pl.concat_str(cells, separator="\n", ignore_nulls=True)
    suspects = suspects.select("_index", "_sheet", "_row", pl.col(first).cast(pl.String), line=line)
    blank = ~suspects["line"].str.contains(_CONTENT)
    dropped, notes = suspects["_index"].filter(blank).to_list(), defaultdict(list)
    for index, sheet, row, lead, joined in suspects.filter(~blank).iter_rows():
        texts = [text.strip() for text in joined.split("\n") if re.search(_CONTENT, text)]
        spelling = table.origins[sheet].header.spelling
        keys = set(map(header_key, texts))
        if lead and all(header_key(spelling(column)) in keys for column in layout.required):
            dropped.append(index)
        elif (
            len(texts) == 1
            or (len(set(texts)) == 1 and len(texts) > 2)
            or set(texts) & set(_TOTALS)
        ):
            dropped.append(index)
            notes[sheet].append((row, texts[0]))
    for sheet, rows in notes.items():
        more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        tell(
            f"{table.origins[sheet].name}: skipped row {rows[0][0]} ({rows[0][1][:40]!r}){more}, "
            "taken for a heading, note or total."
        )
    return table.filter(pl.repeat(True, len(table), eager=True).scatter(dropped, False))


def _may_be_filler(table: Table, layout: Layout) -> pl.Series:
    """A quick test, of the required columns alone."""
    headers = {origin.header.spelling(layout.required[0]) for origin in table.origins}
    odd = pl.repeat(False, len(table), eager=True)
    for cells in map(table.cells, layout.required):
        odd |= cells.is_null()
        if cells.dtype == pl.String:
            distinct = cells.unique()
            words = distinct.str.strip_chars(" \t\n\xa0\ufeff-:")
            if len(filler := distinct.filter(words.is_in(["", *headers, *_TOTALS]))):
                odd |= cells.is_in(filler.implode())
    sides = list(map(table.cells, layout.sides))
    if sides and all(side.dtype == pl.String for side in sides):
        odd |= sides[0].eq_missing(sides[-1])  # a web page's heading is copied into every cell
    return odd
