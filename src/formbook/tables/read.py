"""The one reader: any sources, in any format, as a `Table` with a layout's column names."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from formbook.messages import InputError, did_you_mean, notice
from formbook.tables.formats import NotATable, Sheet, open_sheets, refuse_too_many
from formbook.tables.headers import Header, Layout, find_header, header_key
from formbook.tables.sources import Source
from formbook.tables.table import Origin, Table

Headed = tuple[Sheet, Header]
Tell = Callable[[str], None]
_BEYOND = "_beyond"
_TOTALS = [
    spelt + end
    for word in ("total", "totals", "grand total", "sum", "average")
    for spelt in {word, word.upper(), word.title(), word.capitalize()}
    for end in ("", ":")
]
_CONTENT = r"[^\s:\-\x1a]"  # not a rule drawn with dashes, nor the end-of-file mark of DOS


def read_table(
    sources: Iterable[Source],
    layout: Layout,
    columns: Mapping[str, str] | None = None,
    tell: Tell = notice,
) -> Table:
    """The rows of all the sources. Each decision made on the way is a sentence to `tell`."""
    table = parse_sheets(list(find_tables(sources, layout, columns, tell)), layout, tell)
    refuse_unused(columns, table.origins)
    return table


def find_tables(
    sources: Iterable[Source],
    layout: Layout,
    columns: Mapping[str, str] | None = None,
    tell: Tell = notice,
) -> Iterator[Headed]:
    """The sheets that have the layout. Others are skipped, unless the user named the file."""
    rows = tables = 0
    closest = f"It needs the columns {', '.join(layout.required)}."
    for source in sources:
        found, refusals = [], []
        try:
            for sheet in open_sheets(source):
                try:
                    found.append((sheet, find_header(sheet, layout, columns)))
                except NotATable as refusal:
                    refusals.append(refusal)
        except NotATable as refusal:
            refusals.append(refusal)
        if source.named and not found:
            raise refusals[0] if refusals else NotATable(f"{source.name} is empty.")
        for skipped in refusals:
            tell(skipped.as_notice())
            closest = max(closest, str(skipped), key=lambda reason: "--column" in reason)
        for sheet, header in found:
            tables, rows = tables + 1, rows + sheet.count_lines(header.body)
            refuse_too_many(rows, sheet.name)
            yield sheet, header
    if not tables:
        raise InputError(f"Found no {layout.what}. {closest}")


def refuse_unused(columns: Mapping[str, str] | None, origins: Sequence[Origin]) -> None:
    """A misspelt `--column` must not pass for a table without that column."""
    for column, spelling in (columns or {}).items():
        if header_key(spelling) not in {header_key(it.header.spelling(column)) for it in origins}:
            hint = did_you_mean(spelling, {cell for it in origins for cell in it.header.cells})
            raise InputError(f"--column {column}={spelling}: no table has that header.{hint}")


def parse_sheets(sheets: Sequence[Headed], layout: Layout, tell: Tell = notice) -> Table:
    """Sheets with the same header are parsed as one text: a call costs as much as a season."""
    alike = defaultdict(list)
    for index, (_, header) in enumerate(sheets):
        alike[header.separator, len(header.cells), *header.positions.items()].append(index)
    groups = [[(index, *sheets[index]) for index in group] for group in alike.values()]

    def cells(decimals: Collection[str]) -> pl.DataFrame:
        parts = [_parse(group, decimals) for group in groups]
        return pl.concat(parts, how="diagonal").collect(engine="in-memory")

    try:
        frame = cells(layout.decimals)
    except pl.exceptions.ComputeError:
        frame = cells(())
    origins = tuple(Origin(sheet.name, sheet.source, header) for sheet, header in sheets)
    table = Table(frame, origins)
    table.refuse(
        table.frame[_BEYOND].str.strip_chars() != "",
        "the row has more cells than the header. Put quotes around any that holds a separator.",
    )
    return _without_filler(Table(table.frame.drop(_BEYOND), origins), layout, tell)


def _parse(group: Sequence[tuple[int, Sheet, Header]], decimals: Collection[str]) -> pl.LazyFrame:
    header = group[0][2]
    names = [f"_{place}" for place in range(len(header.cells))] + [_BEYOND]
    for column, place in header.positions.items():
        names[place] = column
    pieces: list[bytes | memoryview] = [header.separator.join(names).encode() + b"\n"]
    sheets, rows = [], []
    for index, sheet, own in group:
        pieces.append(memoryview(sheet.text)[own.body :])
        count = sheet.count_lines(own.body)
        if count and not sheet.text.endswith(b"\n"):
            pieces.append(b"\n")
        sheets.append(np.full(count, index, np.uint32))
        rows.append(np.arange(own.row + 1, own.row + 1 + count, dtype=np.uint32))
    cells = pl.scan_csv(
        b"".join(pieces),
        separator=header.separator,
        quote_char=None,
        schema={name: pl.Float32 if name in decimals else pl.String for name in names},
        truncate_ragged_lines=True,
    )
    return cells.select(*header.positions, _BEYOND).with_columns(
        _sheet=pl.Series(np.concatenate(sheets)), _row=pl.Series(np.concatenate(rows))
    )


def _without_filler(table: Table, layout: Layout, tell: Tell) -> Table:
    """Without blank rows, repeated headers, and the notes and totals that people add."""
    first = layout.required[0]
    headers = list({origin.header.spelling(first) for origin in table.origins})
    cells = [pl.col(column).str.strip_chars(" \t\xa0\ufeff-:") for column in layout.required]
    odd = pl.any_horizontal(cell.is_in(["", *headers, *_TOTALS]).fill_null(True) for cell in cells)
    indices = table.frame.select(odd.alias("_index")).to_series().arg_true()
    if indices.is_empty():
        return table
    suspects = table.frame[indices].with_columns(indices)
    line = pl.concat_str(pl.exclude("^_.*$"), separator="\n", ignore_nulls=True)
    suspects = suspects.select("_index", "_sheet", "_row", first, line=line)
    blank = ~suspects["line"].str.contains(_CONTENT)
    dropped, notes = suspects["_index"].filter(blank).to_list(), defaultdict(list)
    for index, sheet, row, lead, joined in suspects.filter(~blank).iter_rows():
        texts = [text.strip() for text in joined.split("\n") if re.search(_CONTENT, text)]
        spelling = table.origins[sheet].header.spelling
        keys = set(map(header_key, texts))
        if lead and all(header_key(spelling(column)) in keys for column in layout.required):
            dropped.append(index)
        elif len(texts) == 1 or set(texts) & set(_TOTALS):
            dropped.append(index)
            notes[sheet].append((row, texts[0]))
    for sheet, rows in notes.items():
        more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        tell(
            f"{table.origins[sheet].name}: skipped row {rows[0][0]} ({rows[0][1][:40]!r}){more}, "
            "taken for a heading, note or total."
        )
    return table.filter(pl.repeat(True, len(table), eager=True).scatter(dropped, False))
