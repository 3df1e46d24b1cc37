"""The compiled checks pass what we write, and never what pySHACL refuses."""

import io
import re
from itertools import pairwise
from random import Random

import pytest

from examples.build import RECORDS
from pith2rdf import convert, dump, load, validate
from pith2rdf.mapping.iris import Iris
from pith2rdf.resources import SHAPES
from pith2rdf.validation import graphs
from pith2rdf.validation.checks import CompiledShapes, compiled_shapes
from pith2rdf.validation.engines import ENGINES, engine_for
from pith2rdf.validation.spelled import exact_nodes
from pith2rdf.writers.ntriples import NTriples
from tests.conversion.parsers import by_oxigraph, converted, iri
from tests.factory import TEST_KEY, citing, full_bundle
from tests.questions import world
from tests.strategies import full_record
from tests.validation.mutations import TYPE, mutated, ntriples

DOCUMENTS = [full_record(), full_bundle()]
TRIPLES = by_oxigraph(converted([*DOCUMENTS, RECORDS], links=True))
NODES = exact_nodes(sorted(TRIPLES))
BY_IRI = {node["id"]: node for node in NODES}
TIMES = [
    "2021-02-30",
    "20210203",
    "2021-02-30T00:00:00Z",
    "2021-02-03",
    "2021-02-03T00:00:00+25:00",
    "2021-02-03 00:00:00Z",
    "soon",
]


@pytest.fixture
def no_engine(monkeypatch):
    monkeypatch.setattr(graphs, "engine_for", lambda name: pytest.fail("an engine was asked"))


def test_nothing_that_we_write_needs_an_engine(no_engine, tmp_path):
    inputs, keys = [*DOCUMENTS, RECORDS], {"trust_keys": [TEST_KEY]}
    convert(inputs, tmp_path / "all.trig", validate=True, links=True, **keys)
    convert(world.documents(), io.BytesIO(), validate=True, links=True)
    dump(inputs, tmp_path / "release", **keys)
    load(tmp_path / "release", store=tmp_path / "store")
    assert validate([tmp_path / "all.trig", tmp_path / "release"]).conforms


@pytest.mark.parametrize("engine", ENGINES)
def test_a_named_engine_gets_everything(engine, monkeypatch, tmp_path):
    (tmp_path / "a.nt").write_bytes(converted(citing()))
    assert str(validate(citing())) == "Conforms: 1 document checked against the shapes."
    monkeypatch.setattr(CompiledShapes, "passes", lambda *given: pytest.fail("the checks were asked"))
    assert str(validate([citing(), tmp_path / "a.nt"], engine=engine)).endswith(f"checked by {engine}.")


def test_nodes_say_just_what_the_triples_said():
    assert by_oxigraph(NTriples(Iris()).graph(NODES)) == TRIPLES


def _changed(node, name, random):
    """The node with one fault of a mapping, or none."""
    value, stranger = node[name], random.choice(NODES)
    other = random.choice([key for key in stranger if key not in ("id", "type")] or [name])
    choices = [
        {key: node[key] for key in node if key != name},
        node | {name: None},
        node | {other: stranger.get(other)},
        node | {"type": random.choice([node["type"][1:], stranger["type"], node["type"] + stranger["type"]])},
    ]
    one = value[0] if isinstance(value, list) else value
    if isinstance(one, int):
        values = [not one] if isinstance(one, bool) else [-1, 0, 1.5, True, "soon"]
    elif one.startswith("http"):
        values = [stranger["id"], "urn:unknown", "https://w3id.org/pith2rdf/ontology#by_title"]
    elif re.match(r"\d{4}-\d\d-\d\d", one):
        values = TIMES
    else:
        values = ["", one.upper(), f"{one}\n", one[1:], "Z" * len(one)]
    return choices + [node | {name: [*value, new] if isinstance(value, list) else new} for new in values]


def _judged_alone(mutants):
    """Those that the checks pass, each beside its neighbours' types, and both engines' faults in these."""
    types = {subject: node["type"] for subject, node in BY_IRI.items()}
    passed = [node for node in mutants if compiled_shapes().passes([node], _types_near(node, types))]
    near = {subject: kinds for node in passed for subject, kinds in _types_near(node, types).items()}
    graph = NTriples(Iris()).graph(
        passed + [{"id": subject, "type": kinds} for subject, kinds in near.items()]
    )
    ignored = {f"<{subject}>" for subject in near}
    return passed, [fault for name in ENGINES for fault in engine_for(name).faults(graph, ignored)]


def _types_near(node, types):
    values = (one for value in node.values() for one in (value if isinstance(value, list) else [value]))
    return {value: types[value] for value in values if value in types}


