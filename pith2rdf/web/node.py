"""The page of any node that has none of its own: its statements, under a heading in words."""

import re
from collections.abc import Iterable
from itertools import islice

from pyoxigraph import NamedNode, Triple

from pith2rdf.mapping.iris import word_of
from pith2rdf.mapping.vocabulary import expand
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.store import Store
from pith2rdf.web.model.notices import notice_of
from pith2rdf.web.replies import Reply, page
from pith2rdf.web.site import Site
from pith2rdf.web.stored import labels_in

_MOST_SHOWN = 300
# From a node to the work that it is about, or that its document is about.
_OWNERS = (
    "p2r:paper|cito:hasCitingEntity|dcterms:isVersionOf|^p2r:notice",
    "^p2r:event/p2r:paper|^p2r:verification/p2r:paper|^p2r:canonicalRecord/p2r:paper",
)


def node_page(
    store: LocalStore,
    site: Site,
    iri: str,
    kinds: list[str],
    about: Iterable[Triple],
    mentions: Iterable[Triple],
) -> Reply:
    labels, owner = labels_in(store), _owner(store, iri)
    node = labels.nodes.node(iri)
    return page(
        "node.html",
        site,
        node=NamedNode(iri),
        heading=node.get("prefLabel")
        or min(node.get("title", ()), default=None)
        or _heading(site, iri, kinds),
        owner=owner and labels.of(owner),
        notice=notice_of(labels.nodes, node) if "noticeKind" in node else None,
        # A release lists each document that it covers, which would crowd out its description.
        about=_shown(triple for triple in about if triple.predicate.value != expand("p2r:covers")),
        mentions=_shown(mentions),
        label_of=labels.if_work,
        most_shown=_MOST_SHOWN,
    )


def _shown(triples: Iterable[Triple]) -> list[Triple]:
    """One more than is shown, if there are more."""
    return sorted(islice(triples, _MOST_SHOWN + 1), key=lambda triple: tuple(map(str, triple)))


def _owner(store: Store, iri: str) -> str | None:
    """A part is named under the node that it belongs to, so the shorter IRIs are tried too."""
    patterns = [f"GRAPH <{iri}> {{ ?document p2r:paper ?work }}"]
    while iri.startswith(store.iris.base) and "/" in iri.removeprefix(store.iris.base):
        patterns += [f"<{iri}> {path} ?work" for path in _OWNERS]
        iri = iri.rpartition("/")[0]
    works = (work for pattern in patterns for (work,) in store.rows(f"SELECT ?work {{ {pattern} }}", 1))
    return next(works, None)


def _heading(site: Site, iri: str, kinds: list[str]) -> str:
    if iri == site.iris.links_graph:
        return "Graph of links"
    if site.iris.is_document_graph(iri):
        return f"Graph of a {site.iris.kind(iri)}"
    name = word_of(kinds[0]) if kinds else iri.removeprefix(site.iris.base).partition("/")[0]
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", name).capitalize()
