"""How a work is named on a page."""

from typing import NamedTuple

from pith2rdf.linking.decisions import spell_identifier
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
    """The title is chosen as the questions choose it: the work's own, else as stated, else as inferred."""
    as_cited = "; p2r:citedTitle ?title ; p2r:referenceIndex ?index } ORDER BY ?index ?title"
    patterns = [
        f"<{work}> dcterms:title ?title }} ORDER BY ?title",
        f"?seen cito:hasCitedEntity <{work}> {as_cited}",
    ]
    if site.links:
        patterns.append(f"?member p2r:sameWorkAs <{work}> . ?seen cito:hasCitedEntity ?member {as_cited}")
    titles = (title for pattern in patterns for (title,) in store.rows(f"SELECT ?title {{ {pattern}", 1))
    return labelled(work, next(titles, None), site)


def ranked(store: Store, site: Site, pattern: str, limit: int) -> list[tuple[Label, int]]:
    """The values of ?work with the most distinct values of ?by."""
    query = f"""SELECT ?work (COUNT(DISTINCT ?by) AS ?count) WHERE {{ {pattern} }}
        GROUP BY ?work ORDER BY DESC(?count) ?work"""
    return [(label_of(store, site, work), count) for work, count in store.select(query, limit)]
