"""A work's citers and references: the rows of `who-cites` and `references`, with what a page adds to them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pith2rdf.linking.evidence import DOUBTFUL_STATES
from pith2rdf.mapping.iris import word_of
from pith2rdf.stores.store import Store
from pith2rdf.web.facts import iri_of, stock_rows
from pith2rdf.web.labels import Label, labels_of


class ListedWork(NamedTuple):
    """A citation, seen from the page's work."""

    label: Label
    position: int
    """In the citing paper's reference list."""
    status: str
    basis: str
    link: str
    """The evidence, if the basis is not "stated"."""
    unchecked_reason: str | None = None

    @property
    def standing(self) -> str:
        return standing_of_reference(self.label.standing, self.status)


def standing_of_reference(standing: str, status: str | None) -> str:
    """Its work's, but a check says little of a reference whose identifier may be another work's."""
    return "checked_in_doubt" if standing == "checked" and status in DOUBTFUL_STATES else standing


def citers_of(store: Store, work: Label) -> list[ListedWork]:
    asked = {} if work.iri == work.representative else {"ASKED": work.iri}
    rows = stock_rows(store, "who-cites", {"WORK": work.representative, **asked})
    labels = labels_of(store, (iri_of(store, row["paper"]) for row in rows))
    query = f"""SELECT ?paper ?index ?named WHERE {{ ?seen p2r:refersTo <{work.representative}> ;
        cito:hasCitingEntity ?paper ; p2r:referenceIndex ?index ; cito:hasCitedEntity ?named }}"""
    names = {(paper, index): named for paper, index, named in store.rows(query)}
    citers = []
    for row in rows:
        paper, index = iri_of(store, row["paper"]), row["reference_index"]
        linked = work.iri if names[paper, index] == work.representative else names[paper, index]
        status = word_of(row["status"])
        citers.append(ListedWork(labels[paper], index, status, row["basis"], store.iris.link(linked)))
    return citers


def references_of(store: Store, paper: str) -> list[ListedWork]:
    rows = store.select(f"""SELECT DISTINCT ?work ?index ?state ?basis ?named ?reason WHERE {{
        ?seen cito:hasCitingEntity <{paper}> ; p2r:refersTo ?work ; p2r:referenceIndex ?index ;
              p2r:resolutionState ?state ; p2r:citationBasis/skos:notation ?basis ; cito:hasCitedEntity ?named
        OPTIONAL {{ ?seen p2r:uncheckedReason ?reason }}
      }} ORDER BY ?index ?work""")
    labels = labels_of(store, (work for work, *_ in rows))
    return [
        ListedWork(labels[work], index, word_of(state), basis, store.iris.link(named), reason)
        for work, index, state, basis, named, reason in rows
    ]


def positions_of(references: Sequence[ListedWork]) -> dict[str, list[int]]:
    """Where each work stands in a reference list."""
    positions = defaultdict(list)
    for reference in references:
        positions[reference.label.iri].append(reference.position)
    return dict(positions)
