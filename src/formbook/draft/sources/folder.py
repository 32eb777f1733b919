"""Saving fetched files into a folder in which the user edits them."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

import msgspec

from formbook.messages import InputError, notice
from formbook.tables.write import write_file

RECORD = ".formbook-fetch.json"


class _Record(msgspec.Struct):
    """What each file held when we last wrote it. Any other content is the user's."""

    version: int
    sha256: dict[str, str]


def is_edited(path: Path) -> bool:
    """Whether the file is there, and is not as `save` left it."""
    return _digest(path) not in (None, _read_record(path.parent).sha256.get(path.name))


def save(folder: Path, files: Mapping[str, str]) -> dict[str, Path]:
    """Write each file, or beside it as `.new` if the user changed it. Returns where each went."""
    record = _read_record(folder)
    paths = {}
    for name, text in files.items():
        digest = sha256(text.encode()).hexdigest()
        path = folder / name
        while is_edited(path) and _digest(path) != digest:
            path = path.with_name(f"{path.name}.new")
        if path.name != name:
            notice(f"Kept your own {folder / name}. The fetched one is beside it: {path.name}")
        write_file(path, text)
        record.sha256[path.name] = digest
        write_file(folder / RECORD, msgspec.json.encode(record))
        paths[name] = path
    return paths


def _read_record(folder: Path) -> _Record:
    """Without a record that we understand, every file that is there counts as the user's."""
    try:
        record = msgspec.json.decode((folder / RECORD).read_bytes(), type=_Record)
    except (OSError, msgspec.DecodeError):
        return _Record(1, {})
    return record if record.version == 1 else _Record(1, {})


def _digest(path: Path) -> str | None:
    try:
        return sha256(path.read_bytes()).hexdigest() if path.exists() else None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
