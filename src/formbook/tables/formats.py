"""Every format becomes the same thing, a `Sheet` of rows and cells, so that one reader serves."""

import csv
import gzip
import io
import re
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from charset_normalizer import from_bytes

from formbook.messages import InputError
from formbook.tables.frames import frame_cells
from formbook.tables.records import json_rows
from formbook.tables.sources import Source

MAX_BYTES = 2**30
"""The most that one file may hold, packed or unpacked."""
MAX_JSON_BYTES = 2**28
MAX_ROWS = 5_000_000

_SUFFIXES = ".csv .tsv .tab .txt .dat .json .jsonl .ndjson .parquet .pq .xlsx .xlsm .xls .xlsb .ods"
_SEPARATORS = ",;\t|"
_UNIT = "\x1f"  # ASCII's own separator, which needs no quoting


class NotATable(InputError):
    """The source is something else altogether, as opposed to a table with a fault in it."""

    def as_notice(self) -> str:
        """The place and the cause, without the advice."""
        return f"Skipped {str(self).split('. ')[0].rstrip('.')}."


@dataclass(frozen=True)
class Sheet:
    name: str
    source: Source
    text: bytes
    """UTF-8, a line for each row, with no quoting."""
    separators: str = _UNIT
    """Those that it may use. The one that reveals a header is right."""
    first_row: int = 1
    """What to call the first line: 0 where the header is not a row, as in a frame."""
    frame: pl.DataFrame | None = None
    """The rows of a source that has columns. Its `text` is then only their names."""

    def top_lines(self) -> Iterator[tuple[str, int]]:
        """Each row as a line, with where the next starts: in the frame if there is one."""
        start = 0
        while start < len(self.text):
            end = self.text.find(b"\n", start) + 1 or len(self.text)
            line = self.text[start : min(end, start + 100_000)].decode(errors="replace")
            yield line, end if self.frame is None else 0
            start = end
        if self.frame is not None:
            for end, row in enumerate(self.frame.iter_slices(1), 1):
                yield _UNIT.join(cell or "" for cell in row.cast(pl.String).row(0)), end

    def count_rows(self, start: int) -> int:
        """From a place on."""
        if self.frame is not None:
            return self.frame.height - start
        return self.lines - self.text.count(b"\n", 0, start) if start < len(self.text) else 0

    @cached_property
    def lines(self) -> int:
        """NumPy counts them ten times as fast as `bytes.count`."""
        return int(np.count_nonzero(np.frombuffer(self.text, np.uint8)[:-1] == ord("\n"))) + 1


def open_sheets(source: Source) -> list[Sheet]:
    """The sheets of a workbook, or the only sheet of anything else."""
    if source.frame is not None:
        return [_frame_sheet(source, source.frame)]
    raw = _load(source)
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return list(_workbook(source, raw))
    if raw.startswith(b"PAR1"):
        return [_frame_sheet(source, _parquet(source, raw))]

    text = decode(raw)
    if text is None:
        raise (InputError if b"," in raw[:200] and b"\0" not in raw[:200] else NotATable)(
            f"{source.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
        )
    del raw
    start = text[:1000].lstrip("\ufeff \t\r\n")
    if not start and not text.strip("\ufeff \t\r\n"):
        raise NotATable(f"{source.name} is empty. Save or download it again.")
    if re.match(r"<[!?a-zA-Z]", start):
        raise NotATable(
            f"{source.name}, row 1: this is a web page, not a table. Download it again."
        )
    if re.match(r'\{\s*["}]|\[\s*[\[{\]]', start) or source.name.lower().endswith(".json"):
        if len(text) > MAX_JSON_BYTES:
            raise InputError(f"{source.name} is over {MAX_JSON_BYTES:,} bytes of JSON. Use CSV.")
        rows = json_rows(text.lstrip("\ufeff"), source.name)
        return [Sheet(source.name, source, _lines(rows), first_row=0)]
    if '"' in text:
        refuse_too_many(text.count("\n") - 1, source.name)
        return [Sheet(source.name, source, _lines(_unquoted(text, source.name)))]
    # Polars takes Unix and Windows line ends, but not those of old Macs.
    return [Sheet(source.name, source, re.sub(rb"\r(?!\n)", b"\n", text.encode()), _SEPARATORS)]


