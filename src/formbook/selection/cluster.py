"""A Dask cluster as an executor for the search."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from formbook.messages import InputError, needs_extra, notice


@contextmanager
def dask_executor(address: str, timeout: float = 10) -> Iterator[Executor]:
    """An executor on the scheduler at `address`. Its workers need formbook installed."""
    with needs_extra("cluster"):
        from distributed import Client
    try:
        client = Client(address, timeout=timeout, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}: {error}. "
            "Start one with `dask scheduler`, and give the address that it prints."
        ) from error
    with client:
        if not client.nthreads():
            notice(f"Waiting for a worker. Start one with: dask worker {address}")
        yield client.get_executor(pure=False)
