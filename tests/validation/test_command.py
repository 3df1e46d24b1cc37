import gzip
import json
import socket
from codecs import BOM_UTF8

import pytest
from rdflib import SH, Graph, Literal

from examples.build import RECORDS
from pith2rdf import InputError, ShapeError, UsageError, convert, validate
from pith2rdf.pipeline import candidates
from pith2rdf.resources import ONTOLOGY
from pith2rdf.validation import engines
from pith2rdf.writers import WRITERS
from tests.conftest import run
from tests.conversion.parsers import by_oxigraph, converted, iri
from tests.factory import citing, write

GOOD = converted(citing(year=2020))


@pytest.mark.parametrize("format", WRITERS)
def test_every_format_is_read_back(format, tmp_path):
    text = converted(citing(year=2020), format)
    named, unnamed = tmp_path / f"a{WRITERS[format].suffix}.gz", tmp_path / "download"
    named.write_bytes(gzip.compress(text))
    unnamed.write_bytes(BOM_UTF8 + text)
    for inputs in (named, unnamed, [named, unnamed], tmp_path):
        report = validate(inputs)
        assert (report.faults, report.triples) == ([], len(by_oxigraph(GOOD)))


def test_files_are_validated_as_one_graph(tmp_path):
    for year in (2020, 2021):
        (tmp_path / f"{year}.nt").write_bytes(GOOD.replace(b'"2020"', b'"%d"' % year))
        assert validate(tmp_path / f"{year}.nt").conforms
    assert [fault.path for fault in validate(tmp_path).faults] == [iri("p2r:citedYear")]


@pytest.mark.parametrize("engine", engines.ENGINES)
def test_faults_are_grouped_and_reported_in_w3c_form(engine, tmp_path):
    lines = converted(RECORDS / "2608.00029.citation-record.json").splitlines(keepends=True)
    text = b"".join(line for line in lines if b"#resolutionState>" not in line)
    done = run("validate", "-", "--engine", engine, "--report", tmp_path / "r.ttl", stdin=text, expect=1)
    assert done.stdout.count("needs exactly one p2r:resolutionState") == 1
    assert "12 faults: MinCount of p2r:resolutionState" in done.stdout and "and 9 more" in done.stdout
    report = Graph().parse(tmp_path / "r.ttl")
    assert [*report.objects(None, SH.conforms)] == [Literal(False)]
    assert len({report.value(result, SH.focusNode) for result in report.objects(None, SH.result)}) == 12


def test_documents_are_validated_too():
    done = run("validate", RECORDS, "--report", "-")
    assert [*Graph().parse(data=done.stdout).objects(None, SH.conforms)] == [Literal(True)]
    assert "Conforms: 3 documents" in done.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "nothing to validate"),
        (b"<a:a> a <a:Thing> .", "nothing to validate"),
        (ONTOLOGY.read_bytes(), "nothing to validate"),
        (GOOD[:-20], "is not valid Turtle"),
        (GOOD + b"<a:a b> <a:b> 1 .", "is not valid Turtle"),
        (GOOD + b"<a:a> <a:b> <<( <a:a> <a:b> 1 )>> .", "RDF 1.2"),
        (GOOD + b'<a:a> <a:b> "a"@en--ltr .', "RDF 1.2"),
    ],
    ids=range(7),
)
def test_what_cannot_be_validated_fails(content, cause, tmp_path):
    (tmp_path / "a.ttl").write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.ttl.*{cause}"):
        validate(tmp_path / "a.ttl")


def test_nothing_is_fetched(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        (tmp_path / "a.nt").write_bytes(GOOD + f"<a:a> {iri('owl:imports')} <{address}> .".encode())
        assert all(validate(tmp_path / "a.nt", engine=name).conforms for name in engines.ENGINES)
        for context in (address, {"@version": 1.1, "@import": address}):
            remote = json.loads(converted(citing(), "jsonld")) | {"@context": context}
            with pytest.raises(InputError, match="nothing is fetched"):
                validate(write(tmp_path / "a.jsonld", remote))
            with pytest.raises(InputError, match="nothing is fetched"):
                converted(citing(), "jsonld", frame=write(tmp_path / "frame", {"@context": context}))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_pyshacl_serves_where_pyshifty_has_no_wheel(monkeypatch):
    monkeypatch.setattr(engines, "find_spec", lambda name: None)
    assert validate(citing()).engine == "pyshacl"
    with pytest.raises(UsageError, match="--engine pyshacl"):
        validate(citing(), engine="pyshifty")


def test_a_fault_of_the_mapping_stops_convert_before_it_writes(tmp_path, monkeypatch):
    describe = candidates.describe
    monkeypatch.setattr(candidates, "describe", lambda *given, **named: describe(*given, **named)[:-1])
    with pytest.raises(ShapeError, match="Does not conform"):
        convert(citing(), tmp_path / "out.ttl", validate=True)
    assert not any(tmp_path.iterdir())
