"""A bundle to nodes: its identity, keys, events and state."""

from typing import Any

from pith2rdf.documents import bundles as model
from pith2rdf.documents.bundle_checks import ParsedBundle
from pith2rdf.documents.checks import Checks
from pith2rdf.mapping.description import DocumentGraph, include, timestamp
from pith2rdf.mapping.snapshots import describe_snapshot, describe_source
from pith2rdf.mapping.vocabulary import Node

_UNTYPED_IN_STATE = (
    "author_attestations",
    "timestamp_anchors",
    "storage_attestations",
    "citation_signatures",
    "replication_records",
    "corrections",
    "mirror_hints",
)


def describe_bundle(graph: DocumentGraph, document: ParsedBundle, checks: Checks) -> None:
    bundle, links = document.bundle, document.bundle.links or model.BundleLinks()
    paper = graph.paper(document.arxiv_id)
    node = graph.add(
        graph.iris.bundle(document.digest),
        "Bundle",
        paper=paper["id"],
        paperVersion=graph.version(paper, bundle.source.version)["id"],
        pithNumber=bundle.pith_number,
        shortPithNumber=bundle.short_pith_number,
        asOf=bundle.built_at,
        digest=document.digest,
        kind=bundle.bundle_type,
        schemaVersion=bundle.bundle_version,
        softwareVersion=bundle.merge_version,
    )
    graph.fill(
        node,
        canonicalRecord=_canonical_record(graph, bundle.canonical_record, document.canonical_digests[None]),
        pithPage=[graph.address(node, ("links", "resolver"), links.resolver)],
        derivedFrom=[graph.address(node, ("links", "bundle"), links.bundle)],
        seeAlso=[
            graph.address(node, ("links", name), getattr(links, name))
            for name in ("state", "well_known_bundle")
        ],
    )
    graph.add_verification(node, checks)
    _signature(graph, node, bundle.bundle_signature)
    _listings(graph, node, bundle)
    events = [_event(graph, document, position, checks) for position in range(len(bundle.events))]
    include(node, "event", *(event["id"] for event in events))
    _state(graph, node, document, events)

    for path, value in document.unknown:
        # An event's name does not cover its signature; the bundle's does.
        if path[0] == "events" and path[2] != "signature":
            graph.keep_unknown(events[int(path[1])], path, value, depth=2)
        else:
            graph.keep_unknown(node, path, value)


def _listings(graph: DocumentGraph, node: Node, bundle: model.Bundle) -> None:
    for position, alias in enumerate(bundle.source_aliases):
        graph.add_part(
            node,
            "alias",
            position,
            "Alias",
            kind=alias.alias_kind,
            value=alias.alias_value,
            created=alias.created_at,
        )
    for position, mirror in enumerate(bundle.mirror_hints):
        addresses = [
            graph.address(node, ("mirror_hints", position, name), getattr(mirror, name))
            for name in ("base_url", "bundle_url", "state_url", "well_known_bundle_url")
        ]
        graph.add_part(
            node,
            "mirror",
            position,
            "Mirror",
            kind=mirror.mirror_type,
            label=mirror.name,
            status=mirror.status,
            seeAlso=addresses,
        )
    for position, key in enumerate(bundle.public_keys):
        graph.add_part(
            node,
            "key",
            position,
            "Key",
            keyId=key.key_id,
            algorithm=key.algorithm,
            kind=key.format,
            publicKey=key.public_key_b64,
            fingerprint=key.fingerprint_sha256_hex,
            rotatesAt=key.rotates_at,
            note=key.notes,
            seeAlso=[graph.address(node, ("public_keys", position, "url"), key.url)],
        )
    graph.add_items(node, "timestamp_proofs", bundle.timestamp_proofs)


def _canonical_record(graph: DocumentGraph, record: model.CanonicalRecord, digest: str) -> str:
    metadata = record.metadata
    iri = graph.iris.canonical_record(digest)
    node = graph.add(
        iri,
        "CanonicalRecord",
        digest=digest,
        schemaVersion=record.schema_version,
        titleDigest=metadata.title_canon_sha256,
        abstractDigest=metadata.abstract_canon_sha256,
    )
    describe_source(graph, node, record.source, metadata, metadata.cross_cats_sorted)
    return iri


