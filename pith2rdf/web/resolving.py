"""What an IRI under the base resolves to, and the ontology."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from itertools import chain, islice
from urllib.parse import quote, unquote

from pyoxigraph import DefaultGraph, NamedNode, Quad, Triple, parse, serialize

from pith2rdf.documents.identifiers import parse_doi
from pith2rdf.mapping.iris import is_iri
from pith2rdf.mapping.vocabulary import PREFIXES, expand
from pith2rdf.publishing.ontology_page import ontology_page
from pith2rdf.resources import ONTOLOGY
from pith2rdf.stores.local import LocalStore
from pith2rdf.web.rendering import page
from pith2rdf.web.replies import HTML, RDF_FORMATS, Body, Refusal, Reply, content_policy
from pith2rdf.web.site import Site
from pith2rdf.web.work import work_page

_MOST_SHOWN = 300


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
    for node in (NamedNode(name) for name in names if name.startswith(site.iris.base) and is_iri(name)):
        if next(chain(_about(store, site, node), _mentions(store, site, node)), None):
            return _description(store, site, node, media_type)
    raise Refusal(404, f"Nothing in this data is named {names[0]}. Search for it by title or identifier.")


def _description(store: LocalStore, site: Site, node: NamedNode, media_type: str) -> Reply:
    is_work = Quad(node, NamedNode(expand("rdf:type")), NamedNode(expand("p2r:Work"))) in store.engine
    about, mentions = _about(store, site, node), _mentions(store, site, node)
    if media_type != HTML:
        # Other nodes, such as a source's check, can be mentioned by every observation there is.
        triples = chain(about, mentions) if is_work or not next(_about(store, site, node), None) else about
        body = Body(site.limits.size)
        serialize(triples, body, RDF_FORMATS[media_type], prefixes=store.prefixes)
        return Reply(body.getvalue(), media_type)
    if is_work:
        return work_page(store, site, node.value)
    return page(
        "node.html", site, node=node, about=_shown(about), mentions=_shown(mentions), most_shown=_MOST_SHOWN
    )


def _shown(triples: Iterable[Triple]) -> list[Triple]:
    """One more than is shown, if there are more."""
    return sorted(islice(triples, _MOST_SHOWN + 1), key=lambda triple: tuple(map(str, triple)))


def _matching(
    store: LocalStore, site: Site, subject: NamedNode | None, value: NamedNode | None
) -> Iterator[Triple]:
    graphs: list[DefaultGraph | NamedNode] = [DefaultGraph(), NamedNode(site.iris.links_graph)]
    for graph in graphs if site.links else graphs[:1]:
        yield from (quad.triple for quad in store.engine.quads_for_pattern(subject, None, value, graph))


def _about(store: LocalStore, site: Site, node: NamedNode) -> Iterator[Triple]:
    """A node's own statements, or those that a graph holds."""
    yield from _matching(store, site, node, None)
    if site.links or node.value != site.iris.links_graph:
        yield from (quad.triple for quad in store.engine.quads_for_pattern(None, None, None, node))


def _mentions(store: LocalStore, site: Site, node: NamedNode) -> Iterator[Triple]:
    return (triple for triple in _matching(store, site, None, node) if triple.subject != node)


@cache
def ontology(media_type: str) -> Reply:
    if media_type != HTML:
        body = serialize(parse(path=ONTOLOGY), format=RDF_FORMATS[media_type], prefixes=PREFIXES)
        return Reply(body or b"", media_type)
    # The page is self-contained, so the policy names its styles by their hashes.
    text = ontology_page()
    styles = re.findall(r"<style>(.*?)</style>", text, re.DOTALL)
    hashes = " ".join(f"'sha256-{b64encode(sha256(style.encode()).digest()).decode()}'" for style in styles)
    return Reply(text.encode(), headers={"Content-Security-Policy": content_policy(hashes)})
