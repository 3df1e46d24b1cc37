"""The ontology as a page to read, made from its Turtle."""

from collections import defaultdict
from functools import cache

from pyoxigraph import parse

from pith2rdf.mapping.vocabulary import PREFIXES, compact, expand
from pith2rdf.publishing.rendering import render
from pith2rdf.resources import ONTOLOGY

_SECTIONS = {
    "Classes": {"owl:Class"},
    "Properties": {"owl:ObjectProperty", "owl:DatatypeProperty", "owl:AnnotationProperty"},
    "Concepts": {"skos:ConceptScheme", "skos:Concept"},
}
_FACTS = {
    "rdfs:subClassOf": "Kind of",
    "rdfs:subPropertyOf": "Kind of",
    "rdfs:domain": "Used on",
    "rdfs:range": "Value",
    "skos:inScheme": "Scheme",
}
_FIRST_TERMS = {
    "p2r:citesWork": "from a paper to each work that it cites, stated or inferred",
    "skos:prefLabel": "a work's one title",
    "p2r:year": "its year",
    "p2r:citerCount": "how many papers here cite it",
    "p2r:knownArxivId": "its arXiv id",
    "p2r:knownDoi": "each of its DOIs",
    "p2r:standing": "whether it has a notice, was checked, or was not checked",
    "p2r:notice": "a retraction or other notice about it",
    "p2r:refersTo": "from a reference to its work",
    "p2r:referenceIndex": "the reference's place in its list",
    "p2r:citationBasis": "whether Pith states that citation, or how it was inferred",
    "cito:cites": "only the citations that Pith states",
}
_MENTIONS = {"rdfs:domain": "Properties", "rdfs:range": "Value of", "skos:inScheme": "Concepts"}


@cache
def ontology_page() -> str:
    """Self-contained HTML. A term's anchor is its local name, so the page can be served at the namespace."""
    values: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    related: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for quad in parse(path=ONTOLOGY):
        subject, predicate, value = (getattr(term, "value", "") for term in quad.triple)
        predicate = compact(predicate)
        values[subject][predicate].append(value)
        if predicate in _FACTS:
            related[subject][_FACTS[predicate]].append(value)
        if predicate in _MENTIONS:
            related[value][_MENTIONS[predicate]].append(subject)
    namespace = PREFIXES["p2r"]
    sections = {
        heading: sorted(iri for iri in values if kinds.intersection(map(compact, values[iri]["rdf:type"])))
        for heading, kinds in _SECTIONS.items()
    }
    return render(
        "ontology.html",
        ontology=values[namespace.removesuffix("#")],
        namespace=namespace,
        prefixes=PREFIXES,
        first_terms={expand(curie): use for curie, use in _FIRST_TERMS.items()},
        sections=sections,
        values=values,
        related=related,
    )
