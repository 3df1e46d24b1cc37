"""Several cores, and runs that end badly."""

import gzip
import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from examples.build import RECORDS
from examples.builder import observation, paper, record
from tests.conftest import COMMAND, run
from tests.conversion.parsers import converted
from tests.factory import write
from tests.processes import command_of, has_handlers, until, workers_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and /dev/full")


def _record(number, title):
    about = paper(f"2401.{number:05}", "Citing")
    return record(about, [observation(about, 1, title)])


@pytest.fixture(scope="module")
def large(slow, tmp_path_factory):
    """Enough bytes to start the pool."""
    path = tmp_path_factory.mktemp("large") / "large.jsonl"
    lines = (json.dumps(_record(number * 37 % 101, "Cited")) for number in range(101))
    path.write_text("".join(f"{line:<350000}\n" for line in lines))
    return path


@pytest.fixture
def out(tmp_path, monkeypatch):
    """An earlier result, in the folder that is also the temporary one."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (tmp_path / "out.nt").write_text("before")
    return tmp_path / "out.nt"


def _with_workers(*arguments):
    """The running command, and its two workers as soon as they exist."""
    command = [*COMMAND, "convert", "--jobs", "2", *map(str, arguments)]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)

    def workers():
        assert process.poll() is None, "no pool was started"
        found = workers_of(process)
        return len(found) == 2 and found

    return process, until(workers)


def _is_untouched(out):
    return [*out.parent.iterdir()] == [out] and out.read_text() == "before"


def test_a_large_file_gives_the_same_bytes_on_two_cores(large, out):
    process, _ = _with_workers(large, "-o", out)
    assert process.communicate()[1] == "note: converted 101 records and 0 bundles\n"
    assert out.read_bytes() == converted(large, jobs=1)
    assert [*out.parent.iterdir()] == [out]


@pytest.mark.slow
def test_many_files_give_the_same_bytes_and_warnings_on_two_cores(tmp_path):
    for number in range(520):
        write(tmp_path / "in" / f"{number}.json", _record(number % 500, f"\x02{number}") if number else {})
    process, _ = _with_workers(tmp_path / "in", "--skip-bad", "-o", tmp_path / "two.jsonld")
    notes = process.communicate()[1]
    alone = run("convert", tmp_path / "in", "--skip-bad", "--jobs", 1, "-f", "jsonld")
    assert ((tmp_path / "two.jsonld").read_text(), notes) == (alone.stdout, alone.stderr)
    assert "skipped" in notes and "U+FFFD" in notes and "converted 500 records" in notes


def test_ctrl_c_leaves_nothing_behind(large, out):
    process, workers = _with_workers(large, "-o", out)
    until(lambda: all(map(has_handlers, workers)))
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == ("interrupted\n", 130)
    assert _is_untouched(out) and not any(map(command_of, workers))


def test_termination_leaves_nothing_behind(large, out):
    process, workers = _with_workers(large, "-o", out)
    process.terminate()
    assert (process.communicate()[1], process.returncode) == ("", 143)
    assert _is_untouched(out) and not any(map(command_of, workers))


def test_a_hang_up_of_the_whole_group_leaves_nothing_behind(large, out):
    process, workers = _with_workers(large, "-o", out)
    os.killpg(process.pid, signal.SIGHUP)
    assert (process.communicate()[1], process.returncode) == ("", 129)
    assert _is_untouched(out) and not any(map(command_of, workers))


def test_a_kill_leaves_the_old_output_and_no_workers(large, out):
    process, workers = _with_workers(large, "-o", out)
    process.kill()
    process.communicate()
    until(lambda: not any(map(command_of, workers)))
    assert out.read_text() == "before"
    assert [path for path in out.parent.iterdir() if not path.name.startswith(".")] == [out]


def test_a_killed_worker_is_an_error(large, out):
    process, workers = _with_workers(large, "-o", out)
    until(lambda: all(map(has_handlers, workers)))
    os.kill(workers[0], signal.SIGKILL)
    assert process.communicate()[1].startswith("error: a worker process died") and process.returncode == 1
    assert _is_untouched(out)


def _files_of_at_most(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_full_disk_keeps_the_old_output(out):
    done = run("convert", RECORDS, "-o", out, expect=1, preexec_fn=_files_of_at_most(20_000))
    assert done.stderr.startswith(f"error: {out}: cannot be written") and _is_untouched(out)


@pytest.mark.parametrize(
    ("size", "command"),
    [
        (2_000, ["link", RECORDS, "-o", "links.csv"]),
        (2_000, ["load", RECORDS, "--store", "store"]),
        (2_000, ["convert", "packed.jsonl.gz", "-o", "all.ttl"]),
        (100_000, ["serve", "-d", RECORDS, "--port", 0]),
    ],
    ids=["linking", "spooling", "unpacking", "a temporary store"],
)
@pytest.mark.slow
def test_a_full_temporary_folder_is_named(out, size, command):
    documents = b"".join(path.read_bytes() for path in RECORDS.iterdir())
    out.with_name("packed.jsonl.gz").write_bytes(gzip.compress(documents))
    done = run(*command, expect=1, cwd=out.parent, preexec_fn=_files_of_at_most(size))
    assert done.stderr.startswith(f"error: {out.parent}: cannot hold the temporary files")
    assert "set TMPDIR" in done.stderr


def test_a_full_temporary_disk_is_told_from_a_full_output_disk(large, out):
    limit = _files_of_at_most(20_000)
    piped = run("convert", "-", "-o", out, stdin=b" " * 50_000, expect=1, preexec_fn=limit)
    pooled = run("convert", large, "--jobs", 2, "-o", out, expect=1, preexec_fn=limit)
    assert "set TMPDIR" in piped.stderr and "set TMPDIR" in pooled.stderr and _is_untouched(out)


@pytest.mark.parametrize("command", ["convert", "verify", "validate"])
def test_standard_output_that_is_full_fails_and_one_that_is_closed_does_not(command):
    def outcome(stream):
        done = subprocess.run(
            [*COMMAND, command, "-q", RECORDS], stdout=stream, stderr=subprocess.PIPE, text=True
        )
        return done.returncode, done.stderr

    with Path("/dev/full").open("wb") as full:
        assert outcome(full) == (1, "error: reading or writing: No space left on device\n")
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        assert outcome(closed) == (0, "")
