import json
from collections import Counter

import pytest

from examples.builder import seal
from pith2rdf import to_dataset, to_graph, validate
from tests.conftest import run
from tests.conversion.parsers import agreed, by_oxigraph, converted, instances, iri, objects, of_rdflib, texts
from tests.strategies import at, places


@pytest.fixture(scope="module")
def triples(shared):
    return agreed(shared / "pith")


def test_every_format_has_every_observation_and_edge(triples):
    assert len(instances(triples, "p2r:Observation")) == 140
    assert Counter(objects(triples, "p2r:resolutionState")) == {
        iri("p2r:verified_exact"): 22,
        iri("p2r:verified_fuzzy"): 59,
        iri("p2r:unresolved"): 59,
    }
    cited = objects(triples, "cito:cites")
    assert (len(cited), len(set(cited))) == (140, 139)


def test_a_bundle_and_a_citation_meet_in_one_paper(triples):
    paper = iri("arxiv/2607.22432")
    assert [s for s, p, o in triples if (p, o) == (iri("fabio:hasArXivId"), '"2607.22432"')] == [paper]
    (bundle,) = instances(triples, "p2r:Bundle")
    assert objects(triples, "p2r:paper", bundle) == [paper]
    assert objects(triples, "cito:cites", paper) == [iri("arxiv/2505.21661")]
    assert len(texts(triples, "dcterms:title", paper)) == 1
    assert objects(triples, "owl:sameAs", paper) == ["<https://doi.org/10.48550/ARXIV.2607.22432>"]


def test_nothing_is_blank_or_minted_under_piths_name(triples):
    assert all(s.startswith("<https://w3id.org/pith2rdf/") and o[0] != "_" for s, _, o in triples)


@pytest.mark.parametrize("engine", ["pyshifty", "pyshacl"])
def test_both_engines_find_no_violation(shared, triples, engine, tmp_path):
    (merged := tmp_path / "all.ttl").write_bytes(converted(shared / "pith", "turtle"))
    report = validate([shared / "pith", merged], engine=engine)
    assert (report.faults, report.documents, report.triples) == ([], 4, len(triples))


def test_rdflib_gets_the_same_triples_and_a_graph_a_document(shared, triples):
    dataset = to_dataset(shared / "pith")
    assert of_rdflib(to_graph(shared / "pith")) == of_rdflib(dataset) == triples
    assert {f"<{graph.identifier}>" for graph in dataset.graphs() if len(graph)} == {
        iri("graph/bundle/YJSD7HINQ5IHXFIFS2U7G7NRNF"),
        *(iri(f"graph/record/{name}") for name in ("2505.21661", "2603.23566", "2608.00029")),
    }


def test_the_command_line_converts_them_without_a_warning(shared, triples):
    done = run("convert", shared / "pith", "--validate")
    assert done.stderr == "note: converted 3 records and 1 bundle, and they conform to the shapes\n"
    assert by_oxigraph(done.stdout, "turtle") == triples


def test_an_absent_key_is_as_if_null(shared):
    def values(document):
        literals = [(p, o) for _, p, o in by_oxigraph(converted(document)) if o.startswith('"')]
        return Counter(found for found in literals if found[0] != iri("p2r:digest"))

    for path in (shared / "pith").glob("*record.json"):
        record = json.loads(path.read_bytes())
        before = values(record)
        nulls = [place for place in places(record) if at(record, place) is None]
        for *way, key in nulls:
            del at(record, way)[key]
        assert nulls and values(seal(record)) == before
