"""`publish` against `dump`, and what a site weighs. CPU time with one job."""

from benchmarks.measuring import bytes_in, remove
from benchmarks.table import Row

_URL = "https://example.org/citations/"


def publish(bench):
    size, output = bench.large, bench.scratch / "site"
    dump = bench.ours("dump", bench.corpus(size), "--base", f"{_URL}id/", "--jobs", 1, output=output)
    ours = bench.ours("publish", bench.corpus(size), "--url", _URL, "--jobs", 1, output=output)
    files, whole = sum(path.is_file() for path in output.rglob("*")), bytes_in(output)
    release = bytes_in(output / "releases")
    work = f"`publish` against `dump`, {size:,} records"
    yield Row(work, f"{ours.cpu:,.1f} s against {dump.cpu:,.1f} s of CPU", f"{ours.cpu / dump.cpu:.2f}×")
    yield Row(
        f"Memory of {work}",
        f"{ours.megabytes:,.0f} MB against {dump.megabytes:,.0f} MB",
        f"{ours.megabytes / dump.megabytes:.2f}×",
    )
    yield Row(
        "A site, for each record",
        f"{files / size:.0f} files, {(whole - release) / size / 1000:.0f} kB of pages, "
        f"and {release / size / 1000:.0f} kB in each release",
    )
    remove(output)
