import socket
import sys

import numpy as np
import psutil
import pytest

from formbook.messages import InputError
from formbook.selection import Settings, dask_executor, search

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")

SETTINGS = Settings(worlds=24)


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as local:
        yield local


@pytest.mark.parametrize("kill", [False, True])
def test_a_cluster_gives_the_same_result_even_if_a_worker_dies(cluster, planted, kill):
    x, y = planted()
    victim = psutil.Process(cluster.workers[0].pid)

    def progress(done, total):
        if kill and done == 4:
            victim.kill()

    with dask_executor(cluster.scheduler_address) as executor:
        computed = cluster.scheduler.n_tasks
        remote = search(x, y, "logistic", SETTINGS, executor=executor, progress=progress)
        assert cluster.scheduler.n_tasks - computed >= SETTINGS.worlds
    local = search(x, y, "logistic", SETTINGS)
    assert victim.is_running() != kill
    assert remote.subsets == local.subsets
    np.testing.assert_array_equal(remote.probabilities(x), local.probabilities(x))


def test_an_address_with_no_scheduler_is_named():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match=address), dask_executor(address, timeout=0.2):
            pass


def test_without_dask_the_extra_is_named(cluster, monkeypatch):
    address = cluster.scheduler_address
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"\[cluster\]"), dask_executor(address):
        pass
