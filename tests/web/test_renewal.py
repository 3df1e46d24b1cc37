"""Loading a store while it is served."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import pith2rdf
from examples.build import RECORDS
from pith2rdf.stores.checkpoints import checkpoint_of, last_load
from pith2rdf.stores.embedded import open_embedded
from pith2rdf.stores.locking import CHECKPOINT
from tests.processes import until
from tests.web.sites import HTML, served

FIRST, SECOND, THIRD = sorted(RECORDS.iterdir())
RECORD_COUNT = "SELECT (COUNT(*) AS ?n) { ?record a p2r:CitationRecord }"


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    pith2rdf.load(FIRST, store=(folder := tmp_path_factory.mktemp("loaded")))
    return folder


@pytest.fixture
def store(loaded, tmp_path):
    return shutil.copytree(loaded, tmp_path / "store")


def checkpoints(store):
    return set(store.glob(f"{CHECKPOINT}*"))


def test_each_load_shows_and_no_request_fails(slow, store):
    with served("--store", store) as site, ThreadPoolExecutor() as thread:
        home, first, seen = site.get("/").text, checkpoints(store), []
        loading = thread.submit(pith2rdf.load, SECOND, store=store)
        until(lambda: seen.extend(site.values(RECORD_COUNT)) or seen[-1] == "2")
        assert loading.result().added and seen == sorted(seen)
        assert site.get("/").text != home and site.get("/id/arxiv/2603.23566", headers=HTML).is_success

        # As a load that is under way, and then one that was interrupted.
        with open_embedded(store, write=True) as writing, writing._changing():
            writing.put_links(iter([b""]))
            assert site.values("SELECT (COUNT(DISTINCT ?a) AS ?n) { ?a p2r:citesWork ?b }") != ["0"]
        assert last_load(store) is None and "the links are" not in site.get("/").text

        (second,) = checkpoints(store) - first
        pith2rdf.load(THIRD, store=store)
        until(lambda: not second.exists())
        assert site.values(RECORD_COUNT) == ["3"] and len(checkpoints(store)) == 1
        site.process.send_signal(signal.SIGHUP)
        assert site.process.wait() == 128 + signal.SIGHUP
    assert not checkpoints(store)


def test_a_kill_leaves_no_checkpoint(slow, store, tmp_path):
    with served("--store", store) as site:
        # The copy is what a kill of every process at once would leave.
        left = shutil.copytree(store, tmp_path / "left")
        site.process.kill()
        until(lambda: not checkpoints(store))
    again = shutil.copytree(left, tmp_path / "again")
    assert checkpoints(left)
    pith2rdf.load(FIRST, store=left)
    with open_embedded(again) as opened, checkpoint_of(opened) as ours, checkpoint_of(opened) as theirs:
        assert checkpoints(again) == {ours.folder.parent, theirs.folder.parent}
    assert not checkpoints(left) | checkpoints(again)


def test_a_checkpoint_has_what_was_written_and_not_flushed(store):
    script = (
        "import os, sys, pyoxigraph; store = pyoxigraph.Store(sys.argv[1]);"
        "store.update('INSERT DATA { <a:a> <a:b> <a:c> }'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, store], check=True)
    with open_embedded(store) as opened, checkpoint_of(opened) as copy:
        assert copy is not opened and copy.holds("<a:a> <a:b> <a:c>")


def test_a_store_that_cannot_be_written_is_served_in_place(slow, impatient, store):
    # Permissions do not stop root, as which containers run the tests.
    program = [
        sys.executable,
        "-c",
        "import os, pathlib, pith2rdf.cli\n"
        "def refuse(path, *arguments, **options): raise OSError(30, os.strerror(30))\n"
        "pathlib.Path.mkdir = refuse; pith2rdf.cli.main()",
    ]
    with served("--store", store, program=program) as site:
        assert site.values(RECORD_COUNT) == ["1"] and os.strerror(30) in site.errors()
        with pytest.raises(pith2rdf.StoreError, match="in use"):
            pith2rdf.load(SECOND, store=store)
    assert site.process.returncode == 128 + signal.SIGTERM
    assert pith2rdf.load(SECOND, store=store).added
