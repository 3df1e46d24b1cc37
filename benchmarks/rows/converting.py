"""`convert`: beside its peers, in other formats, and with two jobs."""

import filecmp
import sys

from benchmarks.measuring import bytes_in, measure, remove, require, run_once
from benchmarks.peers import morph as morph_kgc
from benchmarks.table import Row, at_least, under
from benchmarks.triples import about_observations, fingerprint, lines_of
from pith2rdf.workers import every_core


def _rate(triples, timing):
    return f"{triples:,} triples in {timing}, {triples / timing.seconds:,.0f} a second"


def convert(bench):
    (timing, output), size = bench.conversion(bench.large), bench.large
    triples = sum(1 for _ in lines_of(output))
    yield Row(f"`convert` to N-Triples, one job, {size:,} records", _rate(triples, timing))
    yield Row(
        f"A record, of {size:,}",
        f"{bench.references(size) / size:.1f} references, {triples / size:,.0f} triples as written, "
        f"{bytes_in(bench.corpus(size)) / size:,.0f} bytes of JSON, "
        f"{bytes_in(output) / size:,.0f} bytes of N-Triples",
    )


def formats(bench):
    plain, _ = bench.conversion(bench.large)
    for name, suffix in (("Turtle", "ttl"), ("JSON-LD", "jsonld")):
        output = bench.scratch / f"ours.{suffix}"
        timing = bench.ours("convert", bench.corpus(bench.large), "--jobs", 1, output=output)
        remove(output)
        yield under(
            f"{name}, against N-Triples", f"{timing} against {plain}", timing.seconds / plain.seconds, 2
        )


def jobs(bench):
    from_folder, expected = bench.conversion(bench.large)

    def timed(source, count):
        output = bench.scratch / "jobs.nt"
        timing = bench.ours("convert", source, "--jobs", count, output=output)
        require(filecmp.cmp(output, expected, shallow=False), f"{count} jobs on {source} wrote other bytes")
        remove(output)
        return timing

    def row(name, source, one):
        two = timed(source, 2)
        work = f"`--jobs 2` from {name}, against one job; same bytes"
        return at_least(work, f"{two} against {one}", one.seconds / two.seconds, 1.6, 1.9)

    yield row("a folder", bench.corpus(bench.large), from_folder)
    lines = bench.json_lines(bench.large)
    yield row("one JSON Lines file", lines, timed(lines, 1))
    remove(lines)


def _beside(bench, peer, timing, written, expected, target, aim):
    require(written == expected, f"{written.count:,} triples that are not our {expected.count:,}")
    ours = bench.triples.count / bench.conversion(bench.small)[0].seconds
    return at_least(
        f"`convert`, one job, against {peer}, {bench.small:,} records; same triples, by count and hash",
        f"{ours:,.0f} triples a second against {_rate(written.count, timing)}",
        ours / (written.count / timing.seconds),
        target,
        aim,
    )


def rdflib(bench):
    output = bench.scratch / "rdflib.nt"
    command = [sys.executable, "-m", "benchmarks.peers.rdflib_convert", bench.corpus(bench.small), output]
    timing = measure(command, bench.repeats, output)
    written = fingerprint(lines_of(output))
    remove(output)
    yield _beside(bench, "rdflib (a graph a record, no verification)", timing, written, bench.triples, 15, 25)


def _morph_python(bench):
    """Morph-KGC pins an older pyoxigraph, so it has an environment of its own."""
    python = bench.folder / "morph-kgc" / "bin" / "python"
    if not python.exists():
        run_once([sys.executable, "-m", "venv", python.parent.parent])
    run_once([python, "-m", "pip", "install", "--quiet", morph_kgc.REQUIREMENT])
    version = run_once([python, "-c", "import importlib.metadata as m; print(m.version('morph-kgc'))"])
    bench.peer_versions["Morph-KGC"] = version.stdout.strip()
    return python


def morph(bench):
    python, folder = _morph_python(bench), bench.scratch / "morph"
    output = folder / "output"
    configuration = morph_kgc.prepare(bench.corpus(bench.small), folder, output)
    timing = measure([python, "-m", "morph_kgc", configuration], bench.repeats, output)
    written = fingerprint(lines_of(*output.iterdir()))
    remove(folder)
    expected = fingerprint(about_observations(lines_of(bench.conversion(bench.small)[1])))
    peer = (
        "Morph-KGC (each observation once, from CSV made beforehand; "
        f"its default number of processes, on {every_core()} cores)"
    )
    yield _beside(bench, peer, timing, written, expected, 6, 10)
