"""A real Dask cluster on loopback."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from examples.build import RECORDS
from pith2rdf import Pith2RdfError
from pith2rdf.api.publishing import dump
from pith2rdf.publishing import cluster
from tests.conftest import run
from tests.processes import until
from tests.publishing.dumps import OPTIONS, snapshot
from tests.servers import free_port

distributed = pytest.importorskip("distributed")

# Without its dashboard, Dask still serves a few pages.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.address = folder, f"tcp://127.0.0.1:{free_port()}"

    def __enter__(self):
        self.scheduler = self._start("scheduler", "--port", self.address.rpartition(":")[2])
        self.client = self.enter_context(distributed.Client(self.address, timeout=120, set_as_default=False))
        return self

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        process = self.enter_context(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))
        self.callback(process.kill)
        return process

    def add_worker(self):
        known = self.client.nthreads().keys()
        process = self._start(
            "worker", self.address, "--no-nanny", "--nthreads", "2", "--local-directory", "."
        )
        (address,) = until(lambda: self.client.nthreads().keys() - known)
        # It is listed before it takes tasks.
        self.client.submit(int, workers=[address], pure=False).result()
        return process, address


@pytest.fixture(scope="module")
def running(slow, tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("dask")) as started:
        started.add_worker()
        yield started


def test_a_lost_worker_changes_no_byte(running, release, inputs, keys, tmp_path):
    doomed, address = running.add_worker()
    # Frozen, it is given tasks and finishes none.
    doomed.send_signal(signal.SIGSTOP)
    (busy,) = running.client.nthreads().keys() - {address}
    gate = distributed.Event(client=running.client)
    blockers = [running.client.submit(gate.wait, workers=[busy], pure=False) for _ in range(2)]
    until(lambda: len(running.client.processing()[busy]) == len(blockers))
    with ThreadPoolExecutor() as thread:
        done = thread.submit(
            dump, inputs, tmp_path / "r", sign=keys.secret, scheduler=running.address, **OPTIONS
        )
        try:
            until(lambda: running.client.processing()[address] or done.done())
        finally:
            doomed.kill()
            gate.set()
        assert snapshot(done.result().folder) == snapshot(release.folder)
    assert [*tmp_path.iterdir()] == [tmp_path / "r"]


def test_the_command_spools_standard_input_where_workers_see_it_and_names_bad_documents(
    running, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    text = next(RECORDS.iterdir()).read_bytes()
    arguments = ("dump", "-", "-o", "r", "--scheduler", running.address)
    refused = run(*arguments, stdin=text.replace(b"pdf", b"ps"), expect=1)
    assert "<stdin>" in refused.stderr and "has changed" in refused.stderr and not [*tmp_path.iterdir()]
    assert "1 record" in run(*arguments, stdin=text).stderr


def test_results_keep_their_order_and_a_workers_disk_error_stays_one(running, tmp_path):
    with cluster.cluster_runner(running.address, tmp_path) as runner:
        assert list(runner(str, range(30))) == [*map(str, range(30))]
        with pytest.raises(FileNotFoundError):
            list(runner(open, [tmp_path / "absent"]))


def test_a_worker_without_the_folder_or_the_release_is_named(running, tmp_path, monkeypatch):
    with cluster.cluster_runner(running.address, tmp_path / "unshared") as runner:
        with pytest.raises(Pith2RdfError, match="a worker cannot see"):
            list(runner(str, [1]))
        monkeypatch.setattr(cluster, "VERSION", "9.9")
        with pytest.raises(Pith2RdfError, match=r"install 9\.9 there"):
            list(runner(str, [1]))


@pytest.mark.slow
def test_no_worker_a_lost_scheduler_and_no_scheduler_are_errors_not_hangs(
    tmp_path_factory, tmp_path, monkeypatch
):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
    monkeypatch.setattr(cluster, "_POLL_SECONDS", 0.05)
    with Cluster(tmp_path_factory.mktemp("dask")) as empty, ThreadPoolExecutor() as thread:
        with monkeypatch.context() as impatient, pytest.raises(Pith2RdfError, match="no worker"):
            impatient.setattr(cluster, "WAIT_FOR_WORKERS_SECONDS", 0.1)
            dump(RECORDS, tmp_path / "r", scheduler=empty.address)
        until(lambda: not empty.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
        done = thread.submit(dump, RECORDS, tmp_path / "r", scheduler=empty.address)
        until(lambda: empty.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
        empty.client.close()
        empty.scheduler.kill()
        with pytest.raises(Pith2RdfError, match="the cluster failed"):
            done.result(timeout=100)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.1)
    with pytest.raises(Pith2RdfError, match="cannot reach a Dask scheduler"):
        dump(RECORDS, tmp_path / "r", scheduler=empty.address)
    assert not [*tmp_path.iterdir()]
