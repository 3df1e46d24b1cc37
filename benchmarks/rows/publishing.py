"""`publish` against `dump`, and what a site weighs. CPU time with one job."""

from benchmarks.measuring import bytes_in, remove
from benchmarks.table import Row

_URL = "https://example.org/citations/"


def _against(work, ours, dump):
    cpu, memory = ours.cpu / dump.cpu, ours.megabytes / dump.megabytes
    yield Row(work, f"{ours.cpu:,.1f} s against {dump.cpu:,.1f} s of CPU", f"{cpu:.2f}×", "2×", cpu <= 2)
    measured = f"{ours.megabytes:,.0f} MB against {dump.megabytes:,.0f} MB"
    # Both peak while the dump is made, and that peak swings by 3% from run to run.
    yield Row(f"Memory of {work}", measured, f"{memory:.2f}×", "1×, within 3%", memory <= 1.03)


def publish(bench):
    size, output = bench.large, bench.scratch / "site"
    first, second = bench.scratch / "first", bench.scratch / "second"
    dump = bench.ours("dump", bench.corpus(size), "--base", f"{_URL}id/", "--jobs", 1, output=first)
    ours = bench.ours("publish", bench.corpus(size), "--url", _URL, "--jobs", 1, output=output)
    files, whole = sum(path.is_file() for path in output.rglob("*")), bytes_in(output)
    release = bytes_in(output / "releases")
    yield from _against(f"`publish` against `dump`, {size:,} records", ours, dump)
    yield Row(
        "A site, for each record",
        f"{files / size:.0f} files, {(whole - release) / size / 1000:.0f} kB of pages, "
        f"and {release / size / 1000:.0f} kB in each release",
    )
    later = bench.corpus(size, week=1), "--jobs", 1
    dump = bench.ours("dump", *later, "--previous", first, output=second)
    ours = bench.ours("publish", *later, "--output", output, repeats=1)
    yield from _against(f"`publish` a week later against `dump --previous`, {size:,} records", ours, dump)
    for folder in (output, first, second):
        remove(folder)
