"""How time and memory grow with the corpus."""

from benchmarks.measuring import remove
from benchmarks.table import Row

# However short a list is, every work is looked up in it.
_NOTICES = "Title,OriginalPaperDOI,RetractionNature\nCheese on the Moon,10.5555/example.1,Retraction\n"


def _flat_memory(bench, work, timed):
    small, large = timed(bench.small), timed(bench.large)
    growth = large.megabytes / small.megabytes
    return Row(
        f"Memory of {work}, {bench.large:,} records against {bench.small:,}",
        f"{large} against {small}",
        f"{growth:.2f}×",
        "under 200 MB, and under 1.25×",
        large.megabytes < 200 and growth < 1.25,
    )


def convert_memory(bench):
    output = bench.scratch / "memory.nt"
    yield _flat_memory(bench, "`convert`, one job", lambda size: bench.conversion(size)[0])
    yield _flat_memory(
        bench,
        "`convert`, every core",
        lambda size: bench.ours("convert", bench.corpus(size), output=output, repeats=1),
    )
    remove(output)


def validate_memory(bench):
    yield _flat_memory(
        bench, "`validate`, every core", lambda size: bench.ours("validate", bench.corpus(size), repeats=1)
    )


def link(bench):
    output, notices = bench.scratch / "links.nt", bench.scratch / "notices.csv"
    notices.write_text(_NOTICES, "utf-8")
    few, many = map(bench.references, bench.sizes)
    for work, options in (("`link`", ()), ("`link --notices`", ("--notices", notices))):
        small, large = (
            bench.ours("link", bench.corpus(size), *options, output=output) for size in bench.sizes
        )
        growth = large.seconds / small.seconds
        yield Row(
            f"{work}, every core, {many:,} references against {few:,}",
            f"{large} against {small}",
            f"{growth:.2f}×",
            "under 2,000 MB, and under 13×",
            large.megabytes < 2000 and growth < 13,
        )
    remove(output)
