"""A record's observations to nodes, with the papers and works that they name. This is the hot path."""

from collections.abc import Callable

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX, parse_arxiv_id, plain_arxiv_id
from pith2rdf.documents.records import LinkedPaper, Observation, PaperDetails, SourceCheck
from pith2rdf.mapping.description import DocumentGraph, include, json_literal, timestamp
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node

End = tuple[Node, str | None, str | None]
"""One end of a citation: the paper, the IRI of its latest version, and when Pith looked."""


def describe_paper(
    graph: DocumentGraph, details: PaperDetails, number: int | None
) -> tuple[Node, str | None]:
    """The paper, and the IRI of its latest version."""
    paper = graph.paper(plain_arxiv_id(details.arxiv_id))
    include(paper, "title", details.title)
    include(paper, "submitted", timestamp(details.submitted_at))
    if number is None:
        include(paper, "modified", timestamp(details.last_updated))
        return paper, None
    version = graph.version(paper, number)
    include(version, "issued", timestamp(details.last_updated))
    return paper, version["id"]


def cited_work(
    seen: Observation, linked_id: str | None, iris: Iris, read_doi: Callable[[str], str | None]
) -> tuple[str, list[str], str | None]:
    """Its IRI, and the arXiv ids and the DOI that the observation gives. `linked_id` is `cited_paper`'s."""
    work, ids = seen.citation.cited_work, [linked_id] if linked_id else []
    doi = work.doi and read_doi(work.doi)
    for text in (work.pith_arxiv_id, work.arxiv_id, doi and doi.startswith(ARXIV_DOI_PREFIX) and doi):
        if text and text not in ids and (found := parse_arxiv_id(text)) and found not in ids:
            ids.append(found)
    if ids or doi:
        return iris.paper(ids[0]) if ids else iris.doi(doi or ""), ids, doi
    return iris.work(work.work_id) if work.work_id else iris.unidentified(seen.observation_id), ids, None


class Observations:
    """Every observation repeats its record's paper, its states and its sources, so they are remembered."""

    def __init__(self, graph: DocumentGraph) -> None:
        self.graph = graph
        self._ends: dict[str, tuple[LinkedPaper, str | None, End]] = {}
        self._states: dict[tuple[str, str], tuple[str, str]] = {}
        self._last_sources: tuple[tuple[SourceCheck, ...], list[str]] = (), []
        self._edges: dict[str, tuple[Node, dict[str, None]]] = {}

    def describe(self, seen: Observation, digest: str, direction: str, position: int) -> Node:
        graph, citation, standing, links = self.graph, seen.citation, seen.standing_notice, seen.links
        work, resolution = citation.cited_work, seen.resolution
        iri = graph.iris.observation(digest)
        # What the ends keep for lack of a property goes here, and joins the observation below.
        extra: Node = {"id": iri}
        citing, citing_version, citing_time = self._end(
            extra, citation.citing_paper, "citing_paper", links.citing_paper
        )
        linked = cited_version = cited_time = None
        if citation.cited_paper:
            linked, cited_version, cited_time = self._end(
                extra, citation.cited_paper, "cited_paper", links.cited_paper
            )
        elif links.cited_paper:
            include(extra, "seeAlso", graph.address(extra, ("links", "cited_paper"), links.cited_paper))
        cited, disagree = self._cited(seen, linked)
        words = resolution.status, standing.state
        resolution_state, standing_state = self._states.get(words) or self._state(words, direction, position)
        node: Node = {
            "id": iri,
            "type": ("Observation", "Citation"),
            "citing": citing["id"],
            "cited": cited,
            "referenceIndex": citation.reference_index,
            "citedTitle": work.title or None,
            "citedYear": work.year,
            "citedVenue": work.venue or None,
            "citedDoi": work.doi or None,
            "citedArxivId": work.arxiv_id or None,
            "pithArxivId": work.pith_arxiv_id or None,
            "workId": work.work_id or None,
            "identifiersDisagree": disagree or None,
            "resolutionState": resolution_state,
            "resolver": resolution.resolver_source,
            "resolvedAt": timestamp(resolution.observed_at),
            "standingState": standing_state,
            "standingReason": standing.reason,
            "standingNote": standing.observation,
            "standingSource": self.sources(standing.source_receipts),
            "source": citation.source,
            "observedAt": timestamp(citation.source_observed_at),
            "metadataSource": work.metadata_source,
            "workObservedAt": timestamp(work.snapshot_observed_at),
            "citingLatestVersion": citing_version,
            "citingObservedAt": citing_time,
            "citedLatestVersion": cited_version,
            "citedObservedAt": cited_time,
            "identifier": seen.observation_id,
            "digest": digest,
        }
        node = graph.put(node)
        node.update(extra)
        if standing.events:
            for number, event in enumerate(standing.events):
                graph.add_part(node, "standingEvent", number, "StandingEvent", json=json_literal(event))
        if (edges := self._edges.get(citing["id"])) is None:
            edges = self._edges[citing["id"]] = citing, {}
        edges[1][cited] = None
        return node

    def finish(self) -> None:
        for citing, cited in self._edges.values():
            citing["cites"] = list(cited)

    def _state(self, words: tuple[str, str], direction: str, position: int) -> tuple[str, str]:
        self._states[words] = (
            self.graph.state("resolution", words[0], (direction, position, "resolution", "status")),
            self.graph.state("standing", words[1], (direction, position, "standing_notice", "state")),
        )
        return self._states[words]

    def _cited(self, seen: Observation, linked: Node | None) -> tuple[str, bool]:
        """The cited work's IRI, and whether the observation names more than one arXiv paper."""
        graph = self.graph
        iri, arxiv_ids, doi = cited_work(
            seen, linked["arxivId"] if linked else None, graph.iris, graph.read_doi
        )
        if not arxiv_ids:
            graph.work(iri, doi)
        elif not linked:
            graph.paper(arxiv_ids[0])
        return iri, len(arxiv_ids) > 1

    def _end(self, owner: Node, details: LinkedPaper, name: str, link: str | None) -> End:
        known = self._ends.get(details.arxiv_id)
        if known and known[0] == details and known[1] == link:
            return known[2]
        paper, version = describe_paper(self.graph, details, details.version)
        end = paper, version, timestamp(details.snapshot_observed_at)
        page = self.graph.address(owner, ("links", name), link)
        include(paper, "pithPage", page)
        # A link that is no address is kept on each observation that has it.
        if page or not link:
            self._ends[details.arxiv_id] = details, link, end
        return end

    def sources(self, checks: tuple[SourceCheck, ...]) -> list[str] | None:
        if not checks:
            return None
        if checks != self._last_sources[0]:
            self._last_sources = checks, list({self._source(check): None for check in checks})
        return self._last_sources[1]

    def _source(self, check: SourceCheck) -> str:
        moment = timestamp(check.observed_at)
        iri = self.graph.iris.by_content("check", check.source, moment)
        self.graph.add(iri, "SourceCheck", source=check.source, observedAt=moment)
        return iri
