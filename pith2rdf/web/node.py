"""The page of any node that has none of its own: its statements, under a heading in words."""

import re
from collections.abc import Iterable
from itertools import islice

from pyoxigraph import NamedNode, Triple

from pith2rdf.mapping.iris import word_of
from pith2rdf.questions.works import titles_of
from pith2rdf.stores.store import Store
from pith2rdf.web.labels import labels_of, works_among
from pith2rdf.web.notices import notice_at
from pith2rdf.web.rendering import page
from pith2rdf.web.replies import Reply
from pith2rdf.web.site import Site

_MOST_SHOWN = 300
# From a node to the work that it is about, or that its document is about.
_OWNERS = (
    "p2r:paper|cito:hasCitingEntity|dcterms:isVersionOf|^p2r:notice",
    "^p2r:event/p2r:paper|^p2r:verification/p2r:paper|^p2r:canonicalRecord/p2r:paper",
)


def node_page(
    store: Store, site: Site, iri: str, kinds: list[str], about: Iterable[Triple], mentions: Iterable[Triple]
) -> Reply:
    own, others = _shown(about), _shown(mentions)
    owner = _owner(store, iri)
    terms = (term.value for triple in own + others for term in triple if isinstance(term, NamedNode))
    labels = labels_of(store, works_among(store, filter(None, [owner, *terms])))
    return page(
        "node.html",
        site,
        node=NamedNode(iri),
        heading=titles_of(store, [iri], site.links).get(iri) or _heading(site, iri, kinds),
        owner=labels.get(owner or ""),
        notice=notice_at(store, iri) if store.holds(f"<{iri}> p2r:noticeKind ?kind") else None,
        about=own,
        mentions=others,
        labels=labels,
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
