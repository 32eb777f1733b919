"""What a user names as data (files, folders, globs, streams, frames) as a list of sources."""

import glob
import io
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from formbook.messages import InputError, did_you_mean
from formbook.tables.addresses import hide_password, is_url

MAX_FILES = 50_000


@dataclass(frozen=True)
class Source:
    """A file, a frame, an open stream, or else standard input."""

    name: str
    path: Path | None = None
    frame: Any = field(default=None, compare=False, repr=False)
    named: bool = True
    """False for a file found in a folder or by a glob, which need not be a table at all."""
    stream: Any = field(default=None, compare=False, repr=False)


def find_sources(*data: Any) -> list[Source]:
    """Each source once, in the order given. Lists are flattened; `-` is standard input."""
    found: dict[object, Source] = {}
    for source in _expand(data):
        key = os.path.realpath(source.path) if source.path else object()
        if key not in found or source.named:
            found[key] = source
        if len(found) > MAX_FILES:
            raise InputError(f"The data has over {MAX_FILES:,} files. Name a smaller folder.")
    return list(found.values())


def _expand(item: Any) -> Iterator[Source]:
    if isinstance(item, Source):
        yield item
    elif isinstance(item, io.IOBase):
        yield Source(str(getattr(item, "name", "the stream")), stream=item)
    elif isinstance(item, list | tuple | set | Iterator):
        for part in item:
            yield from _expand(part)
    elif isinstance(item, str | os.PathLike):
        yield from _locate(os.fspath(item))
    elif hasattr(item, "to_csv") or hasattr(item, "lazy"):
        yield Source("the frame", frame=item)
    else:
        raise InputError(
            f"Cannot read a {type(item).__name__}. Give a path, or a Polars or pandas frame."
        )


def _locate(text: str) -> Iterator[Source]:
    if text == "-":
        yield Source("standard input")
        return
    if is_url(text):
        raise InputError(
            f"{hide_password(text)} is an address. Download the file, and give its path."
        )
    path = Path(os.path.expanduser(text))  # noqa: PTH111, as Path.expanduser can raise
    if text and os.path.isdir(path):  # noqa: PTH112, as Path.is_dir can raise
        yield from _walk(path)
    elif text and os.path.exists(path):  # noqa: PTH110
        yield Source(str(path), path)
    elif text and (hits := sorted(map(Path, glob.glob(str(path), recursive=True)))):  # noqa: PTH207
        for hit in hits:
            yield from _walk(hit) if hit.is_dir() else [Source(str(hit), hit, named=False)]
    else:
        beside = glob.glob(str(Path(glob.escape(str(path.parent)), "*")))  # noqa: PTH207
        hint = did_you_mean(path.name, [Path(other).name for other in beside])
        raise InputError(f"{text}: there is no such file or folder.{hint}")


def _walk(top: Path) -> Iterator[Source]:
    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.")

    seen = set()
    for folder, folders, files in os.walk(top, onerror=refuse, followlinks=True):
        seen.add(os.path.realpath(folder))
        folders[:] = [
            name
            for name in sorted(folders)
            if _is_visible(name) and os.path.realpath(Path(folder, name)) not in seen
        ]
        for name in filter(_is_visible, sorted(files)):
            path = Path(folder, name)
            yield Source(str(path), path, named=False)


def _is_visible(name: str) -> bool:
    """False for hidden files, and for what Office and macOS leave beside the user's own."""
    return not name.startswith((".", "~$", "__MACOSX"))
