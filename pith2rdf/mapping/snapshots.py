"""A bundle's snapshot of a paper to nodes: its description, claims, review and integrity findings."""

from collections.abc import Sequence

from pith2rdf.documents import bundles as model
from pith2rdf.documents.identifiers import plain_arxiv_id
from pith2rdf.mapping.description import DocumentGraph, include, timestamp
from pith2rdf.mapping.vocabulary import Node


def describe_source(
    graph: DocumentGraph,
    owner: Node,
    source: model.PaperSource,
    details: model.CanonicalMetadata | model.SnapshotPaper,
    cross_categories: Sequence[str],
) -> Node:
    paper = graph.paper(plain_arxiv_id(source.id))
    graph.fill(
        paper,
        submitted=[timestamp(details.submitted_at)],
        primaryCategory=[details.primary_cat],
        category=[details.primary_cat, *cross_categories],
    )
    version = graph.version(paper, source.version)
    include(version, "license", graph.address(owner, ("license",), details.license))
    owner["paperVersion"] = version["id"]
    return paper


def describe_snapshot(graph: DocumentGraph, event: Node, payload: model.SnapshotTaken) -> None:
    snapshot, details = payload.graph_snapshot, payload.graph_snapshot.paper
    node = graph.add_only_part(
        event,
        "snapshot",
        "Snapshot",
        headline=details.headline,
        authorsText=details.authors_text,
        abstractExcerpt=details.abstract_excerpt,
        softwareVersion=snapshot.builder_version,
        reviewId=_text(payload.verdict_id),
    )
    include(
        describe_source(graph, node, snapshot.source, details, details.cross_cats), "title", details.title
    )
    _sections(graph, node, snapshot)
    if snapshot.verdict:
        _review(graph, node, snapshot.verdict)
    if snapshot.integrity:
        _integrity(graph, node, snapshot.integrity)


def _text(identifier: str | int | None) -> str | None:
    return None if identifier is None else str(identifier)


def _sections(graph: DocumentGraph, node: Node, snapshot: model.GraphSnapshot) -> None:
    def add(name: str, section: model.Section, **counts: int | None) -> Node:
        return graph.add_part(
            node, "section", name, "Section", kind=name, digest=section.snapshot_sha256, **counts
        )

    if claims := snapshot.claims:
        add("claims", claims, count=claims.count)
        for position, claim in enumerate(claims.items):
            graph.add_part(
                node,
                "claim",
                position,
                "Claim",
                identifier=claim.claim_id,
                kind=claim.kind,
                source=claim.source,
                status=claim.status,
                attestation=claim.attestation,
                value=claim.text,
            )
    if cited := snapshot.references:
        section = add(
            "references",
            cited,
            count=cited.count,
            resolvedCount=cited.resolved_work,
            anchorCount=cited.internal_anchors,
        )
        graph.add_items(section, "sample", cited.sample)
    if canon := snapshot.formal_canon:
        add("formal_canon", canon, count=canon.evidence_count)
    if authors := snapshot.author_claims:
        add("author_claims", authors, count=authors.count, strongCount=authors.strong_count)


def _review(graph: DocumentGraph, snapshot: Node, review: model.Review) -> None:
    # Pith writes an empty verdict for a paper that it has not reviewed.
    if not any(getattr(review, name) for name in review.__struct_fields__):
        return
    node = graph.add_only_part(
        snapshot,
        "review",
        "Review",
        identifier=_text(review.id),
        created=review.created_at,
        softwareVersion=review.pipeline_version,
        summary=review.one_line_summary,
        headline=review.pith_extraction_headline,
        strongestClaim=review.strongest_claim,
        weakestAssumption=review.weakest_assumption,
    )
    graph.add_items(node, "model_set", [review.model_set] if review.model_set else [])


def _integrity(graph: DocumentGraph, snapshot: Node, integrity: model.Integrity) -> None:
    summary = integrity.summary or model.IntegritySummary()
    node = graph.add_only_part(
        snapshot,
        "integrity",
        "IntegrityReport",
        reportedClean=integrity.clean,
        detectorCount=len(integrity.detectors_run),
        available=integrity.available,
        criticalCount=summary.critical,
        advisoryCount=summary.advisory,
        informationalCount=summary.informational,
        digest=integrity.snapshot_sha256,
    )
    include(node, "seeAlso", graph.address(node, ("endpoint",), integrity.endpoint))
    graph.add_items(node, "by_detector", [summary.by_detector] if summary.by_detector else [])
    for position, finding in enumerate(integrity.findings):
        graph.add_part(
            node,
            "finding",
            position,
            "Finding",
            detector=finding.detector,
            kind=finding.finding_type,
            severity=finding.severity,
            verdictClass=finding.verdict_class,
            note=finding.note,
            detectedDoi=finding.detected_doi,
            detectedArxivId=finding.detected_arxiv_id,
            detectedIndex=finding.ref_index,
            observedAt=finding.audited_at,
        )
    for position, run in enumerate(integrity.detectors_run):
        graph.add_part(
            node,
            "detectorRun",
            position,
            "DetectorRun",
            detector=run.name,
            softwareVersion=run.version,
            status=run.status,
            observedAt=run.ran_at,
            count=run.findings_count,
        )
