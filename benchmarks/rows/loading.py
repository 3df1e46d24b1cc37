"""What people run: validating, dumping, loading and refreshing. CPU time with one job, at both sizes."""

import shutil
import sys

from benchmarks.corpus import arxiv_id
from benchmarks.measuring import bytes_in, measure, medians, remove, require
from benchmarks.table import Row, at_most

_ONE_JOB = ("--jobs", 1)


def _against(work, size, ours, theirs, target, aim):
    measured = f"{ours.cpu:,.1f} s against {theirs.cpu:,.1f} s of CPU (n={ours.runs})"
    return at_most(f"{work}, {size:,} records", measured, ours.cpu / theirs.cpu, target, aim)


def validating(bench):
    for size in bench.sizes:
        output = bench.scratch / "validated.nt"
        timing = bench.ours("convert", bench.corpus(size), "--validate", *_ONE_JOB, output=output)
        remove(output)
        yield _against(
            "`convert --validate` against `convert`", size, timing, bench.conversion(size)[0], 2, 1.4
        )


def dump(bench):
    for size in bench.sizes:
        output = bench.scratch / "dump"
        timing = bench.ours("dump", bench.corpus(size), *_ONE_JOB, output=output)
        yield _against("`dump` against `convert`", size, timing, bench.conversion(size)[0], 8, 4)
        yield _footprint("`dump`", size, timing, output)
        remove(output)


def _footprint(work, size, timing, folder):
    measured = f"{timing.megabytes:,.0f} MB, and {bytes_in(folder) / size / 1000:,.0f} kB a record"
    return Row(f"Memory and disk of {work}, {size:,} records", measured)


def _refresh(bench, size, newer, replaced):
    """Of a copy of the store. Gives the timing and the size afterwards."""
    store = shutil.copytree(bench.store(size), bench.scratch / "refreshed")
    timing = bench.ours("load", newer, "--store", store, *_ONE_JOB, repeats=1, quiet=False)
    require(f"0 added, {replaced:,} replaced" in timing.stderr, f"the refresh said: {timing.stderr}")
    afterwards = bytes_in(store)
    remove(store)
    return timing, afterwards


def _in_turns(bench, size, rounds):
    """The bulk load, the first load and one changed record. A slow minute then slows all three."""
    quads, bulk = bench.scratch / "linked.nq", bench.scratch / "bulk"
    bench.ours("convert", bench.corpus(size), "--links", output=quads, repeats=1)
    changed = bench.corpus(size, week=1) / f"{arxiv_id(size // 2)}.citation-record.json"
    timings = []
    for _ in range(rounds):
        floor = measure([sys.executable, "-m", "benchmarks.peers.bulk_load", quads, bulk], 1)
        remove(bulk)
        timings.append((floor, bench.load(size), _refresh(bench, size, changed, 1)[0]))
    remove(quads)
    return map(medians, zip(*timings, strict=True))


def load(bench):
    for size, rounds in zip(bench.sizes, (bench.repeats, 1), strict=True):
        floor, first, one = _in_turns(bench, size, rounds)
        yield _against(
            "First `load` against pyoxigraph's bulk load of its graphs", size, first, floor, 2.1, 1.7
        )
        footprint = _footprint("`load`", size, first, bench.store(size))
        is_bounded = size == bench.small
        yield (
            footprint._replace(target="500 MB (aim 300)", met=first.megabytes <= 500)
            if is_bounded
            else footprint
        )

        share = (0.25, 0.1) if size == bench.small else (0.09, 0.04)
        yield _against("One changed record against the first load", size, one, first, *share)
        every, afterwards = _refresh(bench, size, bench.corpus(size, week=1), size)
        yield _against("Every record newer against the first load", size, every, first, 1.5, 1)
        before = bytes_in(bench.store(size))
        measured = f"{afterwards / 1e6:,.0f} MB against {before / 1e6:,.0f} MB"
        yield at_most(
            f"The store's size after that, {size:,} records", measured, afterwards / before, 1.5, 1.1
        )
