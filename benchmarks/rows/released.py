"""This checkout against the last release, which is taken from git. CPU time with one job, in turns."""

import shutil
import subprocess
import tarfile
from io import BytesIO

from benchmarks.measuring import ROOT, compile_package, medians, remove, require, run_once
from benchmarks.table import at_least
from benchmarks.workspace import PITH2RDF

RELEASE, COMMIT = "0.2.0", "adcb152"


def _command(bench):
    folder = bench.folder / f"release-{RELEASE}"
    if not folder.exists():
        done = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
        require(done.returncode == 0, f"git has no {COMMIT}: {done.stderr.decode()}")
        with tarfile.open(fileobj=BytesIO(done.stdout)) as archive:
            archive.extractall(folder, filter="data")
    command = [shutil.which("env"), "--chdir", folder, f"PYTHONPATH={folder}", *PITH2RDF]
    compile_package(folder)
    require(RELEASE in run_once([*command, "--version"]).stdout, f"{folder} is not {RELEASE}")
    return command


def _in_turns(bench, *commands):
    output, rounds = bench.scratch / "output.nt", []
    for _ in range(bench.repeats):
        rounds.append([])
        for command in commands:
            rounds[-1].append(run_once([*command, "--quiet", *(["-o", output] * ("ask" not in command))]))
            remove(output)
    return map(medians, zip(*rounds, strict=True))


def release(bench):
    released = _command(bench)
    for words, size, target, aim in (
        (["convert"], bench.small, 0.95, None),
        (["convert", "--validate"], bench.small, 0.95, None),
        (["dump"], bench.small, 0.95, None),
        (["ask", "most-cited", "-d"], bench.small, 1.5, 2.5),
        (["link"], bench.large // 2, 1.3, 2),
    ):
        arguments = [*words, bench.corpus(size), "--jobs", 1]
        ours, theirs = _in_turns(bench, [*PITH2RDF, *arguments], [*released, *arguments])
        yield at_least(
            f"Speed of `{' '.join(words)}` against {RELEASE}, {size:,} records",
            f"{ours.cpu:,.2f} s against {theirs.cpu:,.2f} s of CPU (n={ours.runs}), {ours.megabytes:,.0f} MB",
            theirs.cpu / ours.cpu,
            target,
            aim,
        )


def link_jobs(bench):
    link = [*PITH2RDF, "link", bench.corpus(bench.large), "--jobs"]
    one, two = _in_turns(bench, [*link, 1], [*link, 2])
    work = f"`link --jobs 2` against one job, {bench.large:,} records"
    yield at_least(work, f"{two} against {one}", one.seconds / two.seconds, 1.4, 1.7)
