"""A work's citers and references: the rows of `who-cites` and `references`, with what a page adds to them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pith2rdf.facts.vocabulary import word_for
from pith2rdf.mapping.iris import word_of
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.web.model.labels import Label, Labels, Lookup
from pith2rdf.web.model.nodes import Nodes, following

_TYPOGRAPHY = re.compile(r"[\W_]+")


class ListedCiter(NamedTuple):
    label: Label
    position: int
    """In the citing paper's reference list."""
    status: str
    basis: str
    link: str
    """The evidence, if the basis is not "stated"."""


class ListedReference(NamedTuple):
    label: Label
    position: int
    status: str
    basis: str
    link: str
    cited_as: str | None
    """The title that the paper gives, if that is not the work's."""
    standing: str | None
    """None for the rare second work that two records give for one reference."""
    unchecked_reason: str | None
    lookups: tuple[Lookup, ...]


def _citation(nodes: Nodes, seen: Node) -> tuple[int, str, str, str]:
    status, basis = word_of(seen["resolutionState"]), word_for(seen["citationBasis"])
    return seen["referenceIndex"], status, basis, nodes.iris.link(seen["cited"])


def citers_in(labels: Labels, observations: list[Node]) -> list[ListedCiter]:
    citers = (ListedCiter(labels.of(seen["citing"]), *_citation(labels.nodes, seen)) for seen in observations)
    return sorted(citers, key=lambda citer: citer.label.iri)


def references_of(labels: Labels, paper: str) -> list[ListedReference]:
    nodes, references = labels.nodes, []
    for seen in nodes.having("citing", paper):
        if "refersTo" in seen:
            label, cited = labels.of(seen["refersTo"]), seen.get("citedTitle")
            references.append(
                ListedReference(
                    label,
                    *_citation(nodes, seen),
                    cited if cited and _differ(cited, label.title or "") else None,
                    seen.get("referenceStanding"),
                    seen.get("uncheckedReason"),
                    (*piths_lookups(nodes, [seen]), *label.lookups),
                )
            )
    return sorted(references, key=lambda reference: (reference.position, reference.label.iri))


def _differ(title: str, other: str) -> bool:
    """Whether by more than case, spaces and punctuation."""
    title, other = title.casefold(), other.casefold()
    return title != other and _TYPOGRAPHY.sub("", title) != _TYPOGRAPHY.sub("", other)


def piths_lookups(nodes: Nodes, observations: list[Node]) -> Iterator[Lookup]:
    """The newest time that Pith looked up an identifier for one of these references, if it did."""
    searched = [
        seen
        for seen in observations
        if seen.get("standingState") == "measured"
        and "uncheckedReason" not in seen
        and nodes.iris.public_identifier(seen["cited"])
    ]
    if searched:
        checks = (check for seen in searched for check in following(nodes, seen, "standingSource"))
        yield Lookup("Pith", max((check.get("observedAt", "") for check in checks), default="")[:10] or None)
