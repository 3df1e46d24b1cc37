"""`validate` beside pySHACL."""

from benchmarks.measuring import measure, remove, run_once
from benchmarks.table import Row, at_least
from benchmarks.workspace import BIN, PITH2RDF
from pith2rdf.resources import SHAPES

_PYSHACL = [BIN / "pyshacl", "--shacl", SHAPES, "--data-file-format", "nt"]


def _require_both_refuse_a_fault(bench, corpus):
    broken = bench.scratch / "broken.nt"
    triples = run_once([*PITH2RDF, "convert", min(corpus.iterdir()), "--format", "ntriples"]).stdout
    kept = [line for line in triples.splitlines(keepends=True) if "hasCitedEntity" not in line]
    broken.write_text("".join(kept), "utf-8")
    for command in ([*PITH2RDF, "validate"], _PYSHACL):
        run_once([*command, broken], status=1)
    remove(broken)


def pyshacl(bench):
    size = max(1, bench.large // 100)
    corpus, triples = bench.corpus(size), bench.scratch / "validated.nt"
    _require_both_refuse_a_fault(bench, corpus)
    bench.ours("convert", corpus, output=triples, repeats=1)
    # Each exits with 0 only if the data conforms, and any other status stops the row.
    ours, theirs = bench.ours("validate", triples, "--jobs", 1), measure([*_PYSHACL, triples], bench.repeats)
    remove(triples)
    work = (
        f"`validate`, one job, against pySHACL, on the N-Triples of {size:,} records; "
        "both pass them, and both fail a broken record"
    )
    yield at_least(work, f"{ours} against {theirs}", theirs.seconds / ours.seconds, 5, 20)
    direct = bench.ours("validate", corpus, "--jobs", 1)
    yield Row("The same, from those records' JSON", str(direct), f"{theirs.seconds / direct.seconds:,.2f}×")
