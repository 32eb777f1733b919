"""What the library says to its user: errors, notices, progress, and phrases for them."""

import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

log = logging.getLogger("formbook")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # all but the line feed
_given: ContextVar[list[str] | None] = ContextVar("notices", default=None)

Tell = Callable[[str], None]
"""Called with each sentence for the user, as `notice` is."""

Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""

before_compiling: list[Callable[[Callable[..., Any]], None]] = []
"""Each is called with a kernel's function, when that is not in the cache."""


class InputError(ValueError):
    """A fault that the user can mend. The message names the place, the cause and the next step."""


def notice(message: str) -> None:
    """Tell the user of a decision made for them, through the `formbook` logger."""
    if (given := _given.get()) is not None:
        if message in given:
            return
        given.append(message)
    log.warning(message)


@contextmanager
def each_notice_once() -> Iterator[None]:
    """A page makes several calls on the same data, and each would repeat the same notices."""
    token = _given.set([] if (given := _given.get()) is None else given)
    try:
        yield
    finally:
        _given.reset(token)


def notices_given() -> list[str]:
    """So far within `each_notice_once`, for a page to show."""
    return list(_given.get() or [])


def printable(text: str) -> str:
    """The text without the control characters that could steer a terminal."""
    return _CONTROL.sub(" ", text)


def no_progress(done: int, total: int) -> None:
    """The default `Progress`, which shows nothing."""


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """A bar with the time left, on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the closest known names; empty if none is."""
    from rapidfuzz import fuzz, process, utils

    close = process.extract(
        name, sorted(known), scorer=fuzz.WRatio, processor=utils.default_process, score_cutoff=65
    )
    names = [repr(match) for match, score, _ in close[:3] if score >= close[0][1] - 5]
    return f" Did you mean {' or '.join(names)}?" if names else ""


def counted(number: int, noun: str) -> str:
    """Such as `1 match` and `1,200 matches`."""
    ending = "" if number == 1 else "es" if noun.endswith(("ch", "s")) else "s"
    return f"{number:,} {noun}{ending}"


def some(names: Iterable[str], most: int = 8) -> str:
    """The first few names, and how many more there are."""
    listed = list(names)
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more


def chance(probability: float) -> str:
    """A whole percentage that never claims certainty."""
    if probability <= 0.005:
        return "<1%"
    return ">99%" if probability >= 0.995 else f"{probability:.0%}"


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import of an optional library into advice on which extra to install."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"This needs {error.name}. In formbook's folder, run: pip install '.[{extra}]'"
        ) from error
