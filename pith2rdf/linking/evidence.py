"""What the linker needs to know about a document. Papers and works are IRIs; values are as in the RDF."""

from datetime import datetime

from msgspec import Struct, json

from pith2rdf.mapping.iris import word_of
from pith2rdf.mapping.vocabulary import Node

EVIDENCE_PROPERTIES = (
    *("paper", "asOf", "outbound", "outboundCapped", "title", "submitted", "citing", "cited"),
    *("referenceIndex", "resolutionState", "identifiersDisagree", "citedTitle", "citedYear", "citedDoi"),
    *("workId", "citedArxivId", "pithArxivId", "citedVenue", "citingLatestVersion"),
    *("citedLatestVersion", "issued", "standingState", "standingEvent", "json"),
)
"""All that `evidence_of` reads. No more than these, and no types, are fetched from a store."""
DOUBTFUL_STATES = frozenset({"metadata_mismatch", "malformed_identifier"})
"""In these, a reference's identifier may be another work's."""


class Reference(Struct, array_like=True):
    """One observation."""

    citing: str
    cited: str
    index: int
    inbound: bool
    state: str
    """Pith's word for the resolution state."""
    identifiers_disagree: bool = False
    title: str | None = None
    year: int | None = None
    doi: str | None = None
    """As cited, so possibly broken."""
    work_id: str | None = None
    arxiv_id: str | None = None
    """As cited. Where it is well formed, it names `cited`."""
    venue: str | None = None
    citing_version: str | None = None
    """The citing paper's latest version when Pith looked."""
    observation: str | None = None
    standing_state: str = "unavailable"
    """Pith's word for whether it looked for notices."""
    events: tuple[str, ...] = ()
    """The notices that Pith found, each as JSON."""
    latest_year: int | None = None
    """The year of the latest version of the citing paper or of the cited one, whichever is earlier."""


class KnownPaper(Struct, array_like=True):
    """One of an arXiv paper's own titles, and the year of its submission."""

    paper: str
    title: str | None
    year: int | None


class Evidence(Struct, array_like=True):
    """One record or bundle."""

    document: str
    paper: str
    as_of: datetime
    lists_every_reference: bool
    """True for a citation record whose outbound list is not capped."""
    papers: list[KnownPaper]
    references: list[Reference]


pack_evidence, unpack_evidence = json.Encoder().encode, json.Decoder(Evidence).decode


def evidence_of(nodes: list[Node]) -> Evidence:
    """The evidence in one document's flat nodes, the first of which is the record or bundle."""
    document = nodes[0]
    outbound = set(document.get("outbound") or ())
    papers, references = [], []
    by_id = {node["id"]: node for node in nodes}
    years = {node["id"]: int(max(node["issued"])[:4]) for node in nodes if node.get("issued")}
    for node in nodes:
        if "citing" in node:
            references.append(_reference(node, node["id"] not in outbound, by_id, years))
        elif node.get("title") or node.get("submitted"):
            year = min((int(time[:4]) for time in node.get("submitted") or ()), default=None)
            papers += [KnownPaper(node["id"], title, year) for title in node.get("title") or [None]]
    return Evidence(
        document["id"],
        document["paper"],
        datetime.fromisoformat(document["asOf"]),
        document.get("outboundCapped") is False,
        papers,
        references,
    )


def _reference(observation: Node, inbound: bool, nodes: dict[str, Node], years: dict[str, int]) -> Reference:
    """`years` are those of the papers' versions."""
    versions = observation.get("citingLatestVersion"), observation.get("citedLatestVersion")
    events = observation.get("standingEvent") or ()
    return Reference(
        observation["citing"],
        observation["cited"],
        observation["referenceIndex"],
        inbound,
        word_of(observation["resolutionState"]),
        bool(observation.get("identifiersDisagree")),
        observation.get("citedTitle"),
        observation.get("citedYear"),
        observation.get("citedDoi"),
        observation.get("workId"),
        observation.get("citedArxivId") or observation.get("pithArxivId"),
        observation.get("citedVenue"),
        observation.get("citingLatestVersion"),
        observation["id"],
        word_of(observation["standingState"]),
        tuple(sorted({nodes[event]["json"] for event in events})),
        min((years[version] for version in versions if version in years), default=None),
    )
