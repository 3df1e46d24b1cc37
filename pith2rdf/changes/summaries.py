"""What `diff` compares of a document: its content, without clocks and digests."""

from datetime import datetime
from operator import itemgetter
from typing import NamedTuple

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX, parse_doi
from pith2rdf.mapping.iris import Iris, word_of
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.pipeline.choosing import Winners


class Standing(NamedTuple):
    state: str
    events: tuple[str, ...]
    """As canonical JSON."""


class Listing(NamedTuple):
    identifiers: tuple[str, ...]
    """Its arXiv id, then its DOI, where it has them."""
    title: str | None
    year: int | None
    state: str
    work_id: str | None
    standing: Standing
    work: str
    """Its IRI."""


class Citer(NamedTuple):
    title: str | None
    standing: Standing
    """Of the cited paper, as the observation of this citation has it."""


class Extent(NamedTuple):
    total: int
    is_capped: bool


class RecordSummary(NamedTuple):
    as_of: datetime
    references: list[Listing]
    citers: dict[str, Citer]
    outbound: Extent
    inbound: Extent


class DocumentSummary(NamedTuple):
    paper: str
    title: str | None
    content: RecordSummary | str
    """For a bundle, its Pith Number."""


class Version(NamedTuple):
    paper: str
    number: int
    title: str | None


def summarise(iris: Iris, winners: Winners) -> list[tuple[DocumentSummary, list[Version]]]:
    """Each document, and the versions of papers that it names."""
    return [
        _summary(graph.nodes[0], {node["id"]: node for node in graph.nodes}, iris) for graph, _ in winners
    ]


def _summary(own: Node, nodes: dict[str, Node], iris: Iris) -> tuple[DocumentSummary, list[Version]]:
    versions = [
        Version(paper["arxivId"], node["versionNumber"], _title(paper))
        for node in nodes.values()
        if "versionOf" in node and (paper := nodes[node["versionOf"]])
    ]
    paper, content = nodes[own["paper"]], own.get("pithNumber") or _record(own, nodes, iris)
    return DocumentSummary(paper["arxivId"], _title(paper), content), versions


def _title(paper: Node) -> str | None:
    return next(iter(paper.get("title") or ()), None)


def _record(own: Node, nodes: dict[str, Node], iris: Iris) -> RecordSummary:
    def parts(owner: Node, name: str) -> list[Node]:
        return [nodes[iri] for iri in owner.get(name) or ()]

    def standing_of(seen: Node) -> Standing:
        events = tuple(event["json"] for event in parts(seen, "standingEvent"))
        return Standing(word_of(seen["standingState"]), events)

    references = [
        Listing(
            _identifiers(seen, iris),
            seen.get("citedTitle"),
            seen.get("citedYear"),
            word_of(seen["resolutionState"]),
            seen.get("workId"),
            standing_of(seen),
            seen["cited"],
        )
        for seen in sorted(parts(own, "outbound"), key=itemgetter("referenceIndex"))
    ]
    citers: dict[str, Citer] = {}
    for seen in (inbound := parts(own, "inbound")):
        citing, standing = nodes[seen["citing"]], standing_of(seen)
        # A paper may cite this one twice; the better check counts, whatever the order.
        first = citers.setdefault(citing["arxivId"], Citer(_title(citing), standing))
        best = max(first.standing, standing, key=lambda one: (len(one.events), one.state == "measured", one))
        citers[citing["arxivId"]] = first._replace(standing=best)
    lanes = (lane for lane in parts(own, "coverage") if lane.get("kind") == "inbound_itemization")
    return RecordSummary(
        datetime.fromisoformat(own["asOf"]),
        references,
        citers,
        Extent(own["totalReferences"], own["outboundCapped"]),
        Extent(max([len(inbound), *(lane.get("denominator") or 0 for lane in lanes)]), own["inboundCapped"]),
    )


def _identifiers(observation: Node, iris: Iris) -> tuple[str, ...]:
    named = iris.public_identifier(observation["cited"])
    doi = parse_doi(observation.get("citedDoi") or "")
    found = (named and named[1], doi and not doi.startswith(ARXIV_DOI_PREFIX) and doi)
    return tuple({identifier: None for identifier in found if identifier})
