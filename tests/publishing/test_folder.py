"""What a dump may replace, and runs that end badly."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from examples.build import RECORDS
from examples.builder import observation, paper, record
from pith2rdf import OutputError, verify
from pith2rdf.api.publishing import dump
from pith2rdf.publishing.folder import whole_folder
from tests.conftest import COMMAND, run
from tests.factory import citing, write
from tests.processes import until
from tests.publishing.dumps import renew_checksums, snapshot


def _is_as_before(copy, release):
    return snapshot(copy) == snapshot(release.folder) and [*copy.parent.iterdir()] == [copy]


def test_a_dump_is_replaced_only_with_force_and_then_wholly(copy, release):
    assert "--force" in run("dump", RECORDS, "-o", copy, expect=1).stderr and _is_as_before(copy, release)
    (copy / "SHA256SUMS").unlink()
    (link := copy.with_name("latest")).symlink_to(copy)
    dump(citing(), link, force=True)
    assert verify(copy)[0].ok and not (copy / "turtle").exists() and link.is_symlink()
    assert sorted(copy.parent.iterdir()) == [link, copy]


def test_what_is_no_dump_is_never_replaced(tmp_path):
    (tmp_path / "theirs").mkdir()
    for name in ("file", "theirs/dataset.ttl", "theirs/SHA256SUMS", "theirs/index.html"):
        (tmp_path / name).write_text("someone's")
    before = snapshot(tmp_path)
    for name in ("file", "theirs"):
        with pytest.raises(OutputError, match="is no dump"):
            dump(RECORDS, tmp_path / name, force=True)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("name", ["README.md", ".nojekyll", "data/mine.nq.gz", "queries/mine.rq"])
def test_force_does_not_delete_a_users_file_even_if_it_has_a_checksum(copy, name):
    (copy / name).write_text("mine")
    renew_checksums(copy)
    with pytest.raises(OutputError, match=f"would be lost: {name}. Move them out"):
        dump(RECORDS, copy, force=True)
    assert (copy / name).read_text() == "mine"


def test_force_keeps_an_edited_file_but_not_a_desktops_litter(copy):
    page = (copy / "index.html").read_bytes()
    (copy / "index.html").write_bytes(page + b"<p>Our own words.</p>")
    (copy / ".DS_Store").touch()
    with pytest.raises(OutputError, match=r"were edited and would be lost: index\.html\."):
        dump(citing(), copy, force=True)
    (copy / "index.html").unlink()
    assert dump(citing(), copy, force=True).records == 1


def test_force_destroys_no_input(copy, keys):
    inputs, key = write(copy / "downloads/a.json", citing()), shutil.copy(keys.secret, copy)
    with pytest.raises(OutputError, match=r"would be lost: downloads, publisher\.key"):
        dump(inputs.parent, copy, sign=key, force=True)
    assert "are not to be changed" in run("dump", copy, "-o", copy / "next", expect=2).stderr


def test_a_file_that_arrives_during_the_run_is_not_lost(copy):
    with pytest.raises(OutputError, match=r"would be lost: late\.txt"), whole_folder(copy, force=True):
        (copy / "late.txt").touch()
    assert (copy / "late.txt").exists() and [*copy.parent.iterdir()] == [copy]


def test_an_empty_folder_is_taken_unless_it_is_the_working_folder(tmp_path, monkeypatch):
    (empty := tmp_path / "empty").mkdir()
    with whole_folder(empty, force=False) as site:
        (site.draft / "made").touch()
    (empty / "made").unlink()
    with pytest.raises(OutputError, match="which must exist"):
        dump(RECORDS, tmp_path / "no/parent")
    monkeypatch.chdir(empty)
    with pytest.raises(OutputError, match="working folder"):
        dump(RECORDS, ".")


def test_two_dumps_to_one_folder_do_not_mix(tmp_path):
    with whole_folder(tmp_path / "r", force=False) as site:
        (site.draft / "first").touch()
        assert "another dump" in run("dump", RECORDS, "-o", tmp_path / "r", expect=1).stderr
    assert snapshot(tmp_path) == {"r/first": b""}


_KILLED_BEFORE_RENAMING = """
import os, pathlib, sys
from pith2rdf.cli import main
def rename(path, target):
    if pathlib.Path(target).name == sys.argv[1]:
        os.kill(os.getpid(), 9)
    os.rename(path, target)
