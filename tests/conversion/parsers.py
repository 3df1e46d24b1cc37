"""Our output as independent parsers read it. A triple is three strings, spelled as in N-Triples."""

import io
import json
from datetime import UTC, datetime

import pyoxigraph as ox
import rdflib
from pyld import jsonld

from pith2rdf import convert
from pith2rdf.mapping.iris import DEFAULT_BASE
from pith2rdf.mapping.vocabulary import expand
from pith2rdf.writers import WRITERS
from tests.factory import TEST_KEY

_RDFLIB_NAMES = {"jsonld": "json-ld"}


def converted(inputs, format="ntriples", **options):
    convert(inputs, text := io.BytesIO(), format=format, **{"trust_keys": [TEST_KEY]} | options)
    return text.getvalue()


def quads(text, format):
    # With a base, as a file has, so that an IRI which resolving would change is noticed.
    return ox.parse(text, ox.RdfFormat.from_media_type(WRITERS[format].media_type), base_iri="file:///a/b")


def by_oxigraph(text, format="ntriples"):
    return {tuple(map(str, quad.triple)) for quad in quads(text, format)}


def _literal(text, datatype):
    # rdflib respells times, so they go back to our spelling.
    if datatype == expand("xsd:dateTime"):
        text = datetime.fromisoformat(text).astimezone(UTC).isoformat().replace("+00:00", "Z")
    return str(ox.Literal(text, datatype=ox.NamedNode(datatype or expand("xsd:string"))))


def of_rdflib(triples):
    def spell(term):
        if isinstance(term, rdflib.Literal):
            return _literal(str(term), term.datatype and str(term.datatype))
        return f"<{term}>"

    return {tuple(map(spell, triple[:3])) for triple in triples}


def by_rdflib(text, format):
    graph = rdflib.Dataset() if format in ("trig", "nquads") else rdflib.Graph()
    graph.parse(data=text, format=_RDFLIB_NAMES.get(format, format))
    return of_rdflib(graph)


def by_pyld(text):
    def spell(term):
        return _literal(term["value"], term["datatype"]) if "datatype" in term else f"<{term['value']}>"

    dataset = jsonld.to_rdf(json.loads(text))
    assert list(dataset) == ["@default"]
    return {
        tuple(spell(one[end]) for end in ("subject", "predicate", "object")) for one in dataset["@default"]
    }


def agreed(inputs, **options):
    """The triples, once every parser has read the same ones from every format."""
    texts = {format: converted(inputs, format, **options) for format in WRITERS}
    triples = by_oxigraph(texts["ntriples"])
    for format, text in texts.items():
        assert by_oxigraph(text, format) == triples, f"pyoxigraph on {format}"
        assert by_rdflib(text, format) == triples, f"rdflib on {format}"
    assert by_pyld(texts["jsonld"]) == triples
    return triples


def iri(name):
    """A CURIE, or a path under the default base."""
    return f"<{expand(name) if ':' in name else DEFAULT_BASE + name}>"


def objects(triples, predicate, subject=None):
    return sorted(o for s, p, o in triples if p == iri(predicate) and subject in (None, s))


def texts(triples, predicate, subject=None):
    """The lexical forms of a property's literals."""
    lines = "".join(f"<a:s> <a:p> {o} .\n" for o in objects(triples, predicate, subject))
    return [quad.object.value for quad in quads(lines, "ntriples")]


def instances(triples, kind):
    return sorted(s for s, p, o in triples if (p, o) == (iri("rdf:type"), iri(kind)))
