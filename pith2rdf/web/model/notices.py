"""A notice, as a page words it."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from pith2rdf.facts.vocabulary import BASES, NOTICE_KINDS, word_for
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.web.model.nodes import Nodes, following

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
    qualifier: str | None
    """The source's own words for the kind, where they say more, as "partial retraction" does."""
    date: str | None
    source: str
    """Who says so, to follow "according to"."""
    text: str
    """As `flagged` gives it."""
    details: tuple[str, ...]
    doi: str | None
    is_possible: bool
    is_lifted: bool
    is_inferred: bool
    """It was given for a reference that only a guess or a decision joins to the work."""
    carriers: tuple[Carrier, ...]

    @property
    def words(self) -> str:
        kind = self.qualifier or NOTICE_KINDS[self.kind]
        return "possible " * self.is_possible + kind + " (lifted)" * self.is_lifted

    @property
    def gravity(self) -> str:
        if self.is_lifted or self.kind in ("correction", "reinstatement"):
            return "mild"
        return "concern" if self.kind == "expression_of_concern" else "grave"


def notice_of(nodes: Nodes, node: Node) -> ShownNotice:
    source, basis = node["noticeSource"], word_for(node["noticeBasis"])
    details = sorted(node.get("noticeReason", ()))
    if "noticeList" in node:
        entries = following(nodes, node, "listedEntry")
        source += "".join(f", line {entry['entryLine']}" for entry in entries if "entryLine" in entry)
    elif source == "title":
        source, details = "a mark on its title as cited", []
    else:
        details = list(_fields(json.loads(node["noticeText"])))
    carriers = _carriers(nodes, node) if basis == "stated" else []
    bases = [carrier.basis for carrier in carriers] or [basis]
    is_possible = node.get("onlyPossible", False)
    return ShownNotice(
        node["noticeKind"],
        node.get("noticeQualifier"),
        node.get("noticeDate"),
        source,
        node["noticeText"],
        tuple(details),
        node.get("noticeDoi"),
        is_possible,
        node.get("lifted", False),
        not is_possible and set(bases).isdisjoint(_CERTAIN_BASES),
        tuple(carriers),
    )


def _carriers(nodes: Nodes, notice: Node) -> list[Carrier]:
    """The surest first."""
    flagged = sorted(
        (BASES.index(seen["citationBasis"]), seen["citing"], seen["referenceIndex"], seen["cited"])
        for seen in following(nodes, notice, "flags")
    )
    return [
        Carrier(paper, index, word_for(BASES[doubt]), nodes.iris.link(named))
        for doubt, paper, index, named in flagged[:_MOST_CARRIERS]
    ]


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
