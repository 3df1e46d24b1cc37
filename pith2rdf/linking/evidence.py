"""What the linker needs to know about a document. Papers and works are IRIs; values are as in the RDF."""

import re
from collections.abc import Collection
from datetime import datetime
from functools import lru_cache

from msgspec import Struct, json

from pith2rdf.compression import QUICKEST, zstd
from pith2rdf.documents.identifiers import year_in_arxiv_id
from pith2rdf.linking.reading import identifier_in, identify, naming, title_line, venue_letters
from pith2rdf.linking.rows import DocumentRow, Mention, TitleRow, encode_lines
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
_NO_DIGIT = re.compile(r"\D")
_iris, _word_of = lru_cache(Iris), lru_cache(word_of)
_decode_title = json.Decoder(TitleRow).decode
# JSON never has this byte raw.
_TABLE_END = b"\x1f"


class Reference(Struct, gc=False):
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


class KnownPaper(Struct, gc=False):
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
            papers += known_papers(
                node["id"], node.get("title", ()), min(node.get("submitted", ()), default=None)
            )
    return Evidence(
        document["id"],
        document["paper"],
        datetime.fromisoformat(document["asOf"]),
        None if (is_capped := document.get("outboundCapped")) is None else not is_capped,
        papers,
        references,
    )


def known_papers(paper: str, titles: Collection[str], submitted: str | None) -> list[KnownPaper]:
    year = int(submitted[:4]) if submitted else None
    named = [KnownPaper(paper, title, year) for title in titles]
    return [KnownPaper(paper, None, year)] if submitted and not named else named


def earlier_year(one: int | None, other: int | None) -> int | None:
    return min(one, other) if one and other else one or other


def _reference(observation: Node, inbound: bool, nodes: dict[str, Node], years: dict[str, int]) -> Reference:
    """`years` are those of the papers' versions."""
    given, citing = observation.get, nodes.get(observation["citing"])
    events = given("standingEvent")
    return Reference(
        observation["citing"],
        observation["cited"],
        observation["referenceIndex"],
        inbound,
        _word_of(observation["resolutionState"]),
        bool(given("identifiersDisagree")),
        given("citedTitle"),
        given("citedYear"),
        given("citedDoi"),
        given("workId"),
        given("citedArxivId") or given("pithArxivId"),
        given("citedVenue"),
        given("citingLatestVersion"),
        observation["id"],
        _word_of(observation["standingState"]),
        tuple(sorted({nodes[event]["json"] for event in events})) if events else (),
        earlier_year(years.get(given("citingLatestVersion", "")), years.get(given("citedLatestVersion", ""))),
        min(citing["submitted"]) if citing and citing.get("submitted") else None,
    )


def pack_evidence(evidence: Evidence, earlier: bytes = b"") -> bytes:
    """The rows of one document, with its titles read, compressed. Only the same release can use it.

    The titles in `earlier` packed evidence are not read again.
    """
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
    document = DocumentRow(evidence.document, evidence.paper, as_of, evidence.lists_every_reference)
    texts = dict.fromkeys(mention.text for mention in mentions if mention.text)
    lines = tables_in(earlier)[-1].splitlines(keepends=True) if earlier else ()
    read = {_decode_title(line).text: line for line in lines}
    titles = b"".join([read.get(text) or title_line(text) for text in texts])
    tables = encode_lines([document]), encode_lines(mentions), titles
    return zstd.compress(_TABLE_END.join(tables), QUICKEST)


def tables_in(packed: bytes) -> list[bytes]:
    """The JSON Lines of the document, its mentions and its titles."""
    return zstd.decompress(packed).split(_TABLE_END)


def _mention_of(one: Reference, as_of: float, iris: Iris) -> Mention:
    text, year = one.title[:LONGEST_TITLE] if one.title else None, one.year
    mention = Mention(
        "reference",
        one.cited,
        not one.identifiers_disagree and one.state not in DOUBTFUL_STATES,
        text=text,
        citing=one.citing,
        seniority=_seniority(one.citing, one.citing_submitted),
        position=one.index,
        is_inbound=one.inbound,
        as_of=as_of,
        version=one.citing_version and one.citing_version.rpartition("v")[2],
        observation=one.observation,
        state=one.state,
    )
    # Python passes many more keywords than these far more slowly, through a dictionary.
    mention.work_id, mention.problems = one.work_id or None, _problems_of(one)
    mention.venue, mention.venue_letters = one.venue or None, venue_letters(one.venue, text)
    if one.standing_state != "measured":
        mention.unchecked = one.standing_state
    if one.events:
        mention.events = "\n".join(event.replace("\n", " ") for event in one.events)
    mention.identifier = identifier_in(one.cited, iris)
    if mention.identifier or one.doi or one.arxiv_id:
        found = identify(mention.identifier, one.doi, one.arxiv_id, mention.is_trusted)
        mention.is_trusted, mention.is_clean, mention.arxiv, mention.doi, mention.meant, mention.is_debris = (
            found
        )
    if not mention.identifier:
        mention.unchecked = mention.unchecked or "no_identifier"
    if year and year in _YEARS:
        mention.cited_year = year
        # Extractors take 2005 from the id 2005.14165.
        mention.year = None if mention.arxiv and mention.arxiv.startswith(f"arXiv:{year}.") else year
    elif text and not (one.venue or mention.identifier or mention.meant):
        mention.is_body_text = is_body_text(text) or None
    return mention


@lru_cache(4096)
def _seniority(paper: str, submitted: str | None) -> int:
    """The second of submission and then the arXiv id, as one number. The id gives the month if need be."""
    arxiv_id = paper.rpartition("arxiv/")[2]
    digits = _NO_DIGIT.sub("", arxiv_id)
    moment = _NO_DIGIT.sub("", submitted[:19]) if submitted else f"{year_in_arxiv_id(arxiv_id)}{digits[2:4]}"
    return int(f"{moment:0<14}{digits:0<9}")


def _problems_of(reference: Reference) -> str | None:
    """Those that it shows by itself."""
    year, latest, problems = reference.year, reference.latest_year, []
    if year is not None and not _YEARS.start <= year <= (latest or _YEARS.stop) + 1:
        problems.append("wrong year")
    if not reference.title:
        problems.append("no title")
    if reference.identifiers_disagree:
        problems.append("identifiers disagree")
    return "\n".join(problems) or None
