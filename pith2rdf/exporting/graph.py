"""The works and their citations, in scratch tables, whether the linker or a store gave the facts."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple, get_type_hints

import msgspec

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX
from pith2rdf.facts.fresh import Facts
from pith2rdf.facts.vocabulary import BASES, NOTICE_KINDS, word_for
from pith2rdf.linking.workspace import Workspace, open_workspace
from pith2rdf.mapping.iris import Iris, arxiv_page, doi_org
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.outside.authors import Author


class Vertex(NamedTuple):
    """A work. Its identifiers are those of its whole group."""

    iri: str
    title: str | None
    label: str
    """The title, or else an identifier."""
    year: int | None
    citers: int
    arxiv_ids: list[str]
    dois: list[str]
    """The preferred one comes first, and arXiv's counts only where there is no other."""
    standing: str
    """The name of the concept."""
    authors: str | None
    """CSL's names, as JSON."""
    venue: str | None
    type: str | None
    """One of CSL's."""
    volume: str | None
    pages: str | None
    own_key: str | None
    """The key that a catalogue gave it."""
    is_body_text: bool
    submitted: str | None
    """The day, for an arXiv paper. Only a store gives it."""
    notices: str | None
    """In words."""
    mark: str | None
    """What a publisher would put before the title, such as "RETRACTED"."""
    retracted: str | None
    """The day of the notice that gave the mark."""

    @property
    def author_list(self) -> list[Author]:
        return msgspec.json.decode(self.authors or "[]", type=list[Author])

    @property
    def address(self) -> str | None:
        return (
            arxiv_page(self.arxiv_ids[0]) if self.arxiv_ids else doi_org(self.dois[0]) if self.dois else None
        )


_SQL_TYPES = {int: "INTEGER", int | None: "INTEGER", bool: "BOOLEAN", list[str]: "VARCHAR[]"}
_COLUMNS = {name: _SQL_TYPES.get(kind, "VARCHAR") for name, kind in get_type_hints(Vertex).items()}
_DOUBTS = {basis: doubt for doubt, basis in enumerate(BASES)}
# By a notice's kind or qualifier. The gravest come first.
_MARKS = {
    "retraction": "RETRACTED",
    "withdrawal": "WITHDRAWN",
    "retracted and replaced": "RETRACTED AND REPLACED",
    "partial retraction": "PARTIALLY RETRACTED",
    "temporary removal": "TEMPORARY REMOVAL",
}
# A citing paper need not represent its group. Its citations go to the representative, on the weaker basis.
_ONE_NODE_EACH = """
CREATE TABLE works AS
WITH stand_ins AS (
    SELECT representative, min(work) AS iri FROM members
    SEMI JOIN described ON work = iri ANTI JOIN described ON representative = iri GROUP BY representative
)
SELECT coalesce(representative, iri) AS iri, described.* EXCLUDE (iri)
FROM described LEFT JOIN stand_ins USING (iri)
WHERE representative IS NOT NULL OR iri NOT IN (SELECT work FROM members);

CREATE TABLE citations AS
SELECT coalesce(representative, citing) AS citing, cited,
       min(greatest(given.doubt, coalesce(members.doubt, 0))) AS doubt
FROM given LEFT JOIN members ON work = citing GROUP BY ALL;

DROP TABLE described; DROP TABLE given;
"""


class CitationGraph(NamedTuple):
    """Tables: `works` of vertices, `citations (citing, cited, doubt)`, `members (work, representative)`."""

    space: Workspace
    iris: Iris


@contextmanager
def open_graph(
    source: AbstractContextManager[Facts], iris: Iris, scratch: Path | None = None
) -> Iterator[CitationGraph]:
    with open_workspace(scratch) as space:
        # The tables are made when the source has closed, so that the two do not take memory at once.
        with (
            space.filling("described", **_COLUMNS) as describe,
            space.filling("given", citing="VARCHAR", cited="VARCHAR", doubt="INTEGER") as cite,
            space.filling("members", work="VARCHAR", representative="VARCHAR", doubt="INTEGER") as join,
            source as facts,
        ):
            notices = {node["id"]: _notice(node) for node in facts.notices()}
            for node in facts.works():
                describe(_vertex(node, sorted({notices[iri] for iri in node.get("notice") or ()})))
            for citing, cited, basis in facts.citations():
                cite((citing, cited, _DOUBTS[basis]))
            for work, representative, basis in facts.links():
                join((work, representative, _DOUBTS[basis]))
        space.run(_ONE_NODE_EACH)
        yield CitationGraph(space, iris)


class _Notice(NamedTuple):
    date: str
    words: str
    mark: str | None


def _vertex(node: Node, notices: list[_Notice]) -> Vertex:
    year, arxiv_ids = node.get("year"), sorted(node.get("knownArxivId") or ())
    dois = node.get("knownDoi") or ()
    dois = sorted([doi for doi in dois if not doi.startswith(ARXIV_DOI_PREFIX)] or dois)
    dois.sort(key=lambda doi: doi != node.get("preferredDoi"))
    marked = [one for one in notices if one.mark]
    gravest = min(marked, key=lambda one: [*_MARKS.values()].index(one.mark or "")) if marked else None
    return Vertex(
        node["id"],
        node.get("prefLabel"),
        node.get("prefLabel") or next(iter(arxiv_ids + dois), "Untitled"),
        # A cited year may be any number, which no reader would take for a date.
        year if year and 0 < year < 10_000 else None,
        node["citerCount"],
        arxiv_ids,
        dois,
        node["standing"],
        node.get("authorList"),
        node.get("venue"),
        node.get("workType"),
        node.get("volume"),
        node.get("pages"),
        node.get("citationKey"),
        bool(node.get("isBodyText")),
        min(node.get("submitted") or [""])[:10] or None,
        " ".join(one.words for one in notices) or None,
        gravest and gravest.mark,
        (gravest and gravest.date) or None,
    )


def _notice(node: Node) -> _Notice:
    kind, basis, date = NOTICE_KINDS[node["noticeKind"]], node["noticeBasis"], node.get("noticeDate")
    name = node.get("noticeQualifier") or kind
    remarks = [
        *sorted(node.get("noticeReason") or ()),
        f"source: {node['noticeSource']}",
        None if basis in ("stated", "by_identifier") else f"matched by {word_for(basis)}",
        "since lifted" if node.get("lifted") else None,
    ]
    heading = (f"possible {name}" if node.get("onlyPossible") else name).capitalize()
    heading += f", {date}" if date else ""
    stands = not (node.get("onlyPossible") or node.get("lifted"))
    mark = _MARKS.get(name, _MARKS[kind]) if stands and kind in _MARKS else None
    return _Notice(date or "", f"{heading} ({'; '.join(filter(None, remarks))}).", mark)
