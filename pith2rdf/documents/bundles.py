"""The signed bundle, field for field. `Any` marks what has never been seen filled."""

from typing import Any, Literal

from pith2rdf.documents.fields import ArxivId, Count, Integer, Model, Moment, PithNumber, Word


class PaperSource(Model):
    kind: Literal["arxiv"]
    id: ArxivId
    version: Count


class CanonicalMetadata(Model):
    submitted_at: Moment | None = None
    license: str | None = None
    primary_cat: str | None = None
    cross_cats_sorted: tuple[str, ...] = ()
    title_canon_sha256: str | None = None
    abstract_canon_sha256: str | None = None


class CanonicalRecord(Model):
    source: PaperSource
    metadata: CanonicalMetadata
    schema_version: str | None = None


class Signature(Model):
    signature_b64: str | None = None
    signature_status: str | None = None
    algorithm: str | None = None
    key_id: str | None = None
    public_key_fingerprint: str | None = None
    signed_message: str | None = None
    signed_at: Moment | None = None


class BundleSignature(Signature):
    bundle_sha256: str | None = None


class Receipt(Signature):
    canonical_sha256: str | None = None
    kind: str | None = None
    builder_version: str | None = None
    receipt_version: str | None = None
    first_computed_at: Moment | None = None
    last_reissued_at: Moment | None = None


class RecordCreated(Model):
    canonical_record: CanonicalRecord
    canonical_sha256: str
    receipt: Receipt
    source_kind: str
    source_id: str
    source_version: Count
    attestation_state: str | None = None


class SnapshotPaper(Model):
    title: str | None = None
    headline: str | None = None
    authors_text: str | None = None
    abstract_excerpt: str | None = None
    license: str | None = None
    primary_cat: str | None = None
    cross_cats: tuple[str, ...] = ()
    submitted_at: Moment | None = None


class Claim(Model):
    claim_id: str | None = None
    kind: str | None = None
    source: str | None = None
    status: str | None = None
    attestation: str | None = None
    text: str | None = None


class Section(Model):
    snapshot_sha256: str | None = None


class Claims(Section):
    count: Count | None = None
    items: tuple[Claim, ...] = ()


class References(Section):
    count: Count | None = None
    resolved_work: Count | None = None
    internal_anchors: Count | None = None
    sample: tuple[Any, ...] = ()


class FormalCanon(Section):
    evidence_count: Count | None = None


class AuthorClaims(Section):
    count: Count | None = None
    strong_count: Count | None = None


class Review(Model):
    id: str | Integer | None = None
    model_set: Any = None
    created_at: Moment | None = None
    pipeline_version: str | None = None
    strongest_claim: str | None = None
    weakest_assumption: str | None = None
    one_line_summary: str | None = None
    pith_extraction_headline: str | None = None


class Finding(Model):
    detector: str | None = None
    finding_type: str | None = None
    severity: str | None = None
    verdict_class: str | None = None
    note: str | None = None
    detected_doi: str | None = None
    detected_arxiv_id: str | None = None
    ref_index: Integer | None = None
    audited_at: Moment | None = None


class DetectorRun(Model):
    name: str | None = None
    version: str | None = None
    status: str | None = None
    ran_at: Moment | None = None
    findings_count: Count | None = None


class IntegritySummary(Model):
    critical: Count | None = None
    advisory: Count | None = None
    informational: Count | None = None
    by_detector: Any = None


class Integrity(Section):
    clean: bool | None = None
    available: bool | None = None
    endpoint: str | None = None
    summary: IntegritySummary | None = None
    findings: tuple[Finding, ...] = ()
    detectors_run: tuple[DetectorRun, ...] = ()


class GraphSnapshot(Model):
    source: PaperSource
    paper: SnapshotPaper
    claims: Claims | None = None
    references: References | None = None
    formal_canon: FormalCanon | None = None
    author_claims: AuthorClaims | None = None
    verdict: Review | None = None
    integrity: Integrity | None = None
    builder_version: str | None = None


class SnapshotTaken(Model):
    graph_snapshot: GraphSnapshot
    verdict_id: str | Integer | None = None


Payload = RecordCreated | SnapshotTaken
PAYLOADS: dict[str, type[Payload]] = {"record_created": RecordCreated, "graph_snapshot": SnapshotTaken}


class Signer(Model):
    signer_id: str | None = None
    signer_type: str | None = None
    key_id: str | None = None
    public_key_fingerprint: str | None = None


class Event(Model):
    event_id: str
    event_type: Word
    content_sha256: str
    subject_pith_number: PithNumber
    payload: Any = None
    """A `Payload` for the event types that have one; otherwise the JSON as it came."""
    signature: Signature | None = None
    signer: Signer | None = None
    target: str | None = None
    created_at: Moment | None = None
    schema_version: str | None = None
    supersedes: tuple[Any, ...] = ()
    prev_event: Any = None


class Alias(Model):
    alias_kind: str
    alias_value: str
    created_at: Moment | None = None


class Mirror(Model):
    mirror_type: str | None = None
    name: str | None = None
    status: str | None = None
    base_url: str | None = None
    bundle_url: str | None = None
    state_url: str | None = None
    well_known_bundle_url: str | None = None


class Key(Model):
    key_id: str
    public_key_b64: str
    public_key_hex: str | None = None
    fingerprint_sha256_hex: str | None = None
    fingerprint_sha256_b32_first128bits: str | None = None
    algorithm: str | None = None
    format: str | None = None
    rotates_at: Moment | None = None
    url: str | None = None
    notes: str | None = None


class BundleLinks(Model):
    resolver: str | None = None
    bundle: str | None = None
    state: str | None = None
    well_known_bundle: str | None = None


class CurrentState(Model):
    canonical_record: Any = None
    source_aliases: Any = None
    record_created: Any = None
    graph_snapshots: tuple[Any, ...] = ()
    author_attestations: tuple[Any, ...] = ()
    timestamp_anchors: tuple[Any, ...] = ()
    storage_attestations: tuple[Any, ...] = ()
    citation_signatures: tuple[Any, ...] = ()
    replication_records: tuple[Any, ...] = ()
    corrections: tuple[Any, ...] = ()
    mirror_hints: tuple[Any, ...] = ()


class State(Model):
    state_sha256: str
    pith_number: str
    current: CurrentState
    applied_event_ids: list[str]
    state_type: str | None = None
    state_version: str | None = None
    merge_version: str | None = None
    event_count: Count | None = None
    valid_event_count: Count | None = None
    invalid_event_count: Count | None = None
    equivocation_count: Count | None = None
    equivocations: tuple[Any, ...] = ()
    invalid_events: tuple[Any, ...] = ()


class Bundle(Model):
    bundle_type: str
    bundle_version: str
    pith_number: PithNumber
    built_at: Moment
    canonical_record: CanonicalRecord
    canonical_sha256: str
    source: PaperSource
    events: list[Event]
    state: State
    bundle_signature: BundleSignature | None = None
    short_pith_number: str | None = None
    merge_version: str | None = None
    links: BundleLinks | None = None
    source_aliases: tuple[Alias, ...] = ()
    mirror_hints: tuple[Mirror, ...] = ()
    public_keys: tuple[Key, ...] = ()
    timestamp_proofs: tuple[Any, ...] = ()
