"""The ontology as a page to read, made from its Turtle."""

from collections import defaultdict
from functools import cache

from markupsafe import Markup
from pyoxigraph import parse

from pith2rdf.mapping.inverse import statements_of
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
FIRST_TERMS = {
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


def ontology_page() -> str:
    """Self-contained HTML."""
    return render("ontology.html", terms=ontology_terms())


def definition_of(name: str) -> str:
    """That of one of our terms, if there is one of this name."""
    return _definitions().get(PREFIXES["p2r"] + name, "")


@cache
def _definitions() -> dict[str, str]:
    statements = statements_of(parse(path=ONTOLOGY))
    return {term: text for term, predicate, text in statements if predicate == expand("skos:definition")}


@cache
def ontology_terms() -> Markup:
    """A page's body. A term's anchor is its local name, so the page can be served at the namespace."""
    values: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    related: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for subject, iri, value in statements_of(parse(path=ONTOLOGY)):
        predicate = compact(iri)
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
    text = render(
        "terms.html",
        ontology=values[namespace.removesuffix("#")],
        namespace=namespace,
        prefixes=PREFIXES,
        first_terms={expand(curie): use for curie, use in FIRST_TERMS.items()},
        sections=sections,
        values=values,
        related=related,
    )
    return Markup(text)
