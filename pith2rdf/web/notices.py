"""A notice, as a page words it."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from pith2rdf.facts.citations import word_for
from pith2rdf.facts.notices import NOTICE_KINDS
from pith2rdf.stores.store import Store
from pith2rdf.web.facts import node_of

_MOST_CARRIERS = 10
_CERTAIN_BASES = ("stated", "identifier")


class Carrier(NamedTuple):
    """A reference on which a notice stands."""

    paper: str
    position: int
    basis: str
    link: str


class ShownNotice(NamedTuple):
    kind: str
    date: str | None
    source: str
    """Who says so, to follow "according to"."""
    text: str
    """As `flagged` gives it."""
    details: list[str]
    doi: str | None
    is_possible: bool
    is_lifted: bool
    is_inferred: bool
    """It was given for a reference that only a guess or a decision joins to the work."""
    carriers: list[Carrier]

    @property
    def words(self) -> str:
        return "possible " * self.is_possible + NOTICE_KINDS[self.kind] + " (lifted)" * self.is_lifted

    @property
    def gravity(self) -> str:
        if self.is_lifted or self.kind in ("correction", "reinstatement"):
            return "mild"
        return "concern" if self.kind == "expression_of_concern" else "grave"


def notice_at(store: Store, iri: str) -> ShownNotice:
    node = node_of(store, iri)
    source, details, basis = node["noticeSource"], node.get("noticeReason", []), word_for(node["noticeBasis"])
    if "noticeList" in node:
        source += "".join(f", line {node_of(store, one)['entryLine']}" for one in node.get("listedEntry", ()))
    elif source == "title":
        source, details = "a mark on its title as cited", []
    else:
        details = list(_fields(json.loads(node["noticeText"])))
    carriers = _carriers(store, iri) if basis == "stated" else []
    bases = [carrier.basis for carrier in carriers] or [basis]
    is_possible = node.get("onlyPossible", False)
    return ShownNotice(
        node["noticeKind"],
        node.get("noticeDate"),
        source,
        node["noticeText"],
        details,
        node.get("noticeDoi"),
        is_possible,
        node.get("lifted", False),
        not is_possible and set(bases).isdisjoint(_CERTAIN_BASES),
        carriers,
    )


def _carriers(store: Store, notice: str) -> list[Carrier]:
    query = f"""SELECT ?paper ?index ?basis ?named WHERE {{
        <{notice}> p2r:flags ?seen .
        ?seen cito:hasCitingEntity ?paper ; p2r:referenceIndex ?index ; cito:hasCitedEntity ?named ;
              p2r:citationBasis [ skos:notation ?basis ; p2r:doubt ?doubt ]
      }} ORDER BY ?doubt ?paper ?index"""
    rows = store.rows(query, _MOST_CARRIERS)
    return [Carrier(paper, index, basis, store.iris.link(named)) for paper, index, basis, named in rows]


def _fields(value: Any, name: str = "") -> Iterator[str]:
    """Pith has not published an event's fields, so all are shown.

    >>> list(_fields({"notice_type": "erratum", "seen": {"by": ["a", "b"]}, "note": None}))
    ['notice type: erratum', 'seen by: a', 'seen by: b']
    """
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _fields(member, f"{name} {key.replace('_', ' ')}".strip())
    elif isinstance(value, list):
        for member in value:
            yield from _fields(member, name)
    elif value is not None:
        yield f"{name}: {value}".removeprefix(": ")
