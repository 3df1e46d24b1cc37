"""The memory of `export`."""

from benchmarks.measuring import remove
from benchmarks.table import Row


def export(bench):
    output = bench.scratch / "network.gexf"
    timing = bench.ours("export", bench.corpus(bench.large), output=output, repeats=1)
    remove(output)
    work = f"Memory of `export`, the citation network of {bench.large:,} records as GEXF"
    yield Row(work, str(timing), "", "under 1,000 MB", timing.megabytes < 1000)
