"""Tables and files out: whole or not at all, and never over an input."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from formbook.messages import InputError


def refuse_input(path: Path, inputs: Iterable[Path]) -> None:
    """Raise if writing to `path` would replace one of `inputs`, under any of its names."""
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input, and is left as it is. Choose another output file.")


def write_file(path: str | Path, content: str | bytes, inputs: Iterable[Path] = ()) -> None:
    """Write a file atomically, making its folder if need be."""
    refuse_input(Path(path), inputs)
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def to_csv(frame: pl.DataFrame) -> str:
    """CSV in which text that a spreadsheet would run as a formula starts with an apostrophe."""
    return frame.with_columns(pl.col(pl.String).str.replace(r"^[=+\-@\t\r]", "'$0")).write_csv()
