"""Our output as Apache Jena reads it."""

import re
import subprocess

import httpx
import pytest

from pith2rdf.resources import ONTOLOGY, SHAPES
from pith2rdf.writers import WRITERS
from tests.conversion.parsers import by_oxigraph, converted
from tests.publishing.test_loading import assert_holds
from tests.servers import Fuseki

pytestmark = pytest.mark.slow


def jena(main, *arguments):
    done = subprocess.run([*Fuseki.program(main), *arguments], capture_output=True, timeout=120)
    logged = re.compile(rb"^[\d:]{8} (\w+) .*\n", re.MULTILINE)
    complaints = [line[0] for line in logged.finditer(done.stdout) if line[1] != b"INFO"]
    assert (done.returncode, done.stderr, complaints) == (0, b"", [])
    return logged.sub(b"", done.stdout)


@pytest.fixture(scope="module")
def texts(inputs):
    """Of the bundle, the awkward record, and two examples that are linked."""
    return {format: converted(inputs[1:], format, links=True) for format in WRITERS}


def test_its_parsers_read_the_same_triples_from_every_format(texts, tmp_path):
    paths = [tmp_path / f"all{writer.suffix}" for writer in WRITERS.values()]
    for path, text in zip(paths, texts.values(), strict=True):
        path.write_bytes(text)
    read = jena("riotcmd.riot", "--strict", "--check", "--output=nquads", *paths)
    triples = by_oxigraph(texts["ntriples"])
    assert by_oxigraph(read, "nquads") == triples
    assert read.count(b"\n") >= len(paths) * len(triples)


def test_its_shacl_engine_finds_only_the_fault_that_was_planted(texts, tmp_path):
    planted = b"<urn:test:planted> a <https://w3id.org/pith2rdf/ontology#StandingEvent> .\n"
    (tmp_path / "all.ttl").write_bytes(texts["ntriples"] + planted + ONTOLOGY.read_bytes())
    report = jena("shacl.shacl", "validate", "--shapes", SHAPES, "--data", tmp_path / "all.ttl")
    assert [o for _, p, o in by_oxigraph(report, "turtle") if p.endswith("#focusNode>")] == [
        "<urn:test:planted>"
    ]


def test_fuseki_takes_a_dumps_files_as_they_are_and_every_query_runs(release, servers):
    server, headers = servers(Fuseki), {"Content-Type": "application/n-quads", "Content-Encoding": "gzip"}
    for path in release.folder.glob("data/*"):
        sent = httpx.post(server.graph_store, content=path.read_bytes(), headers=headers, auth=server.auth())
        sent.raise_for_status()
    assert_holds(server, release.folder)
    answers = {path.stem: server.select(path.read_text()) for path in release.folder.glob("queries/*")}
    assert all(answers[name] for name in ("references", "most-cited", "shared-references", "resolution"))
