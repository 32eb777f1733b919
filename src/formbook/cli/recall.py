"""Repeat a command's last answer, without loading any library, while nothing behind it changes."""

import hashlib
import io
import json
import logging
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from datetime import date
from logging.handlers import BufferingHandler
from pathlib import Path

from formbook.messages import InputError, log, notice
from formbook.tables.cache import cache_folder, code_stamp
from formbook.tables.sources import find_sources
from formbook.tables.write import write_file


def recall(
    options: Mapping[str, object], inputs: Sequence[object], run: Callable[[], None]
) -> None:
    """Print what `run` would, which must follow from the options and the inputs alone."""
    key = _fingerprint(inputs)
    if key is None:
        run()
        return
    name = hashlib.sha256(repr((Path.cwd(), options)).encode()).hexdigest()[:32]
    memory = cache_folder("answers", f"{name}.json")
    answer = {}
    with suppress(OSError, ValueError):
        answer = json.loads(memory.read_bytes())
    if answer.get("key") == key:
        for message in answer["notices"]:
            notice(message)
    else:
        answer = {"key": key, **_record(run)}
        if _fingerprint(inputs) == key:  # no file was saved meanwhile
            with suppress(InputError):  # a cache that cannot be written only costs time
                write_file(memory, json.dumps(answer))
    sys.stdout.write(answer["text"])
    sys.stdout.flush()


def _record(run: Callable[[], None]) -> dict[str, object]:
    heard = BufferingHandler(sys.maxsize)
    heard.addFilter(lambda record: record.name == log.name)  # not the news of compiling
    log.addHandler(heard)
    try:
        with redirect_stdout(io.StringIO()) as text:
            run()
    finally:
        log.removeHandler(heard)
    return {
        "text": text.getvalue(),
        "notices": list(map(logging.LogRecord.getMessage, heard.buffer)),
    }


def _fingerprint(inputs: Sequence[object]) -> str | None:
    """Of the files' names and bytes, the code and today's date. None unless all are plain files."""
    digest = hashlib.sha256(f"{code_stamp()} {date.today()}".encode())
    try:
        for source in find_sources(inputs):
            if not (source.path and source.path.is_file()):
                return None
            with source.path.open("rb") as file:
                digest.update(ascii(source).encode() + hashlib.file_digest(file, "sha256").digest())
    except (OSError, InputError):  # the command itself will say what is wrong
        return None
    return digest.hexdigest()
