"""A citation record to nodes."""

from pith2rdf.documents.checks import Checks
from pith2rdf.documents.records import ParsedRecord, Record
from pith2rdf.mapping.description import DocumentGraph
from pith2rdf.mapping.observations import Observations, describe_paper
from pith2rdf.mapping.vocabulary import Node

_LANES = ("reference_resolution", "standing_notices", "inbound_itemization", "external_citation_measurements")


def describe_record(graph: DocumentGraph, document: ParsedRecord, checks: Checks) -> None:
    record, resolution = document.record, document.record.reference_resolution
    paper, version = describe_paper(graph, record.paper, record.paper.latest_version)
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
        outboundCapped=record.is_outbound_capped,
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

    observations = Observations(graph)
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


def _coverage(graph: DocumentGraph, node: Node, record: Record) -> None:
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
