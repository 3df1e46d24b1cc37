"""A citation record to nodes."""

from pith2rdf.documents.checks import Checks
from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX, parse_arxiv_id, parse_doi
from pith2rdf.documents.parsing import ParsedRecord, plain_arxiv_id
from pith2rdf.documents.records import LinkedPaper, Observation, PaperDetails, Record, SourceCheck
from pith2rdf.mapping.description import Description, include, json_literal, timestamp
from pith2rdf.mapping.vocabulary import Node

_LANES = ("reference_resolution", "standing_notices", "inbound_itemization", "external_citation_measurements")


def describe_record(graph: Description, document: ParsedRecord, checks: Checks) -> None:
    record, resolution = document.record, document.record.reference_resolution
    paper, version = _paper(graph, record.paper, record.paper.latest_version)
    node = graph.add(
        graph.iris.record(document.arxiv_id, record.as_of, document.digest),
        "CitationRecord",
        paper=paper["id"],
        paperVersion=version,
        observedAt=record.paper.snapshot_observed_at,
        asOf=record.as_of,
        digest=document.digest,
        schemaVersion=record.schema,
        summary=record.thesis,
        caution=record.refusal,
        totalReferences=resolution.total_outbound_references,
        displayedReferences=resolution.displayed,
        outboundCap=record.caps.outbound,
        inboundCap=record.caps.inbound,
        statementCap=record.caps.database_statements,
        outboundCapped=resolution.total_outbound_references > min(resolution.displayed, len(record.outbound)),
        inboundCapped=_is_inbound_capped(record),
    )
    links = {
        name: graph.address(node, ("links", name), getattr(record.links, name))
        for name in record.links.__struct_fields__
    }
    graph.fill(
        node,
        pithPage=[links["html"]],
        derivedFrom=[links["json"]],
        seeAlso=[links["integrity"], links["evidence"]],
    )
    category = [record.paper.primary_category]
    graph.fill(paper, primaryCategory=category, category=category, pithPage=[links["paper"]])
    graph.add_verification(node, checks)
    _coverage(graph, node, record)

    observations = _Observations(graph)
    node["standingSource"] = observations.sources(record.standing_sources)
    described: dict[object, list[Node]] = {}
    for direction, listed in (("outbound", record.outbound), ("inbound", record.inbound)):
        described[direction] = [
            observations.describe(listed[position], digest, direction, position)
            for position, digest in enumerate(document.observation_digests[direction])
        ]
        node[direction] = list({seen["id"]: None for seen in described[direction]}) or None
    observations.finish()

    for path, value in document.unknown:
        if path[0] in described:
            graph.keep_unknown(described[path[0]][int(path[1])], path, value, depth=2)
        else:
            graph.keep_unknown(node, path, value)


def _is_inbound_capped(record: Record) -> bool:
    for lane in record.coverage:
        if lane.lane == "inbound_itemization" and lane.denominator is not None:
            return lane.denominator > (
                len(record.inbound) if lane.records_observed is None else lane.records_observed
            )
    return len(record.inbound) >= record.caps.inbound


def _coverage(graph: Description, node: Node, record: Record) -> None:
    for position, lane in enumerate(record.coverage):
        if lane.lane not in _LANES:
            graph.caution(f"the unknown lane {lane.lane!r} is kept", ("coverage", position))
        graph.add_part(
            node,
            "coverage",
            position,
            "Lane",
            kind=lane.lane,
            status=lane.state,
            count=lane.records_observed,
            denominator=lane.denominator,
            source=lane.source,
            observedAt=lane.source_observed_at,
            note=lane.note,
        )
    for word, count in sorted(record.reference_resolution.state_counts.items()):
        state = graph.state("resolution", word, ("reference_resolution", "state_counts", word))
        graph.add_part(node, "stateCount", word, "StateCount", countedState=state, count=count)
    graph.add_items(node, "external_citation_measurements", record.external_citation_measurements)


def _paper(graph: Description, details: PaperDetails, number: int | None) -> tuple[Node, str | None]:
    """The paper, and the IRI of its latest version."""
    paper = graph.paper(plain_arxiv_id(details.arxiv_id))
    include(paper, "title", details.title)
    include(paper, "submitted", timestamp(details.submitted_at))
    dated = paper if number is None else graph.version(paper, number)
    include(dated, "modified" if number is None else "issued", timestamp(details.last_updated))
    return paper, None if number is None else dated["id"]


