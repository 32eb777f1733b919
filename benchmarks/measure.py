"""Clocks and tables for the suites."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float = float("nan")


def call(function: Callable[[], object], repeats: int = 3) -> Cost:
    """The fastest of several calls in this process."""
    costs = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        function()
        costs.append(Cost(time.perf_counter() - wall, time.process_time() - cpu))
    return min(costs)


def process(
    command: Sequence[object],
    repeats: int = 3,
    env: Mapping[str, str] | None = None,
    fresh_cache: bool = False,
) -> Cost:
    """The fastest of several whole processes, with its peak memory.

    With `fresh_cache`, none of them finds a remembered fit.
    """
    costs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as errors, tempfile.TemporaryDirectory() as cache:
            fresh = {"FORMBOOK_CACHE": cache} if fresh_cache else {}
            start = time.perf_counter()
            child = subprocess.Popen(
                [str(word) for word in command],
                stdout=subprocess.DEVNULL,
                stderr=errors,
                env={**os.environ, **(env or {}), **fresh},
            )
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.perf_counter() - start
            if status:
                errors.seek(0)
                raise RuntimeError(f"{command} failed:\n{errors.read()}")
        costs.append(Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs)


def formbook(*args: object) -> list[object]:
    return [sys.executable, "-m", "formbook", *args]


def show(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print("\n| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