pathlib.Path.rename = rename
main(sys.argv[2:])
"""


@pytest.mark.parametrize("target", ["pith-00001.nq.gz", "release"])
@pytest.mark.slow
def test_after_a_kill_the_next_run_finds_the_old_dump_and_tidies_up(copy, release, target):
    arguments = [target, "dump", min(RECORDS.iterdir()), "-o", copy, "--force", "--previous", copy]
    killed = subprocess.run([sys.executable, "-c", _KILLED_BEFORE_RENAMING, *arguments], capture_output=True)
    assert killed.returncode == -signal.SIGKILL
    assert [*copy.parent.glob("[!.]*")] == ([] if target == "release" else [copy])
    assert [*copy.parent.glob(".*")]
    with pytest.raises(OutputError, match="is a dump already"):
        dump(RECORDS, copy, previous=copy)
    assert snapshot(copy) == snapshot(release.folder)
    assert dump(citing(), copy, previous=copy, force=True).records == 1 and [*copy.parent.iterdir()] == [copy]


@pytest.mark.parametrize("room", [5_000, 100_000])
@pytest.mark.slow
def test_a_full_disk_keeps_the_old_dump(copy, release, room):
    """The first limit stops the data, and the second the last of the pages."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = run("dump", RECORDS, "-o", copy, "--force", expect=1, preexec_fn=limit)
    assert "nothing was changed" in done.stderr and "room" in done.stderr and _is_as_before(copy, release)


@pytest.fixture(scope="module")
def large(slow, tmp_path_factory):
    """Enough bytes to start the pool, and enough documents for several tasks."""
    papers = [paper(f"2401.{number * 7 % 40:05}", "Citing") for number in range(40)]
    records = [
        record(about, [observation(about, 1, "A Cited Work", venue="long " * 25_000)]) for about in papers
    ]
    return write(tmp_path_factory.mktemp("large") / "large.jsonl", *records)


def _with_workers(*arguments):
    command = [*COMMAND, "dump", "--jobs", "2", "--force", *map(str, arguments)]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)

    def workers():
        assert process.poll() is None, "no pool was started"
        with suppress(psutil.Error):
            found = [
                child
                for child in psutil.Process(process.pid).children()
                if "spawn_main" in str(child.cmdline())
            ]
            return len(found) == 2 and found

    return process, until(workers)


def test_two_cores_give_the_same_bytes_in_any_time_zone(large, tmp_path, monkeypatch):
    alone = dump(large, tmp_path / "one", shard_size=1.5, jobs=1)
    monkeypatch.setenv("TZ", "Pacific/Kiritimati")
    process, _ = _with_workers(large, "-o", tmp_path / "two", "--shard-size", 1.5)
    assert f"in {alone.shards} shards" in process.communicate()[1] and alone.shards > 2
    assert snapshot(tmp_path / "two") == snapshot(alone.folder)


def test_a_killed_worker_is_an_error(large, copy, release):
    process, workers = _with_workers(large, "-o", copy)
    workers[0].kill()
    assert "a worker process died" in process.communicate(timeout=120)[1] and process.returncode == 1
    assert _is_as_before(copy, release)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_dump_leaves_nothing_behind(large, copy, release, number):
    process, workers = _with_workers(large, "-o", copy)
    spooled = "[0-9a-f]" * 32
    until(lambda: any(copy.parent.glob(f".*/scratch/*/{spooled}")))
    os.kill(process.pid, number)
    assert "Traceback" not in process.communicate(timeout=120)[1] and process.returncode == 128 + number
    assert _is_as_before(copy, release) and not any(worker.is_running() for worker in workers)