class _Observations:
    """The hot path. Every observation repeats its record's paper and sources, so they are cached."""

    def __init__(self, graph: Description) -> None:
        self.graph = graph
        self._papers: dict[str, tuple[LinkedPaper, str | None, tuple[Node, str | None, str | None]]] = {}
        self._sources: dict[tuple[SourceCheck, ...], list[str] | None] = {}
        self._edges: dict[str, tuple[Node, dict[str, None]]] = {}

    def describe(self, seen: Observation, digest: str, direction: str, position: int) -> Node:
        graph, citation, standing = self.graph, seen.citation, seen.standing_notice
        work, resolution = citation.cited_work, seen.resolution
        node: Node = {"id": graph.iris.observation(digest), "type": ("Observation", "Citation")}
        if (held := graph.put(node)) is not node:
            return held
        citing, citing_version, citing_time = self._linked(
            node, citation.citing_paper, "citing_paper", seen.links.citing_paper
        )
        cited_version = cited_time = None
        if citation.cited_paper:
            _, cited_version, cited_time = self._linked(
                node, citation.cited_paper, "cited_paper", seen.links.cited_paper
            )
        elif seen.links.cited_paper:
            include(node, "seeAlso", graph.address(node, ("links", "cited_paper"), seen.links.cited_paper))
        cited, disagree = self._cited(seen)
        node.update(
            citing=citing["id"],
            cited=cited,
            referenceIndex=citation.reference_index,
            citedTitle=work.title or None,
            citedYear=work.year,
            citedVenue=work.venue or None,
            citedDoi=work.doi or None,
            citedArxivId=work.arxiv_id or None,
            pithArxivId=work.pith_arxiv_id or None,
            workId=work.work_id or None,
            identifiersDisagree=disagree or None,
            resolutionState=graph.state(
                "resolution", resolution.status, (direction, position, "resolution", "status")
            ),
            resolver=resolution.resolver_source,
            resolvedAt=timestamp(resolution.observed_at),
            standingState=graph.state(
                "standing", standing.state, (direction, position, "standing_notice", "state")
            ),
            standingReason=standing.reason,
            standingNote=standing.observation,
            standingSource=self.sources(standing.source_receipts),
            source=citation.source,
            observedAt=timestamp(citation.source_observed_at),
            metadataSource=work.metadata_source,
            workObservedAt=timestamp(work.snapshot_observed_at),
            citingLatestVersion=citing_version,
            citingObservedAt=citing_time,
            citedLatestVersion=cited_version,
            citedObservedAt=cited_time,
            identifier=seen.observation_id,
            digest=digest,
        )
        for number, event in enumerate(standing.events):
            graph.add_part(node, "standingEvent", number, "StandingEvent", json=json_literal(event))
        self._edges.setdefault(citing["id"], (citing, {}))[1][cited] = None
        return node

    def finish(self) -> None:
        for citing, cited in self._edges.values():
            citing["cites"] = list(cited)

    def _cited(self, seen: Observation) -> tuple[str, bool]:
        """The cited work's IRI, and whether the observation names more than one arXiv paper."""
        graph, linked, work = self.graph, seen.citation.cited_paper, seen.citation.cited_work
        if linked or work.pith_arxiv_id or work.arxiv_id or work.doi:
            doi = work.doi and parse_doi(work.doi)
            inside_doi = doi if doi and doi.startswith(ARXIV_DOI_PREFIX) else None
            spellings = (linked and linked.arxiv_id, work.pith_arxiv_id, work.arxiv_id, inside_doi)
            if ids := [found for text in spellings if text and (found := parse_arxiv_id(text))]:
                return graph.paper(ids[0])["id"], len(set(ids)) > 1
            if doi:
                return graph.work(graph.iris.doi(doi), doi)["id"], False
        iri = graph.iris.work(work.work_id) if work.work_id else graph.iris.unidentified(seen.observation_id)
        graph.work(iri)
        return iri, False

    def _linked(
        self, owner: Node, details: LinkedPaper, end: str, link: str | None
    ) -> tuple[Node, str | None, str | None]:
        """One end of a citation: the paper, its latest version, and when Pith looked."""
        known = self._papers.get(details.arxiv_id)
        if known and known[0] == details and known[1] == link:
            return known[2]
        paper, version = _paper(self.graph, details, details.version)
        described = paper, version, timestamp(details.snapshot_observed_at)
        page = self.graph.address(owner, ("links", end), link)
        include(paper, "pithPage", page)
        # A link that is no address is kept on each observation that has it.
        if page or not link:
            self._papers[details.arxiv_id] = details, link, described
        return described

    def sources(self, checks: tuple[SourceCheck, ...]) -> list[str] | None:
        if not checks:
            return None
        if (iris := self._sources.get(checks)) is None:
            iris = self._sources[checks] = list({self._source(check): None for check in checks})
        return iris

    def _source(self, check: SourceCheck) -> str:
        moment = timestamp(check.observed_at)
        iri = self.graph.iris.by_content("check", check.source, moment)
        self.graph.add(iri, "SourceCheck", source=check.source, observedAt=moment)
        return iri
