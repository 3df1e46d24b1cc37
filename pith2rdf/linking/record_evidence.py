"""A record's evidence without its graph, for commands that only link. It is what `evidence_of` would give."""

from pith2rdf.documents.identifiers import parse_doi, plain_arxiv_id
from pith2rdf.documents.records import LinkedPaper, PaperDetails, ParsedRecord
from pith2rdf.linking.evidence import Evidence, Reference, earlier_year, known_papers
from pith2rdf.mapping.description import RESOLUTION_STATES, STANDING_STATES, json_literal, timestamp
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.observations import cited_work

_End = tuple[str, str, str | None]
"""A paper's arXiv id, its IRI, and the IRI of its latest version."""
_NO_END = None, None, None


class _Papers:
    """All that the record says of each, in whatever observation."""

    def __init__(self, iris: Iris) -> None:
        self.titles: dict[str, dict[str, None]] = {}
        self.submitted: dict[str, str] = {}
        self.years: dict[str | None, int] = {}
        """Of their versions."""
        self._iris = iris
        self._last: dict[str, tuple[LinkedPaper, _End]] = {}

    def add(self, details: PaperDetails, number: int | None) -> _End:
        arxiv_id = plain_arxiv_id(details.arxiv_id)
        paper = self._iris.paper(arxiv_id)
        version = None if number is None else self._iris.version(arxiv_id, number)
        titles = self.titles.setdefault(paper, {})
        if details.title:
            titles[details.title] = None
        if submitted := timestamp(details.submitted_at):
            self.submitted[paper] = min(submitted, self.submitted.get(paper, submitted))
        if version and (issued := timestamp(details.last_updated)):
            self.years[version] = max(int(issued[:4]), self.years.get(version, 0))
        return arxiv_id, paper, version

    def end(self, details: LinkedPaper) -> _End:
        last = self._last.get(details.arxiv_id)
        if not (last and last[0] == details):
            last = self._last[details.arxiv_id] = details, self.add(details, details.version)
        return last[1]


def evidence_in_record(document: ParsedRecord, iris: Iris) -> Evidence | None:
    """None if it has a key or a state that is not known, which only mapping it warns of."""
    if document.unknown:
        return None
    record, papers = document.record, _Papers(iris)
    _, own, _ = papers.add(record.paper, record.paper.latest_version)
    found: dict[str, tuple[Reference, str | None]] = {}
    for direction, listed in (("outbound", record.outbound), ("inbound", record.inbound)):
        for seen, digest in zip(listed, document.observation_digests[direction], strict=True):
            citation, state, standing = seen.citation, seen.resolution.status, seen.standing_notice
            if state not in RESOLUTION_STATES or standing.state not in STANDING_STATES:
                return None
            _, citing, citing_version = papers.end(citation.citing_paper)
            linked_id, _, cited_version = (
                papers.end(citation.cited_paper) if citation.cited_paper else _NO_END
            )
            cited, arxiv_ids, _ = cited_work(seen, linked_id, iris, parse_doi)
            work = citation.cited_work
            reference = Reference(
                citing,
                cited,
                citation.reference_index,
                direction == "inbound",
                state,
                len(arxiv_ids) > 1,
                work.title or None,
                work.year,
                work.doi or None,
                work.work_id or None,
                work.arxiv_id or work.pith_arxiv_id or None,
                work.venue or None,
                citing_version,
                iris.observation(digest),
                standing.state,
                tuple(sorted(set(map(json_literal, standing.events)))) if standing.events else (),
            )
            found.setdefault(digest, (reference, cited_version))
    for reference, cited_version in found.values():
        reference.latest_year = earlier_year(
            papers.years.get(reference.citing_version), papers.years.get(cited_version)
        )
        reference.citing_submitted = papers.submitted.get(reference.citing)
    return Evidence(
        iris.record(document.arxiv_id, record.as_of, document.digest),
        own,
        record.as_of,
        not record.is_outbound_capped,
        [
            one
            for iri, some in papers.titles.items()
            for one in known_papers(iri, some, papers.submitted.get(iri))
        ],
        [reference for reference, _ in found.values()],
    )
