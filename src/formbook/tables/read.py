"""The one reader: any sources, in any format, as a `Table` with a layout's column names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from typing import TypeVar

import numpy as np
import polars as pl
import polars.selectors as cs

from formbook.messages import InputError, Tell, did_you_mean, notice
from formbook.tables.filler import BEYOND, without_filler
from formbook.tables.formats import NotATable, Sheet, open_sheets, refuse_too_many
from formbook.tables.headers import Header, Layout, find_header, header_key
from formbook.tables.sources import Source
from formbook.tables.table import Origin, Table

T = TypeVar("T")
Headed = tuple[Sheet, Header]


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
    attempt: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> Iterator[Headed]:
    """The sheets that have the layout. Others are skipped, unless the user named the file.

    Each source is opened within an `attempt`, which may take its error so that the rest are read.
    """
    rows = tables = 0
    errors = []
    closest = f"It needs the columns {', '.join(layout.required)}."
    for source in sources:
        found: list[Headed] = []
        try:
            found, skipped = recognised(
                source, lambda it: (it, find_header(it, layout, columns)), source.named, tell
            )
        except InputError as error:
            errors.append(error)
            with attempt():
                raise
        else:
            closest = max([closest, *map(str, skipped)], key=lambda reason: "--column" in reason)
        for sheet, header in found:
            tables, rows = tables + 1, rows + sheet.count_rows(header.body)
            refuse_too_many(rows, sheet.name)
            yield sheet, header
    if not tables:
        raise errors[0] if errors else InputError(f"Found no {layout.what}. {closest}")


def recognised(
    source: Source, recognise: Callable[[Sheet], T], needed: bool, tell: Tell = notice
) -> tuple[list[T], list[NotATable]]:
    """What `recognise` makes of each sheet, and why the others were skipped."""
    found, refusals = [], []
    try:
        for sheet in open_sheets(source):
            try:
                found.append(recognise(sheet))
            except NotATable as refusal:
                refusals.append(refusal)
    except NotATable as refusal:
        refusals.append(refusal)
    if needed and not found:
        raise refusals[0] if refusals else NotATable(f"{source.name} is empty.")
    for skipped in refusals:
        tell(skipped.as_notice())
    return found, refusals


def refuse_unused(columns: Mapping[str, str] | None, origins: Sequence[Origin]) -> None:
    """A misspelt `--column` must not pass for a table without that column."""
    for column, spelling in (columns or {}).items():
        used = (it.header.spelling(name) for it in origins for name in it.header.positions)
        if header_key(spelling) not in map(header_key, used):
            hint = did_you_mean(spelling, {cell for it in origins for cell in it.header.cells})
            raise InputError(f"--column {column}={spelling}: no table has that header.{hint}")


def parse_sheets(sheets: Sequence[Headed], layout: Layout, tell: Tell = notice) -> Table:
    return without_filler(parse_cells(sheets, layout), layout, tell)


def parse_cells(sheets: Sequence[Headed], layout: Layout) -> Table:
    """Sheets with the same header are parsed as one text: a call costs as much as a season."""
    alike = defaultdict(list)
    for index, (sheet, header) in enumerate(sheets):
        shape = (header.separator, len(header.cells), *header.positions.items())
        alike[shape if sheet.frame is None else index].append(index)

    def cells(decimals: Collection[str]) -> pl.DataFrame:
        parts = [_cells([sheets[it] for it in group], decimals) for group in alike.values()]
        return _stacked(parts).collect(engine="in-memory")

    try:
        frame = cells(layout.decimals)
    except (pl.exceptions.ComputeError, pl.exceptions.InvalidOperationError):
        frame = cells(())
    origins = tuple(Origin(sheet.name, sheet.source, header) for sheet, header in sheets)
    return Table(frame, origins).with_cells(*_places(sheets, list(chain(*alike.values()))))


def _places(sheets: Sequence[Headed], order: Sequence[int]) -> tuple[pl.Series, pl.Series]:
    """The `_sheet` and `_row` of each row, with the sheets in this order."""
    rows = [
        np.arange(sheet.count_rows(header.body), dtype=np.uint32) + header.row + 1
        for sheet, header in map(sheets.__getitem__, order)
    ]
    numbers = np.repeat(np.array(order, np.uint32), list(map(len, rows)))
    return pl.Series("_sheet", numbers), pl.Series("_row", np.concatenate(rows))


def _cells(group: Sequence[Headed], decimals: Collection[str]) -> pl.LazyFrame:
    """Of one frame, or of texts with the same header."""
    sheet, header = group[0]
    if sheet.frame is None:
        return _parse(group, decimals)
    picked = {column: pl.nth(place) for column, place in header.positions.items()}
    cells = sheet.frame[header.body :].lazy().select(**picked)
    wanted = cs.by_name(*decimals, require_all=False)
    # A Float32's 4.4 is 4.4000001 once widened. Only its digits say what was meant.
    written = (wanted - cs.numeric()) | (cs.by_dtype(pl.Float32) - wanted)
    return cells.cast({written: pl.String}).cast({wanted: pl.Float32})


def _parse(texts: Sequence[Headed], decimals: Collection[str]) -> pl.LazyFrame:
    header = texts[0][1]
    names = [f"_{place}" for place in range(len(header.cells))] + [BEYOND]
    for column, place in header.positions.items():
        names[place] = column
    pieces: list[bytes | memoryview] = [header.separator.join(names).encode() + b"\n"]
    for sheet, own in texts:
        pieces.append(body := memoryview(sheet.text)[own.body :])
        if body and not sheet.text.endswith(b"\n"):
            pieces.append(b"\n")
    number, text = pl.Float32(), pl.String()
    return pl.scan_csv(
        b"".join(pieces),
        separator=header.separator,
        quote_char=None,
        schema={name: number if name in decimals else text for name in names},
        infer_schema=False,
        truncate_ragged_lines=True,
    ).select(cs.by_name(*header.positions, BEYOND))


def _stacked(parts: Sequence[pl.LazyFrame]) -> pl.LazyFrame:
    """A column on whose type the sheets differ becomes text, which can hold them all."""
    typed = {column for part in parts for column in part.collect_schema().items()}
    types = Counter(name for name, _ in typed)
    if mixed := [name for name in types if types[name] > 1]:
        parts = [part.cast({cs.by_name(mixed, require_all=False): pl.String}) for part in parts]
    return pl.concat(parts, how="diagonal")
