"""Threads for kernels, which release the GIL, and seeds that do not depend on them."""

import os
import zlib
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np

from formbook.messages import InputError


def worker_count(jobs: int | None) -> int:
    """`jobs`, or every core that this process may use for None and -1."""
    if jobs is None or jobs == -1:
        usable = getattr(os, "sched_getaffinity", None)
        return len(usable(0)) if usable else os.cpu_count() or 1
    if jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}.")
    return jobs


@contextmanager
def thread_pool(jobs: int | None) -> Iterator[Executor]:
    """A pool that drops its queue on leaving, so that Ctrl-C waits only for running tasks."""
    pool = ThreadPoolExecutor(worker_count(jobs))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def generator(seed: int, *task: int | str) -> np.random.Generator:
    """The random stream of one named task: the same whichever worker runs it, and when."""
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    key = [zlib.crc32(part.encode()) if isinstance(part, str) else part for part in task]
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
