"""What the linker needs to know about a document. Papers and works are IRIs; values are as in the RDF."""

from datetime import datetime
from functools import lru_cache

from msgspec import Struct

from pith2rdf.documents.identifiers import year_in_arxiv_id
from pith2rdf.linking.reading import (
    Mention,
    encode_lines,
    identifier_in,
    identify,
    naming,
    title_line,
    venue_letters,
)
from pith2rdf.mapping.iris import Iris, word_of
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.titles.prose import is_body_text
from pith2rdf.titles.words import LONGEST_TITLE

EVIDENCE_PROPERTIES = (
    *("paper", "asOf", "outbound", "outboundCapped", "title", "submitted", "citing", "cited"),
    *("referenceIndex", "resolutionState", "identifiersDisagree", "citedTitle", "citedYear", "citedDoi"),
    *("workId", "citedArxivId", "pithArxivId", "citedVenue", "citingLatestVersion"),
    *("citedLatestVersion", "issued", "standingState", "standingEvent", "json"),
)
"""All that `evidence_of` reads. No more than these, and no types, are fetched from a store."""
DOUBTFUL_STATES = frozenset({"metadata_mismatch", "malformed_identifier"})
"""In these, a reference's identifier may be another work's."""
_YEARS = range(1000, 3000)
# JSON has neither of these raw, so they can stand for the ends of a line and of a table.
_LINE_END, _TABLE_END = b"\t", b"\x1f"


class Reference(Struct):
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
    citing_submitted: str | None = None


class KnownPaper(Struct):
    """One of an arXiv paper's own titles, and the year of its submission."""

    paper: str
    title: str | None
    year: int | None


class Evidence(Struct):
    """One record or bundle."""

    document: str
    paper: str
    as_of: datetime
    lists_every_reference: bool | None
    """Whether a citation record's outbound list is not capped. A bundle has none."""
    papers: list[KnownPaper]
    references: list[Reference]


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
        None if (is_capped := document.get("outboundCapped")) is None else not is_capped,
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
        min(nodes.get(observation["citing"], {}).get("submitted") or [""])[:19] or None,
    )


def pack_evidence(evidence: Evidence) -> bytes:
    """The rows of one document, with its titles read, as one line. Only the same release can use it."""
    iris, as_of = _iris(evidence.paper.rpartition("arxiv/")[0]), evidence.as_of.timestamp()
    mentions = [_mention_of(reference, as_of, iris) for reference in evidence.references]
    mentions += [naming("meant", mention.meant, iris) for mention in mentions if mention.meant]
    papers = {evidence.paper, *(reference.citing for reference in evidence.references)}
    undescribed = sorted(papers - {known.paper for known in evidence.papers})
    for known in (*evidence.papers, *(KnownPaper(paper, None, None) for paper in undescribed)):
        arxiv, text = identifier_in(known.paper, iris), known.title and known.title[:LONGEST_TITLE]
        mentions.append(
            Mention("paper", known.paper, True, arxiv, bool(arxiv), text, known.year, arxiv, as_of=as_of)
        )
    document = {
        "iri": evidence.document,
        "paper": evidence.paper,
        "as_of": as_of,
        "lists_every_reference": evidence.lists_every_reference,
    }
    texts = dict.fromkeys(mention.text for mention in mentions if mention.text)
    tables = encode_lines([document]), encode_lines(mentions), b"".join(map(title_line, texts))
    return _TABLE_END.join(tables).replace(b"\n", _LINE_END)


def tables_in(packed: bytes) -> list[bytes]:
    """The JSON Lines of the document, its mentions and its titles."""
    return packed.replace(_LINE_END, b"\n").split(_TABLE_END)


_iris = lru_cache(Iris)


def _mention_of(one: Reference, as_of: float, iris: Iris) -> Mention:
    identifier, text = identifier_in(one.cited, iris), (one.title and one.title[:LONGEST_TITLE]) or None
    mention = Mention(
        "reference",
        one.cited,
        not one.identifiers_disagree and one.state not in DOUBTFUL_STATES,
        identifier,
        text=text,
        work_id=one.work_id or None,
        venue=one.venue or None,
        venue_letters=venue_letters(one.venue, text),
        citing=one.citing,
        submitted=one.citing_submitted or _month_of(one.citing.removeprefix(iris.paper(""))),
        position=one.index,
        is_inbound=one.inbound,
        as_of=as_of,
        version=one.citing_version,
        observation=one.observation,
        state=one.state,
        events="\n".join(event.replace("\n", " ") for event in one.events) or None,
        problems="\n".join(_problems_of(one)) or None,
    )
    if identifier or one.doi or one.arxiv_id:
        identify(mention, one.doi, one.arxiv_id)
    if one.standing_state != "measured":
        mention.unchecked = one.standing_state
    elif not identifier:
        mention.unchecked = "no_identifier"
    if one.year and one.year in _YEARS:
        mention.cited_year = one.year
        # Extractors take 2005 from the id 2005.14165.
        mention.year = None if (mention.arxiv or "").startswith(f"arXiv:{one.year}.") else one.year
    elif text and not (one.venue or identifier or mention.meant):
        mention.is_body_text = is_body_text(text) or None
    return mention


def _month_of(arxiv_id: str) -> str:
    return f"{year_in_arxiv_id(arxiv_id)}-{arxiv_id.rpartition('/')[2][2:4]}"


def _problems_of(reference: Reference) -> list[str]:
    """Those that it shows by itself."""
    year, latest = reference.year, reference.latest_year
    found = {
        "wrong year": year is not None and (year < _YEARS.start or year > (latest or _YEARS.stop) + 1),
        "no title": not reference.title,
        "identifiers disagree": reference.identifiers_disagree,
    }
    return [problem for problem, is_found in found.items() if is_found]