def decode(raw: bytes) -> str | None:
    """The bytes as text; None unless they are UTF-8, UTF-16 or Windows-1252."""
    known = ["utf_8", "cp1252", "utf_16"]
    # Any text that decodes will do, so the library need not read much of it for its language.
    matches = from_bytes(
        raw, steps=1, chunk_size=32, threshold=1, cp_isolation=known, preemptive_behaviour=False
    )
    # The library's own favourite for a short UTF-8 file with a symbol in it can be Windows-1252.
    best = min(matches, key=lambda it: "utf_8" not in it.could_be_from_charset, default=None)
    return None if best is None else str(best)


def refuse_too_many(rows: int, name: str) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{name} takes the data past the limit of {MAX_ROWS:,} rows.")


def _load(source: Source) -> bytes:
    path = source.path
    if path and not source.named:
        plain = path.name.lower().removesuffix(".gz")
        if not plain.endswith(tuple(_SUFFIXES.split())) or not path.is_file():
            raise NotATable(f"{source.name} is not a kind of file that holds a table.")
    too_big = InputError(f"{source.name} holds over {MAX_BYTES:,} bytes. Split it into files.")
    try:
        if path and path.stat().st_size > MAX_BYTES:
            raise too_big
        with path.open("rb") if path else nullcontext(source.stream or sys.stdin.buffer) as file:
            raw = file.read() if path and path.is_file() else _capped(file)
        if raw.startswith(b"\x1f\x8b"):
            raw = _capped(gzip.GzipFile(fileobj=io.BytesIO(raw)))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{source.name} is damaged or cut off. Download it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {source.name}: {error.strerror}.") from error
    if len(raw) > MAX_BYTES:
        raise too_big
    return raw


def _capped(file: Any) -> bytes:
    """The bytes of a stream, stopping soon after the limit."""
    held = io.BytesIO()
    while held.tell() <= MAX_BYTES and (block := file.read(2**20)):
        held.write(block.encode() if isinstance(block, str) else block)
    return held.getvalue()


def _unquoted(text: str, name: str) -> Iterator[list[str]]:
    """Python's parser takes a stray quote, as in 6'2", for the text that it is; Polars does not."""
    sample = re.sub(r'"[^"\n]*"', "", text[:20_000]).splitlines()[:200]
    # Decimal commas can outnumber the true separator, but never reach as many lines.
    separator = max(
        _SEPARATORS, key=lambda mark: (sum(mark in line for line in sample), mark != ",")
    )
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8-sig")
    number = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if row and row[-1].endswith("\n") and separator in row[-1]:
                raise csv.Error
            yield row
            number += 1
    except csv.Error as error:
        raise InputError(
            f'{name}, row {number + 1}: a quote (") is opened and never closed. Remove it.'
        ) from error


def _lines(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.BytesIO()
    for row in rows:
        text.write(_UNIT.join(row).replace("\n", " ").encode(errors="replace") + b"\n")
    return text.getvalue()


def _frame_sheet(source: Source, frame: Any) -> Sheet:
    names, cells = frame_cells(frame)
    return Sheet(source.name, source, _lines(names), first_row=1 - len(names), frame=cells)


def _parquet(source: Source, raw: bytes) -> pl.DataFrame:
    try:
        scan = pl.scan_parquet(raw)
        rows = scan.select(pl.len()).collect().item()
        refuse_too_many(rows, source.name)
        if rows * len(scan.collect_schema()) > MAX_BYTES // 4:
            raise InputError(f"{source.name} is too large once unpacked. Split it into files.")
        return scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{source.name} is a damaged Parquet file. Save it again.") from error


def _workbook(source: Source, raw: bytes) -> Iterator[Sheet]:
    import fastexcel

    try:
        if raw.startswith(b"PK"):
            members = zipfile.ZipFile(io.BytesIO(raw)).infolist()
            if sum(member.file_size for member in members) > MAX_BYTES:
                raise InputError(f"{source.name} is too large once unpacked. Split it into files.")
            if not any(member.filename.startswith(("xl/", "content.xml")) for member in members):
                raise NotATable(f"{source.name} is an archive, not a table. Unpack it first.")
        book = fastexcel.read_excel(raw)
        for title in book.sheet_names:
            cells = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            name = f"{source.name}, sheet {title}" if len(book.sheet_names) > 1 else source.name
            yield Sheet(name, source, b"", frame=frame_cells(cells.to_polars())[1])
    except (fastexcel.FastExcelError, zipfile.BadZipFile, NotImplementedError) as error:
        raise InputError(
            f"{source.name} is a damaged or locked workbook. Save it again."
        ) from error
