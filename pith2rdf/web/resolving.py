"""What an IRI under the base resolves to, and the ontology."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from urllib.parse import quote, unquote

from pyoxigraph import NamedNode, Triple, parse, serialize

from pith2rdf.documents.identifiers import parse_doi
from pith2rdf.mapping.iris import is_iri
from pith2rdf.mapping.vocabulary import PREFIXES, expand
from pith2rdf.publishing.ontology_page import ontology_terms
from pith2rdf.resources import ONTOLOGY
from pith2rdf.stores.local import LocalStore
from pith2rdf.web.evidence import correction, link_page
from pith2rdf.web.model.decisions import Decisions
from pith2rdf.web.node import node_page
from pith2rdf.web.replies import HTML, RDF_FORMATS, Body, Refusal, Reply, page, redirect
from pith2rdf.web.site import Site
from pith2rdf.web.stored import StoredNodes, labels_in
from pith2rdf.web.work import work_page


def spellings(site: Site, path: str) -> list[str]:
    """The IRIs that the part of a path after /id/ may stand for. Clients differ in what they escape."""
    base, plain = site.iris.base, unquote(path)
    names = [
        base + path,
        base + "/".join(quote(unquote(part), safe="") for part in path.split("/")),
        base + plain,
    ]
    if plain.startswith("doi/") and (doi := parse_doi(plain.removeprefix("doi/"))):
        names.append(site.iris.doi(doi))
    return names


def describe(store: LocalStore, site: Site, *, names: list[str], media_type: str) -> Reply:
    try:
        node = _named(store, site, names)
    except Refusal:
        if work := _decided_work(store, names):
            return redirect(f"{site.path(work)}#decisions")
        raise
    return _description(store, site, node, media_type)


def _decided_work(store: LocalStore, names: list[str]) -> str | None:
    """The work of a link that a person's decision has undone."""
    labels, opening = labels_in(store), store.iris.link("")
    works = (name.replace(opening, store.iris.base, 1) for name in names if name.startswith(opening))
    found = filter(None, map(labels.if_work, filter(is_iri, works)))
    return next((work.iri for work in found if Decisions(labels).about(work)), None)


def export_work(store: LocalStore, site: Site, *, names: list[str], part: str, format: str) -> Reply:
    # It brings in DuckDB, which a worker that only makes pages does without.
    from pith2rdf.web.exports import export_of

    work = _named(store, site, names)
    if part == "correction" and store.holds(f"{work} a p2r:Link"):
        return correction(store, work.value)
    if not store.holds(f"{work} a p2r:Work"):
        raise Refusal(404, f"Only a work can be exported, and {work.value} is none.")
    return export_of(store, site, work.value, part, format)


def _named(store: LocalStore, site: Site, names: list[str]) -> NamedNode:
    for node in (NamedNode(name) for name in names if name.startswith(site.iris.base) and is_iri(name)):
        if next(chain(_about(store, node), _mentions(store, node)), None):
            return node
    raise Refusal(404, f"Nothing in this data is named {names[0]}. Search for it by title or identifier.")


def _description(store: LocalStore, site: Site, node: NamedNode, media_type: str) -> Reply:
    kinds = [str(kind) for (kind,) in store.rows(f"SELECT ?kind {{ {node} a ?kind }} ORDER BY DESC(?kind)")]
    is_work = expand("p2r:Work") in kinds
    about, mentions = _about(store, node), _mentions(store, node)
    if media_type != HTML:
        # Other nodes, such as a source's check, can be mentioned by every observation there is.
        triples = chain(about, mentions) if is_work or not next(_about(store, node), None) else about
        body = Body(site.limits.size)
        serialize(triples, body, RDF_FORMATS[media_type], prefixes=store.prefixes)
        return Reply(body.getvalue(), media_type)
    if is_work and site.summary.documents:
        return work_page(store, site, node.value)
    if expand("p2r:Link") in kinds:
        return link_page(store, site, node.value)
    return node_page(store, site, node.value, kinds, about, mentions)


def _about(store: LocalStore, node: NamedNode) -> Iterator[Triple]:
    """A node's own statements, or those that a graph holds."""
    held = store.engine.quads_for_pattern(None, None, None, node)
    return (quad.triple for quad in chain(StoredNodes(store).matching(node, None, None), held))


def _mentions(store: LocalStore, node: NamedNode) -> Iterator[Triple]:
    return (quad.triple for quad in StoredNodes(store).matching(None, None, node) if quad.subject != node)


def ontology(site: Site, media_type: str) -> Reply:
    if media_type == HTML:
        return page("ontology.html", site, terms=ontology_terms())
    return Reply(_ontology_as(media_type), media_type)


@cache
def _ontology_as(media_type: str) -> bytes:
    return serialize(parse(path=ONTOLOGY), format=RDF_FORMATS[media_type], prefixes=PREFIXES) or b""
