"""The one place that mints IRIs."""

import re
from datetime import UTC, datetime
from typing import Literal
from urllib.parse import quote, unquote

import pyoxigraph

from pith2rdf.documents.digests import digest_of
from pith2rdf.documents.kinds import is_slot
from pith2rdf.errors import UsageError
from pith2rdf.mapping.vocabulary import PREFIXES

DEFAULT_BASE = "https://w3id.org/pith2rdf/id/"
PITH_SITE = "https://pith.science"

_PLAIN_SEGMENT = re.compile(r"[\w-][\w.-]*(?<!\.)", re.ASCII).fullmatch
_PLAIN_PATH = re.compile(r"(?:/[\w-][\w.-]*)+", re.ASCII).fullmatch
_DOT_SEGMENT = re.compile(r"(?<![^/])\.\.?(?![^/])")
# dblp leaves these as they are in its doi.org IRIs, and a join needs the same spelling.
_SAFE_AT_DOI_ORG = "/():;,=+!*'$&@"


def _escape(text: str, safe: str = "") -> str:
    if _PLAIN_SEGMENT(text) or ("/" in safe and _PLAIN_PATH(f"/{text}")):
        return text
    # Parsers and browsers would collapse "." and ".." (RFC 3986, 5.2.4).
    return _DOT_SEGMENT.sub(lambda dots: "%2E" * len(dots[0]), quote(text, safe=safe))


def is_iri(text: str) -> bool:
    try:
        pyoxigraph.NamedNode(text)
    except ValueError:
        return False
    return True


def doi_org(doi: str) -> str:
    # DOIs fold ASCII letters only; str.upper would turn ß into SS.
    return "https://doi.org/" + _escape(doi.encode().upper().decode(), _SAFE_AT_DOI_ORG)


def arxiv_page(arxiv_id: str) -> str:
    return f"https://arxiv.org/abs/{arxiv_id}"


def web_address(link: str) -> str | None:
    """A link from a document as an http or https IRI, if it is one."""
    if _PLAIN_PATH(link):
        return PITH_SITE + link
    if link.startswith("/") and not link.startswith("//"):
        link = PITH_SITE + link
    usable = link.startswith(("http://", "https://")) and link.isascii() and not _DOT_SEGMENT.search(link)
    return link if usable and is_iri(link) else None


def part(owner: str, kind: str, key: str | int) -> str:
    return f"{owner}/{kind}/{_escape(str(key))}"


def word_of(state: str) -> str:
    """Pith's word for a state, from its IRI or its name in the context."""
    return unquote(state.replace("#", "/").rpartition("/")[2])


def _named_by(*values: object) -> str:
    return digest_of(values)[:32]


class Iris:
    """IRIs under one base. arXiv ids, digests and Pith Numbers are checked on reading, so need no escapes."""

    def __init__(self, base: str = DEFAULT_BASE) -> None:
        if not base.endswith(("/", "#", ":")):
            base += "/"
        # JSON-LD would read a scheme that is one of our prefixes as that prefix.
        if not is_iri(base + "arxiv/x") or _DOT_SEGMENT.search(base) or base.partition(":")[0] in PREFIXES:
            raise UsageError(
                f"the base must be an absolute IRI such as https://example.org/id/, not {base!r}"
            )
        if re.match(r"https?://([^/]*\.)?pith\.science[:/#]", base.lower()):
            raise UsageError("the base is under pith.science, whose names are Pith's to give: use your own")
        self.base = base
        self.link_set = f"{base}links"
        self.links_graph = f"{base}graph/links"
        self.brought = f"{base}brought"
        self.brought_graph = f"{base}graph/brought"
        self.pending_graph = f"{base}graph/brought-next"
        """On a server, the next brought graph while the present one is being replaced."""
        self.unfinished_graph = f"{base}graph/unfinished"
        """On a server, the documents that a load has set out to change."""
        self.own_graphs = {self.links_graph, self.brought_graph, self.pending_graph, self.unfinished_graph}
        self.descriptions = f"{base}graph/description/"
        """What the name of a graph starts with, if it describes a dump that the store has loaded."""
        self.series = f"{base}dataset"
        self.lean_graph = f"{base}graph/lean"

    def paper(self, arxiv_id: str) -> str:
        return f"{self.base}arxiv/{arxiv_id}"

    def version(self, arxiv_id: str, number: int) -> str:
        return f"{self.base}arxiv/{arxiv_id}v{number}"

    def doi(self, doi: str) -> str:
        return f"{self.base}doi/{_escape(doi, '/')}"

    def work(self, work_id: str) -> str:
        return f"{self.base}work/{_escape(work_id)}"

    def unidentified(self, observation_id: str) -> str:
        return f"{self.base}unidentified/{_escape(observation_id)}"

    def public_identifier(self, work: str) -> tuple[Literal["arxiv", "doi"], str] | None:
        """The arXiv id or DOI that names a work."""
        kind, _, name = work.removeprefix(self.base).partition("/")
        if kind == "arxiv":
            return "arxiv", name
        return ("doi", unquote(name)) if kind == "doi" else None

    def observation(self, digest: str) -> str:
        return f"{self.base}observation/{digest}"

    def record(self, arxiv_id: str, as_of: datetime, digest: str) -> str:
        # A fraction of a second stays in the name: no digest covers as_of, so nothing else tells two apart.
        moment = re.sub("[-:]", "", as_of.astimezone(UTC).replace(tzinfo=None).isoformat())
        return f"{self.base}record/{arxiv_id}/{moment}Z-{digest}"

    def bundle(self, digest: str) -> str:
        return f"{self.base}bundle/{digest}"

    def event(self, digest: str) -> str:
        return f"{self.base}event/{digest}"

    def canonical_record(self, digest: str) -> str:
        return f"{self.base}canonical/{digest}"

    def state(self, scheme: str, word: str) -> str:
        """A state that Pith reports and the ontology does not list."""
        return part(f"{self.base}state", scheme, word)

    def by_content(self, kind: str, *values: object) -> str:
        return f"{self.base}{kind}/{_named_by(*values)}"

    def unknown_field(self, owner: str, path: str, value: str) -> str:
        return part(owner, "field", _named_by(path, value))

    def link(self, work: str) -> str:
        return f"{self.base}link/{work.removeprefix(self.base)}"

    def citation(self, paper: str, work: str) -> str:
        return self.by_content("citation", paper.removeprefix(self.base), work.removeprefix(self.base))

    def graph(self, slot: str) -> str:
        """The named graph for a document's slot: `record/{arXiv id}` or `bundle/{Pith Number suffix}`."""
        return f"{self.base}graph/{slot}"

    def slot(self, graph: str) -> str:
        return graph.removeprefix(self.graph(""))

    def kind(self, graph: str) -> str:
        return self.slot(graph).partition("/")[0]

    def is_document_graph(self, graph: str) -> bool:
        return graph.startswith(self.graph("")) and is_slot(self.slot(graph))
