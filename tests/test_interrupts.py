"""Ctrl-C, SIGTERM and a hang-up end a command and leave nothing behind, whatever it is doing."""

import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

import pith2rdf
from examples.build import RECORDS
from pith2rdf.stores.embedded import open_embedded
from tests.conftest import COMMAND
from tests.processes import until
from tests.web.sites import ENDLESS

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    pith2rdf.load(RECORDS, store=(folder := tmp_path_factory.mktemp("store")))
    return folder


def querying(store, folder, text, **options):
    """A command that has begun on its query."""
    command = [*COMMAND, "query", text, "--store", store, "-o", folder / "rows"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)
    until(lambda: any(folder.iterdir()))
    usage = psutil.Process(process.pid)
    begun = usage.cpu_times().user
    until(lambda: usage.cpu_times().user > begun + 0.05)
    return process


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (signal.SIGINT, ENDLESS),
        (signal.SIGTERM, f"ASK {{ {{ {ENDLESS} }} }}"),
        (signal.SIGHUP, "CONSTRUCT { [] ?b ?f } { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"),
    ],
    ids=["Ctrl-C", "SIGTERM", "SIGHUP"],
)
def test_an_endless_query_is_stopped(store, tmp_path, number, text):
    with querying(store, tmp_path, text) as process:
        process.send_signal(number)
        try:
            errors = process.communicate(timeout=20)[1]
        finally:
            process.kill()
    assert (process.returncode, errors) == (128 + number, "interrupted\n" if number == signal.SIGINT else "")
    assert list(tmp_path.iterdir()) == []


def test_nohup_is_obeyed(store, tmp_path):
    ignoring = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)}
    with querying(store, tmp_path, ENDLESS, **ignoring) as process:
        process.send_signal(signal.SIGHUP)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM


def test_an_interrupted_question_frees_the_store_in_a_program_that_goes_on(store, monkeypatch):
    released, threads = threading.Event(), []

    def stuck(*arguments):
        threads.append(threading.current_thread())
        os.kill(os.getpid(), signal.SIGINT)
        released.wait(20)

    monkeypatch.setattr("pith2rdf.api.database.answer", stuck)
    with pytest.raises(KeyboardInterrupt):
        pith2rdf.ask("co-citation", store=store)
    with open_embedded(store, write=True):
        assert threads[0].is_alive()
    released.set()
    threads[0].join()
