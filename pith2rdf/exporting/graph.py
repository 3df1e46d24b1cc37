"""The works and their citations, in scratch tables, whether the linker or a store gave the facts."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX
from pith2rdf.facts.citations import BASES, word_for
from pith2rdf.facts.fresh import Facts
from pith2rdf.facts.notices import NOTICE_KINDS
from pith2rdf.linking.workspace import Row, Workspace, open_workspace
from pith2rdf.mapping.iris import Iris, arxiv_page, doi_org
from pith2rdf.mapping.vocabulary import Node


class Vertex(NamedTuple):
    """A work. Its identifiers are those of its whole group."""

    iri: str
    title: str | None
    year: int | None
    citers: int
    arxiv_ids: list[str]
    dois: list[str]
    """The publisher's, else arXiv's."""
    standing: str
    """The name of the concept."""
    notices: str | None
    """In words."""

    @property
    def label(self) -> str:
        return self.title or next(iter(self.arxiv_ids + self.dois), "Untitled")

    @property
    def address(self) -> str | None:
        return (
            arxiv_page(self.arxiv_ids[0]) if self.arxiv_ids else doi_org(self.dois[0]) if self.dois else None
        )


_COLUMNS = ("VARCHAR", "VARCHAR", "INTEGER", "INTEGER", "VARCHAR[]", "VARCHAR[]", "VARCHAR", "VARCHAR")
_DOUBTS = {basis: doubt for doubt, basis in enumerate(BASES)}

# A citing paper need not represent its group. Its citations go to the representative, on the weaker basis.
_ONE_NODE_EACH = """
CREATE TABLE works AS
SELECT coalesce(representative, iri) AS iri, described.* EXCLUDE (iri)
FROM described LEFT JOIN members ON work = iri
QUALIFY row_number() OVER (
    PARTITION BY coalesce(representative, iri) ORDER BY representative IS NOT NULL, described.iri
) = 1;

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
            space.filling("described", **dict(zip(Vertex._fields, _COLUMNS, strict=True))) as describe,
            space.filling("given", citing="VARCHAR", cited="VARCHAR", doubt="INTEGER") as cite,
            space.filling("members", work="VARCHAR", representative="VARCHAR", doubt="INTEGER") as join,
            source as facts,
        ):
            for row in _vertices(facts):
                describe(row)
            for citing, cited, basis in facts.citations():
                cite((citing, cited, _DOUBTS[basis]))
            for work, representative, basis in facts.links():
                join((work, representative, _DOUBTS[basis]))
        space.run(_ONE_NODE_EACH)
        yield CitationGraph(space, iris)


def _vertices(facts: Facts) -> Iterator[Row]:
    notices = {node["id"]: (node.get("noticeDate") or "", _in_words(node)) for node in facts.notices()}
    for node in facts.works():
        year, dois, named = node.get("year"), sorted(node.get("knownDoi") or ()), node.get("notice")
        yield (
            node["id"],
            node.get("prefLabel"),
            # A cited year may be any number, which no reader would take for a date.
            year if year and 0 < year < 10_000 else None,
            node["citerCount"],
            sorted(node.get("knownArxivId") or ()),
            [doi for doi in dois if not doi.startswith(ARXIV_DOI_PREFIX)] or dois,
            node["standing"],
            named and " ".join(words for _, words in sorted({notices[iri] for iri in named})),
        )


def _in_words(notice: Node) -> str:
    kind, basis = NOTICE_KINDS[notice["noticeKind"]], notice["noticeBasis"]
    kind = f"possible {kind}" if notice.get("onlyPossible") else kind
    remarks = [
        *sorted(notice.get("noticeReason") or ()),
        f"source: {notice['noticeSource']}",
        None if basis in ("stated", "by_identifier") else f"matched by {word_for(basis)}",
        "since lifted" if notice.get("lifted") else None,
    ]
    heading = ", ".join(filter(None, [kind.capitalize(), notice.get("noticeDate")]))
    return f"{heading} ({'; '.join(filter(None, remarks))})."
