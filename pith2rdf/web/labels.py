"""How a work is named on a page."""

from typing import NamedTuple

from pith2rdf.linking.decisions import spell_identifier
from pith2rdf.questions.works import titles_of
from pith2rdf.stores.store import Store
from pith2rdf.web.site import Site


class Label(NamedTuple):
    iri: str
    title: str | None
    identifier: str | None
    """Such as "arXiv:1802.04799"."""

    @property
    def text(self) -> str:
        return self.title or self.identifier or "Untitled reference"


def iri_of(name: str, site: Site) -> str:
    """The work that a question prints as `name`."""
    return name if ":" in name else site.iris.paper(name)


def labelled(work: str, title: str | None, site: Site) -> Label:
    public = site.iris.public_identifier(work)
    return Label(work, (title or "").strip() or None, public and spell_identifier(*public))


def label_of(store: Store, site: Site, work: str) -> Label:
    return labelled(work, titles_of(store, [work], site.links).get(work), site)


def ranked(store: Store, site: Site, pattern: str, limit: int) -> list[tuple[Label, int]]:
    """The values of ?work with the most distinct values of ?by."""
    query = f"""SELECT ?work (COUNT(DISTINCT ?by) AS ?count) WHERE {{ {pattern} }}
        GROUP BY ?work ORDER BY DESC(?count) ?work"""
    return [(label_of(store, site, work), count) for work, count in store.select(query, limit)]
