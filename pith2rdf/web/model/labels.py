"""How a work is named and marked, wherever it appears."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from pith2rdf.brought.decisions import spell_identifier
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.web.model.nodes import Nodes, following
from pith2rdf.web.model.notices import ShownNotice, notice_of

_MOST_REMEMBERED = 10_000


class Lookup(NamedTuple):
    """Who searched for notices about a work, and the day up to which they knew."""

    by: str
    date: str | None = None


class Label(NamedTuple):
    iri: str
    title: str | None
    identifier: str | None
    """Such as "arXiv:1802.04799"."""
    representative: str
    is_body_text: bool
    citers: int
    standing: str
    """The name of its concept."""
    notices: Sequence[ShownNotice]
    """The oldest first."""
    lookups: Sequence[Lookup]
    """Those in lists of notices."""

    @property
    def text(self) -> str:
        return self.title or self.identifier or "Untitled reference"

    @property
    def gravity(self) -> str | None:
        """That of the gravest notice that is certain."""
        found = {notice.gravity for notice in self.notices if not notice.is_possible}
        return next((gravity for gravity in ("grave", "concern", "mild") if gravity in found), None)


class Badges(NamedTuple):
    """Those on a page, which its key explains."""

    bases: frozenset[str]
    states: frozenset[str]
    standings: frozenset[str]
    has_possible: bool


def badges_among(
    bases: Iterable[str], states: Iterable[str], standings: Iterable[str], labels: Iterable[Label]
) -> Badges:
    notices = [notice for label in labels for notice in label.notices]
    certain = ["has_notice" for notice in notices if not notice.is_possible]
    has_possible = len(certain) < len(notices)
    return Badges(frozenset(bases), frozenset(states), frozenset([*standings, *certain]), has_possible)


class Labels:
    """The labels of the works among some nodes. A work that another represents has that one's standing."""

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self.of = lru_cache(_MOST_REMEMBERED)(self._label)

    def if_work(self, iri: str) -> Label | None:
        return self.of(iri) if "Work" in self.nodes.node(iri).get("type", ()) else None

    def _title_as_named(self, node: Node) -> str | None:
        """The facts give no label to a work that another represents, or that no citation has as an end."""
        titles = node.get("title") or (
            seen.get("citedTitle") for seen in self.nodes.having("cited", node["id"])
        )
        return min(filter(None, titles), default="").strip() or None

    def _label(self, iri: str) -> Label:
        nodes = self.nodes
        node, public = nodes.node(iri), nodes.iris.public_identifier(iri)
        identifier = public and spell_identifier(*public)
        title = node.get("prefLabel") if "standing" in node else self._title_as_named(node)
        if "sameWorkAs" in node:
            return self.of(node["sameWorkAs"])._replace(iri=iri, title=title, identifier=identifier)
        notices = [notice_of(nodes, notice) for notice in following(nodes, node, "notice")]
        lookups = {
            Lookup(source.get("fileName", "a list of notices"), source.get("newestNotice"))
            for source in following(nodes, node, "checkedBy")
        }
        return Label(
            iri,
            title,
            identifier,
            iri,
            node.get("isBodyText", False),
            node.get("citerCount", 0),
            node.get("standing", "not_checked"),
            tuple(sorted(notices, key=lambda notice: (notice.date or "", notice.text, notice.source))),
            tuple(sorted(lookups, key=str)),
        )
