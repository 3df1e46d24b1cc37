"""Wall time, CPU time and peak memory of whole processes."""

import os
import shlex
import shutil
import subprocess
import sys
from compileall import compile_dir
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
LONG_SECONDS = 5


class BenchmarkError(Exception):
    """A command failed, or two results that must agree do not."""


class Timing(NamedTuple):
    seconds: float
    cpu: float
    """Seconds, of all threads and children, in the program and in the system."""
    megabytes: float
    """The peak RSS of the largest single process, children included."""
    runs: int
    stdout: str
    stderr: str

    def __str__(self):
        return f"{self.seconds:,.2f} s, {self.megabytes:,.0f} MB (n={self.runs})"


def require(holds, complaint):
    if not holds:
        raise BenchmarkError(complaint)


def remove(path):
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def compile_package(checkout):
    """As an installer does, so that no timed run does, even where Python is told to keep no bytecode."""
    require(compile_dir(checkout / "pith2rdf", quiet=1), f"{checkout} does not compile")


def bytes_in(path):
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def run_once(command, status=0):
    command = [str(word) for word in command]
    with NamedTemporaryFile("r") as result:
        watched = [sys.executable, "-I", "-S", ROOT / "benchmarks" / "stopwatch.py", result.name, *command]
        done = subprocess.run(watched, cwd=ROOT, capture_output=True, encoding="utf-8")
        require(done.returncode == 0, f"{command[0]} did not start: {done.stderr[-500:]}")
        seconds, cpu, peak, ended = result.read().split()
    said = (done.stdout + done.stderr)[-2000:]
    require(int(ended) == status, f"`{shlex.join(command)}` exited with {ended}, not {status}: {said}")
    return Timing(float(seconds), float(cpu), int(peak) / 1e6, 1, done.stdout, done.stderr)


def measure(command, repeats, output=None):
    """Medians. A long command runs once. `output` is removed before each run; the last one's stays."""
    runs = []
    while len(runs) < repeats and not (runs and runs[0].seconds > LONG_SECONDS):
        if output:
            remove(output)
        # Or this run would pay for writing out the files of the one before.
        os.sync()
        runs.append(run_once(command))
    return medians(runs)


def medians(runs):
    seconds, cpu, megabytes, *_ = zip(*runs, strict=True)
    return runs[-1]._replace(
        seconds=median(seconds), cpu=median(cpu), megabytes=median(megabytes), runs=len(runs)
    )
