"""The code, the ontology, the context and the shapes say the same of every term."""

import io
import re

import pyoxigraph
import pytest
from rdflib import DCTERMS, OWL, RDF, RDFS, SH, SKOS, Graph, URIRef

from examples import builder, invented
from examples.build import RECORDS
from examples.builder import STATES, seal
from pith2rdf import export, to_graph
from pith2rdf.mapping.description import RESOLUTION_STATES, STANDING_STATES
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PREFIXES, PROPERTIES, expand
from pith2rdf.resources import ONTOLOGY, SHAPES
from tests.conftest import ROOT
from tests.factory import TEST_KEY, citing, full_bundle
from tests.strategies import changed, full_record

BODY_TEXT = "In this section, we show that the method is faster, as Figure 3 confirms"
ontology, shapes = Graph().parse(ONTOLOGY), Graph().parse(SHAPES)
properties = {URIRef(expand(term.curie)): term for term in PROPERTIES.values()}
named = {URIRef(expand(curie)) for curie in CLASSES_AND_CONCEPTS.values()}


def ours(terms):
    return {term for term in terms if isinstance(term, URIRef) and term.startswith(PREFIXES["p2r"])}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Output that uses every property."""
    about = changed(
        citing(arxiv_id_of_paper="2401.00002", pith_arxiv_id="2401.00003", arxiv_id="2401.00004"),
        ("paper", "latest_version"),
        None,
    )
    keyed = changed(full_bundle(), ("public_keys", 0, "rotates_at"), "2030-01-01T00:00:00Z")
    paper = builder.paper("2401.00009", "A paper that cites a retracted work")
    retracted = builder.observation(paper, 1, year=202, events=[{"type": "retraction", "on": "2026-07-03"}])
    prose = builder.observation(paper, 2, BODY_TEXT)
    described = builder.observation(paper, 3, doi="10.5555/described")
    documents = [RECORDS, full_record(), seal(about | {"new": 1}), keyed]
    documents.append(builder.record(paper, [retracted, prose, described]))
    folder = tmp_path_factory.mktemp("brought")
    (folder / "more.bib").write_text(
        "@article{a, doi={10.5555/described}, author={Roy, B.}, journal={Letters}, volume=1, pages={2--3}}"
    )
    (folder / "more.csv").write_text("doi,kind\n10.5555/described,partial retraction\n")
    files = {
        "catalogs": [invented.FOLDER / "library.bib", folder / "more.bib"],
        "notices": [invented.FOLDER / "notices.csv", folder / "more.csv"],
    }
    options = {"trust_keys": [TEST_KEY], "keep_unverified": True, **files}
    export([*documents, invented.RECORD], lean := io.BytesIO(), **options)
    return to_graph([*documents, invented.RECORD], links=True, **options).parse(data=lean.getvalue())


def test_every_term_has_one_label_and_one_definition():
    for term in ours(ontology.subjects()):
        assert [len([*ontology.objects(term, about)]) for about in (RDFS.label, SKOS.definition)] == [1, 1], (
            term
        )


def test_the_context_names_exactly_the_ontologys_terms():
    defined = ours(ontology.subjects()) - set(ontology.subjects(RDF.type, SKOS.ConceptScheme))
    assert ours({*properties, *named}) == defined
    assert len(properties) == len(PROPERTIES)
    assert ours(ontology.objects()) | ours(shapes.objects()) <= ours(ontology.subjects())


def test_the_shapes_cover_exactly_the_classes_and_properties():
    assert set(shapes.objects(None, SH.path)) == set(properties)
    assert set(shapes.objects(None, SH.targetClass)) == ours(ontology.subjects(RDF.type, OWL.Class))


def test_the_code_writes_every_property_and_class(data):
    # Only overrides give p2r:decisions, and only a dump that follows another replaces IRIs.
    assert set(properties) - set(data.predicates()) - {DCTERMS.isReplacedBy} <= {
        URIRef(expand(f"p2r:{name}"))
        for name in (
            "decisions",
            "graphsVersion",
            "overrides",
            "broughtBy",
            "broughtDigest",
            "broughtFile",
            "covers",
        )
    }
    assert ours(data.objects(None, RDF.type)) == ours(ontology.subjects(RDF.type, OWL.Class))
    assert ours(data.objects()) <= named


def test_the_classes_and_what_the_questions_use_have_examples_that_match(data):
    queries = "".join(path.read_text("utf-8") for path in (ROOT / "pith2rdf").rglob("*.rq"))
    used = {URIRef(expand(curie)) for curie in re.findall(r"p2r:\w+", queries)} & properties.keys()
    examples = dict(ontology.subject_objects(SKOS.example))
    assert used | ours(ontology.subjects(RDF.type, OWL.Class)) <= examples.keys()
    store = pyoxigraph.Store()
    store.load(data.serialize(format="nt"), pyoxigraph.RdfFormat.N_TRIPLES)
    for term, pattern in examples.items():
        assert f"p2r:{term.fragment}" in pattern
        assert store.query(f"ASK {{ {pattern} }}", prefixes=PREFIXES), pattern


def test_all_agree_on_what_a_property_holds():
    for name, term in properties.items():
        datatype = None if term.range in ("@id", "@vocab") else URIRef(expand(term.range or "xsd:string"))
        rules = [
            rule
            for rule in shapes.subjects(SH.path, name)
            if len({*shapes.predicates(rule)} - {SH.minCount}) > 2
        ]
        assert {shapes.value(rule, SH.datatype) for rule in rules} == {datatype}, name
        # A work of the lean graph has the identifiers of its whole group.
        if term.curie in ("prism:doi", "fabio:hasArXivId"):
            rules = [rule for rule in rules if "p2r:LeanWork" not in shapes.value(rule, SH.message)]
        assert {shapes.value(rule, SH.maxCount) is None for rule in rules} == {term.is_set}, name
        if ours([name]):
            kinds = [OWL.DatatypeProperty] if datatype else [OWL.ObjectProperty, OWL.AnnotationProperty]
            assert ontology.value(name, RDF.type) in kinds, name
            assert not datatype or ontology.value(name, RDFS.range) == datatype, name


def test_a_reasoner_would_add_no_class_of_ours_to_the_data(data):
    for side, ends in ((RDFS.domain, data.subjects), (RDFS.range, lambda name: data.objects(None, name))):
        for name, kind in ontology.subject_objects(side):
            if ours([kind]):
                assert all((node, RDF.type, kind) in data for node in ends(name)), name


def test_the_states_are_concepts_with_piths_words():
    assert RESOLUTION_STATES == STATES
    for kind, words in (("ResolutionState", RESOLUTION_STATES), ("StandingState", STANDING_STATES)):
        concepts = ontology.subjects(RDF.type, URIRef(expand(f"p2r:{kind}")))
        notations = {str(concept): str(ontology.value(concept, SKOS.notation)) for concept in concepts}
        assert notations == {expand(f"p2r:{word}"): word for word in words}


def test_the_shapes_are_core_with_a_message_on_every_rule():
    core = (
        "targetClass targetSubjectsOf property path message closed ignoredProperties nodeKind class datatype "
    )
    core += "minCount maxCount minInclusive minLength maxLength pattern in"
    assert {name for name in shapes.predicates() if name.startswith(str(SH))} <= {
        SH[name] for name in core.split()
    }
    for rule, path in shapes.subject_objects(SH.path):
        assert properties[path].curie in shapes.value(rule, SH.message)
    assert all(shapes.value(rule, SH.message) for rule in shapes.subjects(SH.closed))


def test_the_ontology_imports_nothing():
    assert (None, OWL.imports, None) not in ontology
