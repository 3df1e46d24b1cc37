"""What `diff` compares of a document: its content, without clocks and digests."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX, parse_doi
from pith2rdf.documents.reading import Checked
from pith2rdf.documents.records import ParsedRecord
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node


class Standing(NamedTuple):
    state: str
    events: tuple[str, ...]
    """As canonical JSON."""


class Reference(NamedTuple):
    identifiers: tuple[str, ...]
    """Its arXiv id, then its DOI, where it has them."""
    title: str | None
    year: int | None
    state: str
    work_id: str | None
    standing: Standing


class Citer(NamedTuple):
    title: str | None
    standing: Standing
    """Of the cited paper, as the observation of this citation has it."""


class Extent(NamedTuple):
    total: int
    is_capped: bool


class RecordSummary(NamedTuple):
    as_of: datetime
    references: list[Reference]
    citers: dict[str, Citer]
    outbound: Extent
    inbound: Extent


class Summary(NamedTuple):
    paper: str
    title: str | None
    content: RecordSummary | str
    """For a bundle, its Pith Number."""
    versions: list[tuple[str, int, str | None]]
    """The arXiv id, number and title of each paper version that the document names."""


def summarise(documents: Iterator[Checked]) -> list[Summary]:
    return [_summary(checked) for checked in documents]


def _summary(checked: Checked) -> Summary:
    """Read from the mapping's nodes, so that a work is identified as it is in the RDF."""
    iris, document = Iris(), checked.document
    nodes = {node["id"]: node for node in describe(checked, iris)}
    versions = [
        (paper["arxivId"], node["versionNumber"], _title(paper))
        for node in nodes.values()
        if "PaperVersion" in node["type"] and (paper := nodes[node["versionOf"]])
    ]
    own = next(iter(nodes.values()))
    content = _record(document, nodes) if isinstance(document, ParsedRecord) else own["pithNumber"]
    return Summary(document.arxiv_id, _title(nodes[iris.paper(document.arxiv_id)]), content, versions)


def _title(paper: Node) -> str | None:
    return next(iter(paper.get("title") or ()), None)


def _record(document: ParsedRecord, nodes: dict[str, Node]) -> RecordSummary:
    iris, record, own = Iris(), document.record, next(iter(nodes.values()))

    def listed(direction: str) -> Iterator[tuple[Node, str, Standing]]:
        observations = zip(document.observation_digests[direction], getattr(record, direction), strict=True)
        for digest, seen in dict(observations).items():
            node = nodes[iris.observation(digest)]
            events = tuple(nodes[event]["json"] for event in node.get("standingEvent", ()))
            yield node, seen.resolution.status, Standing(seen.standing_notice.state, events)

    references = [
        Reference(
            _identifiers(node, iris), node["citedTitle"], node["citedYear"], state, node["workId"], standing
        )
        for node, state, standing in sorted(listed("outbound"), key=lambda found: found[0]["referenceIndex"])
    ]
    citers: dict[str, Citer] = {}
    for node, _, standing in listed("inbound"):
        citing = nodes[node["citing"]]
        # A paper may cite this one twice; the better check counts, whatever the order.
        first = citers.setdefault(citing["arxivId"], Citer(_title(citing), standing))
        best = max(first.standing, standing, key=lambda one: (len(one.events), one.state == "measured", one))
        citers[citing["arxivId"]] = first._replace(standing=best)
    totals = (lane.denominator or 0 for lane in record.coverage if lane.lane == "inbound_itemization")
    return RecordSummary(
        record.as_of,
        references,
        citers,
        Extent(own["totalReferences"], own["outboundCapped"]),
        Extent(max([len(record.inbound), *totals]), own["inboundCapped"]),
    )


def _identifiers(observation: Node, iris: Iris) -> tuple[str, ...]:
    named = iris.public_identifier(observation["cited"])
    doi = parse_doi(observation["citedDoi"] or "")
    found = (named and named[1], doi and not doi.startswith(ARXIV_DOI_PREFIX) and doi)
    return tuple({identifier: None for identifier in found if identifier})
