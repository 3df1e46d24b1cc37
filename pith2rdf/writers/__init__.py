"""Nodes to text, a graph at a time. Every format holds the same triples."""

from pith2rdf.errors import UsageError
from pith2rdf.mapping.iris import Iris
from pith2rdf.writers.jsonld import JsonLd
from pith2rdf.writers.ntriples import NQuads, NTriples
from pith2rdf.writers.turtle import TriG, Turtle
from pith2rdf.writers.writer import Writer

WRITERS: dict[str, type[Writer]] = {
    "turtle": Turtle,
    "jsonld": JsonLd,
    "ntriples": NTriples,
    "nquads": NQuads,
    "trig": TriG,
}
RDF_BY_SUFFIX = {writer.suffix: name for name, writer in WRITERS.items()} | {".json": "jsonld"}


def writer_for(format: str, iris: Iris, links: bool = False) -> Writer:
    if format not in WRITERS:
        raise UsageError(f"there is no RDF format {format!r}; choose from {', '.join(WRITERS)}")
    return WRITERS[format](iris, links)
