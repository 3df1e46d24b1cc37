"""Names what is still to do for a new kind of document or a new field. test_fields.py follows each field."""

import json

import pytest
from rdflib import SH, Graph, URIRef

from pith2rdf.documents.kinds import KINDS, slot_of
from pith2rdf.documents.parsing import Document
from pith2rdf.documents.reading import check
from pith2rdf.mapping import MAPPINGS, describe
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import CLASSES_AND_CONCEPTS, PREFIXES, PROPERTIES, expand
from pith2rdf.resources import ONTOLOGY, SHAPES
from tests.conversion.test_fields import DOCUMENTS, TABLES


def forgotten(nodes):
    defined = set(Graph().parse(ONTOLOGY).subjects())
    shapes = Graph().parse(SHAPES)
    shaped = {*shapes.objects(None, SH.path), *shapes.objects(None, SH.targetClass)}
    curies = CLASSES_AND_CONCEPTS | {name: term.curie for name, term in PROPERTIES.items()}
    for name in sorted({name for node in nodes for name in (*node, *node["type"])} - {"id", "type"}):
        if name not in curies:
            yield f"{name} needs a term in ontology/context.jsonld"
        elif (iri := URIRef(expand(curies[name]))).startswith(PREFIXES["p2r"]) and iri not in defined:
            yield f"{name} needs a definition in ontology/pith2rdf.ttl"
        elif (name in PROPERTIES or iri.startswith(PREFIXES["p2r"])) and iri not in shaped:
            yield f"{name} needs a rule in shapes/pith2rdf.ttl"


def test_every_kind_is_listed():
    assert set(Document.__subclasses__()) == set(KINDS.values()), "list it in documents/kinds.py"


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_is_forgotten(kind):
    assert kind in MAPPINGS, f"{kind} needs a function in mapping.MAPPINGS"
    assert kind in DOCUMENTS, f"{kind} needs a document with every field in test_fields.DOCUMENTS"
    assert TABLES[kind], f"{kind} needs a section '{KINDS[kind].noun.capitalize()}' in docs/fields.md"
    checked = check(data := json.dumps(DOCUMENTS[kind]).encode(), ())
    assert slot_of(data) == checked.document.slot, f"name_in of {kind} must give the name that parse does"
    assert list(forgotten(describe(checked, Iris()))) == []


def test_what_is_forgotten_is_named(monkeypatch):
    monkeypatch.setitem(CLASSES_AND_CONCEPTS, "Mood", "p2r:Mood")
    assert list(forgotten([{"id": "urn:a", "type": ("Mood", "signed"), "tone": None}])) == [
        "Mood needs a definition in ontology/pith2rdf.ttl",
        "signed needs a rule in shapes/pith2rdf.ttl",
        "tone needs a term in ontology/context.jsonld",
    ]
