"""Running a visitor's SPARQL, and describing the service."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pyoxigraph import NamedNode, QueryResultsFormat, QueryTriples, RdfFormat, parse, serialize

from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.sparql_text import SyntaxFault, parser_says, syntax_fault
from pith2rdf.stores.store import Result
from pith2rdf.web.asking import DEFAULT_GRAPH, Graphs
from pith2rdf.web.federation import refuse_service
from pith2rdf.web.rendering import render
from pith2rdf.web.replies import RDF_FORMATS, Body, Refusal, Reply, negotiate
from pith2rdf.web.site import Site

_STANDARD = (QueryResultsFormat.JSON, QueryResultsFormat.XML, QueryResultsFormat.CSV, QueryResultsFormat.TSV)
RESULT_FORMATS = {format.media_type.partition(";")[0]: format for format in _STANDARD} | {
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
_ESCAPED_LETTER = re.compile(r"\\(?:u|U0000)00([4-7][0-9a-fA-F])")


class InvalidQuery(Refusal):
    def __init__(self, fault: SyntaxFault) -> None:
        super().__init__(400, str(fault)[0].upper() + str(fault)[1:])
        self.fault, self.args = fault, (fault,)


@contextmanager
def evaluated(store: LocalStore, site: Site, text: str, graphs: Graphs) -> Iterator[Result]:
    """The one way in which a visitor's query reaches the store. Rows are computed as they are read."""
    if fault := syntax_fault(text, store.prefixes):
        # SPARQL 1.1 allows a keyword to be written with escapes, which the parser does not read.
        plain = _ESCAPED_LETTER.sub(lambda escape: chr(int(escape[1], 16)), text)
        if plain != text and not parser_says(plain, store.prefixes):
            refuse_service(plain, store.prefixes)
        raise InvalidQuery(fault)
    refuse_service(text, store.prefixes)
    try:
        if graphs:
            # The protocol's dataset replaces the query's whole (SPARQL 1.1 Protocol, 2.1.4).
            yield store.engine.query(
                text,
                prefixes=store.prefixes,
                default_graph=[_graph(name) for role, name in graphs if role == DEFAULT_GRAPH],
                named_graphs=[_graph(name) for role, name in graphs if role != DEFAULT_GRAPH],
            )
        else:
            yield store.query(text, site.shows_facts_to(text))
    except RuntimeError as error:
        raise Refusal(400, f"The query failed: {error}") from error


def _graph(name: str) -> NamedNode:
    try:
        return NamedNode(name)
    except ValueError as error:
        raise Refusal(400, f"A graph is named by an absolute IRI, not by {name!r}.") from error


def answer_query(store: LocalStore, site: Site, *, text: str, graphs: Graphs, accept: str) -> Reply:
    body = Body(site.limits.size)
    with evaluated(store, site, text, graphs) as result:
        if isinstance(result, QueryTriples):
            media_type = negotiate(accept, RDF_FORMATS)
            serialize(result, body, RDF_FORMATS[media_type], prefixes=store.prefixes)
        else:
            media_type = negotiate(accept, RESULT_FORMATS)
            result.serialize(body, RESULT_FORMATS[media_type])
    return Reply(body.getvalue(), media_type)


def service_description(site: Site, address: str, media_type: str) -> Reply:
    formats = [format.iri for format in _STANDARD] + [format.iri for format in RDF_FORMATS.values()]
    turtle = render("service.ttl", site, formats=formats)
    try:
        quads = parse(turtle, RdfFormat.TURTLE, base_iri=address)
    except ValueError as error:
        raise Refusal(400, "The Host header is not a host's name.") from error
    return Reply(serialize(quads, format=RDF_FORMATS[media_type]) or b"", media_type)
