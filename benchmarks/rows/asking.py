"""`ask who-cites` from a store: at two sizes, and beside rdflib's in-memory engine."""

import csv
import json
import sys
from io import StringIO
from statistics import median

from benchmarks.corpus import Corpus, arxiv_id
from benchmarks.measuring import measure, remove, require, run_once
from benchmarks.table import Row, at_least, under

_STATED_CITERS = 10
_CANDIDATES = 12


def _works(size):
    """The most cited paper, and the papers that are nearest to a set number of stated citers."""
    citers = {arxiv_id(number): len(listed) for number, listed in Corpus(size).inbound.items()}
    typical = sorted(citers, key=lambda work: (abs(citers[work] - _STATED_CITERS), work))
    return max(citers, key=citers.get), typical[:_CANDIDATES]


def _ask(bench, size, work, *options, repeats=None):
    store = bench.store(size)
    return bench.ours(
        "ask", "who-cites", work, "--store", store, "--format", "csv", *options, repeats=repeats
    )


def _rows(timing):
    return list(csv.reader(StringIO(timing.stdout)))[1:]


def _growth(bench, small, large):
    measured = f"{len(_rows(large)):,} citers in {large} against {len(_rows(small)):,} in {small}"
    return f"{bench.large:,} records against {bench.small:,}", measured, large.seconds / small.seconds


def ask(bench):
    (top_small, typical), (top_large, candidates) = _works(bench.small), _works(bench.large)
    small = _ask(bench, bench.small, typical[0])

    # Inferred links add citers, so only the store can tell which candidate is the closest.
    def distance(work):
        return abs(len(_rows(_ask(bench, bench.large, work, repeats=1))) - len(_rows(small)))

    sizes, measured, ratio = _growth(bench, small, _ask(bench, bench.large, min(candidates, key=distance)))
    yield under(f"`ask who-cites`, works with about as many citers, {sizes}", measured, ratio, 2)
    most_cited = _ask(bench, bench.small, top_small), _ask(bench, bench.large, top_large)
    sizes, measured, ratio = _growth(bench, *most_cited)
    yield Row(f"`ask who-cites`, the most cited work, {sizes}", measured, f"{ratio:.2f}×")


def pairs(bench):
    def top(question, size):
        return bench.ours("ask", question, "--limit", 10, "--store", bench.store(size))

    size = bench.large // 15
    citers = _ask(bench, size, _works(size)[1][0])
    for question in ("co-citation", "coupling"):
        work, few = f"`ask {question} --limit 10`", top(question, size)
        ratio = few.seconds / citers.seconds
        yield under(f"{work} against `who-cites`, {size:,} records", f"{few} against {citers}", ratio, 5)
        small, large = top(question, bench.small), top(question, bench.large)
        sizes, ratio = f"{bench.large:,} records against {bench.small:,}", large.seconds / small.seconds
        yield under(f"{work}, {sizes}", f"{large} against {small}", ratio, 15)


def ask_rdflib(bench):
    size, work = bench.small, _works(bench.small)[1][0]
    triples, query = bench.scratch / "linked.nt", bench.scratch / "who-cites.rq"
    bench.ours("convert", bench.corpus(size), "--links", output=triples, repeats=1)
    query.write_text(_ask(bench, size, work, "--show-sparql", repeats=1).stdout, "utf-8")
    querying, ours = [sys.executable, "-m", "benchmarks.querying"], _ask(bench, size, work)
    theirs = measure([*querying, "rdflib", triples, query, bench.repeats], bench.repeats)
    remove(triples)
    in_memory = json.loads(theirs.stdout)
    stored = json.loads(run_once([*querying, "store", bench.store(size), query, bench.repeats]).stdout)
    rows = _rows(ours)
    require(rows and rows == in_memory["rows"] == stored["rows"], f"the rows for {work} differ, or are none")

    # Loading takes too long to repeat for each figure, so the repeated answers are taken off instead.
    theirs = theirs._replace(seconds=theirs.seconds - sum(in_memory["seconds"][1:]))
    yield at_least(
        f"`ask who-cites` against rdflib parsing {size:,} records and answering once; same {len(rows)} rows",
        f"{ours} against {theirs}",
        theirs.seconds / ours.seconds,
        20,
    )
    quick, slow = median(stored["seconds"]), median(in_memory["seconds"])
    yield at_least(
        "The same query alone, with the store open and rdflib's graph loaded",
        f"{1000 * quick:,.1f} ms (n={len(stored['seconds'])}) "
        f"against {1000 * slow:,.1f} ms (n={len(in_memory['seconds'])})",
        slow / quick,
        20,
    )
