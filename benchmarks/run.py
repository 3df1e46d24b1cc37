"""Runs the benchmarks: `make bench`, or `python -m benchmarks.run --help`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.measuring import ROOT, BenchmarkError, compile_package
from benchmarks.rows import (
    asking,
    cataloguing,
    converting,
    exporting,
    growing,
    loading,
    publishing,
    released,
    validating,
)
from benchmarks.table import Row, markdown
from benchmarks.workspace import Bench

# `ask` uses the stores that `load` leaves.
ROWS = {
    "release": released.release,
    "load": loading.load,
    "convert": converting.convert,
    "validate": loading.validating,
    "dump": loading.dump,
    "jobs": converting.jobs,
    "link-jobs": released.link_jobs,
    "link": growing.link,
    "ask": asking.ask,
    "pairs": asking.pairs,
    "rdflib": converting.rdflib,
    "formats": converting.formats,
    "export": exporting.export,
    "convert-memory": growing.convert_memory,
    "validate-memory": growing.validate_memory,
    "pyshacl": validating.pyshacl,
    "ask-rdflib": asking.ask_rdflib,
    "catalog": cataloguing.catalog,
    "morph": converting.morph,
    "publish": publishing.publish,
}


@click.command(context_settings={"show_default": True})
@click.option(
    "--size",
    type=click.IntRange(min=20),
    default=3000,
    help="Records in the large corpus. The small one has a tenth, and pySHACL's a hundredth.",
)
@click.option("--repeats", type=click.IntRange(min=1), default=3, help="Runs behind a median.")
@click.option("--only", type=click.Choice(list(ROWS)), multiple=True, help="Run these rows. Repeatable.")
@click.option(
    "--work",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default="build/bench",
    help="Where corpora, stores and Morph-KGC are kept between runs.",
)
def main(size, repeats, only, work):
    """Measure pith2rdf beside its peers, and print a Markdown table.

    Exits with 1 if a command fails or a peer disagrees. A missed target is only reported.
    """
    work.mkdir(parents=True, exist_ok=True)
    compile_package(ROOT)
    rows, failed = [], False
    with TemporaryDirectory(prefix="scratch-", dir=work) as scratch:
        bench = Bench(work, Path(scratch), size, repeats)
        for name in (name for name in ROWS if name in (only or ROWS)):
            try:
                for row in ROWS[name](bench):
                    print(row, file=sys.stderr)
                    rows.append(row)
            except BenchmarkError as error:
                print(f"error: {name}: {error}", file=sys.stderr)
                rows.append(Row(name, "failed", met=False))
                failed = True
    print(f"\n{markdown(rows, bench.peer_versions)}")
    sys.exit(failed)


if __name__ == "__main__":
    main()
