"""Running a visitor's SPARQL, and describing the service."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pyoxigraph import NamedNode, QueryResultsFormat, QueryTriples, RdfFormat, parse, serialize

from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.sparql_text import syntax_fault
from pith2rdf.stores.store import Result
from pith2rdf.web.federation import refuse_service
from pith2rdf.web.rendering import render
from pith2rdf.web.replies import RDF_FORMATS, Body, Refusal, Reply, negotiate
from pith2rdf.web.site import Site

_STANDARD = (QueryResultsFormat.JSON, QueryResultsFormat.XML, QueryResultsFormat.CSV, QueryResultsFormat.TSV)
_RESULT_FORMATS = {format.media_type.partition(";")[0]: format for format in _STANDARD} | {
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}


@contextmanager
def evaluated(
    store: LocalStore, site: Site, text: str, default: Sequence[str] = (), named: Sequence[str] = ()
) -> Iterator[Result]:
    """The one way in which a visitor's query reaches the store. Rows are computed as they are read."""
    try:
        refuse_service(text, store.prefixes)
        if default or named:
            # The protocol's dataset replaces the query's whole (SPARQL 1.1 Protocol, 2.1.4).
            yield store.engine.query(
                text,
                prefixes=store.prefixes,
                default_graph=[*map(_graph, dict.fromkeys(default))],
                named_graphs=[*map(_graph, dict.fromkeys(named))],
            )
        else:
            yield store.query(text, site.wants_links)
    except SyntaxError as error:
        fault = str(syntax_fault(text, store.prefixes) or error.msg)
        raise Refusal(400, fault[0].upper() + fault[1:]) from error
    except RuntimeError as error:
        raise Refusal(400, f"The query failed: {error}") from error


def _graph(name: str) -> NamedNode:
    try:
        return NamedNode(name)
    except ValueError as error:
        raise Refusal(400, f"A graph is named by an absolute IRI, not by {name!r}.") from error


def answer_query(
    store: LocalStore, site: Site, *, text: str, default: Sequence[str], named: Sequence[str], accept: str
) -> Reply:
    body = Body(site.limits.size)
    with evaluated(store, site, text, default, named) as result:
        if isinstance(result, QueryTriples):
            media_type = negotiate(accept, RDF_FORMATS)
            serialize(result, body, RDF_FORMATS[media_type], prefixes=store.prefixes)
        else:
            media_type = negotiate(accept, _RESULT_FORMATS)
            result.serialize(body, _RESULT_FORMATS[media_type])
    return Reply(body.getvalue(), media_type)


def service_description(site: Site, address: str, media_type: str) -> Reply:
    formats = [format.iri for format in _STANDARD] + [format.iri for format in RDF_FORMATS.values()]
    turtle = render("service.ttl", site, formats=formats)
    try:
        quads = parse(turtle, RdfFormat.TURTLE, base_iri=address)
    except ValueError as error:
        raise Refusal(400, "The Host header is not a host's name.") from error
    return Reply(serialize(quads, format=RDF_FORMATS[media_type]) or b"", media_type)