@pytest.mark.slow
def test_no_mutated_node_passes_that_an_engine_refuses():
    random = Random(14)
    places = {(node["type"], name): node for node in NODES for name in node if name not in ("id", "type")}
    mutants = [one for (_, name), node in places.items() for one in _changed(node, name, random)]
    # A subject for each, so that one run of an engine judges all.
    passed, faults = _judged_alone([node | {"id": f"urn:mutant:{n}"} for n, node in enumerate(mutants)])
    assert faults == []
    assert 500 < len(passed) < len(mutants) - 500


@pytest.mark.slow
def test_no_mutated_graph_passes_that_pyshacl_refuses():
    random, triples, verdicts = Random(14), by_oxigraph(converted(citing(year=2020))), []
    for _ in range(150):
        damaged = sorted(mutated(triples, random, changes=1))
        verdicts.append((nodes := exact_nodes(damaged)) is not None and compiled_shapes().passes(nodes))
        assert not (verdicts[-1] and engine_for("pyshacl").faults(ntriples(damaged)))
    assert 10 < sum(verdicts) < 100


def test_a_subject_that_comes_twice_is_left_to_the_engine():
    halves = [{"id": "urn:a", "type": ("Work",), "doi": f"10.1/{name}"} for name in "ab"]
    assert compiled_shapes().passes(halves[:1])
    assert [fault.constraint[:8] for fault in graphs.node_faults(halves, Iris(), "pyshacl")] == ["MaxCount"]


def test_a_superclass_brings_its_shape():
    line = ["<urn:Novel>", "<urn:Book>", iri("p2r:Work")]
    hierarchy = [(below, iri("rdfs:subClassOf"), above) for below, above in pairwise(line)]
    triples = [("<urn:a>", TYPE, "<urn:Novel>"), ("<urn:a>", iri("p2r:kind"), '"none that a work has"')]
    assert not graphs.Part(triples, {}, []).faults("pyshacl", screened=True)
    assert graphs.Part(triples, {}, hierarchy).faults("pyshacl", screened=True)


@pytest.mark.parametrize(
    "shape",
    [
        "sh:targetClass p2r:Work ; sh:property [ sh:path prism:doi ; sh:hasValue 'other' ]",
        "sh:targetClass p2r:Work ; sh:property [ sh:path p2r:count ; sh:hasValue 1 ]",
        "sh:targetClass p2r:Work ; sh:property [ sh:path prism:doi ; sh:minCount 2 ]",
        "sh:targetClass p2r:Work ; sh:property [ sh:path prism:doi ; sh:in ( 'other' ) ]",
        "sh:targetClass p2r:Work ; sh:property [ sh:path prism:doi ; sh:minLength 7 ]",
        "sh:targetClass p2r:Work ; sh:property [ sh:path prism:doi ; sh:nodeKind sh:IRI ]",
        "sh:targetClass p2r:Work ; sh:property [ sh:path cito:cites ; sh:maxCount 1 ]",
        "sh:targetClass p2r:Work ; sh:property [ sh:path rdf:type ; sh:maxCount 0 ]",
        "sh:targetClass p2r:Work ; sh:property [ sh:path [ sh:inversePath cito:cites ] ; sh:maxCount 0 ]",
        "sh:targetClass p2r:Work ; sh:not [ sh:class p2r:Work ]",
        "sh:targetClass p2r:Work ; sh:closed true ; sh:property [ sh:path prism:doi ],[ sh:path cito:cites ]",
        "sh:targetClass p2r:Work ; sh:path p2r:count ; sh:minCount 1",
        "sh:targetSubjectsOf rdf:type ; sh:class p2r:Paper",
        "sh:targetObjectsOf cito:cites ; sh:class p2r:Paper",
        "sh:targetNode <urn:absent> ; sh:class p2r:Paper",
        "sh:message '' . p2r:Work a rdfs:Class, sh:NodeShape ; sh:class p2r:Paper",
    ],
)
def test_a_new_shape_is_obeyed_or_left_to_the_engine(shape):
    nodes = [
        {"id": "urn:a", "type": ("Work",), "doi": "10.1/a", "cites": ["urn:a", "urn:b"]},
        {"id": "urn:b", "type": ("Work",)},
    ]
    prefixes = b"".join(line for line in SHAPES.read_bytes().splitlines(True) if line.startswith(b"@prefix"))
    shapes = prefixes + f"shape:New {shape} .".encode()
    assert CompiledShapes(prefixes).passes(nodes) and not CompiledShapes(shapes).passes(nodes)
    assert ENGINES["pyshacl"](shapes).faults(NTriples(Iris()).graph(nodes))