def _signature(graph: DocumentGraph, subject: Node, signature: model.Signature | None) -> None:
    """Pith signs anew with each bundle, so a signature is a node named by its values."""
    if signature:
        values = {
            "signatureValue": signature.signature_b64,
            "algorithm": signature.algorithm,
            "keyId": signature.key_id,
            "fingerprint": signature.public_key_fingerprint,
            "signedMessage": signature.signed_message,
            "signedAt": timestamp(signature.signed_at),
            "status": signature.signature_status,
        }
        node = graph.add(graph.iris.by_content("signature", values), "Signature", **values)
        include(subject, "signature", node["id"])


def _event(graph: DocumentGraph, document: ParsedBundle, position: int, checks: Checks) -> Node:
    event, digest = document.bundle.events[position], document.event_digests[position]
    signer, payload = event.signer or model.Signer(), event.payload
    node = graph.add(
        graph.iris.event(digest),
        "Event",
        kind=event.event_type,
        pithNumber=event.subject_pith_number,
        target=event.target,
        created=event.created_at,
        digest=digest,
        schemaVersion=event.schema_version,
        signerId=signer.signer_id,
        signerType=signer.signer_type,
        keyId=signer.key_id,
        fingerprint=signer.public_key_fingerprint,
    )
    graph.add_verification(node, checks, f"$.events[{position}]")
    _signature(graph, node, event.signature)
    graph.add_items(node, "supersedes", event.supersedes)
    graph.add_items(node, "prev_event", [] if event.prev_event is None else [event.prev_event])
    if isinstance(payload, model.RecordCreated):
        canonical = _canonical_record(graph, payload.canonical_record, document.canonical_digests[position])
        graph.fill(node, canonicalRecord=canonical, status=payload.attestation_state)
        _receipt(graph, node, payload.receipt)
    elif isinstance(payload, model.SnapshotTaken):
        describe_snapshot(graph, node, payload)
    else:
        graph.caution(
            f"the unknown event type {event.event_type!r} is kept, with its payload as JSON",
            ("events", position),
        )
        graph.add_items(node, "payload", [payload])
    return node


def _receipt(graph: DocumentGraph, event: Node, receipt: model.Receipt) -> None:
    node = graph.add_only_part(
        event,
        "receipt",
        "Receipt",
        kind=receipt.kind,
        schemaVersion=receipt.receipt_version,
        softwareVersion=receipt.builder_version,
        firstComputedAt=receipt.first_computed_at,
        lastReissuedAt=receipt.last_reissued_at,
    )
    _signature(graph, node, receipt)


def _state(graph: DocumentGraph, bundle: Node, document: ParsedBundle, events: list[Node]) -> None:
    state = document.bundle.state
    node = graph.add_only_part(
        bundle,
        "bundleState",
        "BundleState",
        digest=state.state_sha256,
        kind=state.state_type,
        schemaVersion=state.state_version,
        softwareVersion=state.merge_version,
        eventCount=state.event_count,
        validEventCount=state.valid_event_count,
        invalidEventCount=state.invalid_event_count,
        equivocationCount=state.equivocation_count,
    )
    by_id = {
        stated.event_id: event["id"] for stated, event in zip(document.bundle.events, events, strict=True)
    }
    include(node, "appliedEvent", *map(by_id.get, state.applied_event_ids))
    graph.add_items(
        node, "applied_event_ids", [name for name in state.applied_event_ids if name not in by_id]
    )
    graph.add_items(node, "equivocations", state.equivocations)
    graph.add_items(node, "invalid_events", state.invalid_events)
    for name in _UNTYPED_IN_STATE:
        graph.add_items(node, name, getattr(state.current, name))

    # The merge rules are not public, so what should be a copy is carried whole where it is not.
    current, raw = state.current, document.raw
    for name in ("canonical_record", "source_aliases"):
        if (copy := getattr(current, name)) not in (None, raw.get(name)):
            graph.add_items(node, name, [copy])
    for name, copies in (
        ("record_created", [current.record_created]),
        ("graph_snapshots", current.graph_snapshots),
    ):
        graph.add_items(
            node, name, [copy for copy in copies if copy is not None and not _is_copy(copy, raw["events"])]
        )


def _is_copy(copy: Any, events: list[dict[str, Any]]) -> bool:
    return isinstance(copy, dict) and any(
        all(event.get(key) == copy[key] for key in copy) for event in events
    )
