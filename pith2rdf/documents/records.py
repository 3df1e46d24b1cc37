"""The citation record, field for field, and its checks."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any, Self

import msgspec

from pith2rdf.documents import digests
from pith2rdf.documents.checks import Caution, Checks
from pith2rdf.documents.decoding import JsonPath, Unreadable, check_depth, may_hold_forbidden
from pith2rdf.documents.fields import ArxivId, Count, Integer, Model, Moment, Word
from pith2rdf.documents.identifiers import plain_arxiv_id
from pith2rdf.documents.parsing import Document, build, replace_forbidden


class PaperDetails(Model):
    arxiv_id: ArxivId
    title: str | None = None
    submitted_at: Moment | None = None
    last_updated: Moment | None = None
    snapshot_observed_at: Moment | None = None


class LinkedPaper(PaperDetails):
    version: Count | None = None


class RecordPaper(PaperDetails):
    latest_version: Count | None = None
    primary_category: str | None = None


class CitedWork(Model):
    arxiv_id: str | None = None
    pith_arxiv_id: str | None = None
    doi: str | None = None
    work_id: str | None = None
    title: str | None = None
    venue: str | None = None
    year: Integer | None = None
    metadata_source: str | None = None
    snapshot_observed_at: Moment | None = None


class Citation(Model):
    citing_paper: LinkedPaper
    cited_work: CitedWork
    reference_index: Count
    cited_paper: LinkedPaper | None = None
    source: str | None = None
    source_observed_at: Moment | None = None


class Resolution(Model):
    status: Word
    resolver_source: str | None = None
    observed_at: Moment | None = None


class SourceCheck(Model):
    source: Word
    observed_at: Moment | None = None


class StandingNotice(Model):
    state: Word
    events: list[Any]
    source_receipts: tuple[SourceCheck, ...] = ()
    reason: str | None = None
    observation: str | None = None


class ObservationLinks(Model):
    citing_paper: str | None = None
    cited_paper: str | None = None


class Observation(Model):
    observation_id: Word
    observation_digest: str
    citation: Citation
    resolution: Resolution
    standing_notice: StandingNotice
    links: ObservationLinks


class Lane(Model):
    lane: Word
    state: str | None = None
    records_observed: Count | None = None
    denominator: Count | None = None
    source: str | None = None
    source_observed_at: Moment | None = None
    note: str | None = None


class Caps(Model):
    outbound: Count
    inbound: Count
    database_statements: Count | None = None


class ReferenceResolution(Model):
    displayed: Count
    total_outbound_references: Count
    state_counts: dict[Word, Count]


class RecordLinks(Model):
    paper: str | None = None
    html: str | None = None
    json: str | None = None
    integrity: str | None = None
    evidence: str | None = None


class Record(Model):
    schema: str
    as_of: Moment
    context_digest: str
    paper: RecordPaper
    outbound: list[Observation]
    inbound: list[Observation]
    reference_resolution: ReferenceResolution
    coverage: list[Lane]
    caps: Caps
    standing_sources: tuple[SourceCheck, ...]
    external_citation_measurements: list[Any]
    links: RecordLinks
    thesis: str | None = None
    refusal: str | None = None

    @property
    def is_outbound_capped(self) -> bool:
        counts = self.reference_resolution
        return counts.total_outbound_references > min(counts.displayed, len(self.outbound))

    @property
    def has_untyped_items(self) -> bool:
        """Whether it holds JSON that no type bounds in depth."""
        observations = self.outbound + self.inbound
        return bool(
            self.external_citation_measurements or [1 for seen in observations if seen.standing_notice.events]
        )


class ParsedRecord(Document):
    kind = "record"
    noun = "citation record"
    mark = "schema", "pith.paper-citation-record.v1"

    record: Record
    observation_digests: dict[str, list[str]]
    """By direction, in the order of the lists."""

    @staticmethod
    def name_in(field: Callable[[str], Any]) -> str:
        return plain_arxiv_id(msgspec.convert(field("paper")["arxiv_id"], ArxivId))

    @classmethod
    def parse(cls, raw: dict[str, Any]) -> Self:
        unknown: list[tuple[JsonPath, Any]] = []
        cautions: list[Caution] = []
        try:
            record = msgspec.convert(raw, Record)
        except msgspec.ValidationError:
            check_depth(raw)
            record = build(replace_forbidden(raw, cautions), Record, unknown)
        # Only unknown keys and untyped items can nest deeply, so the usual record is spared the walk.
        if record.has_untyped_items:
            check_depth(raw)
        content, observation_digests = digests.record_content(raw)
        if not cautions and may_hold_forbidden(content):
            record = build(replace_forbidden(raw, cautions), Record, unknown := [])
        if not 1 < record.as_of.year < 9999:
            raise Unreadable(
                "is at the edge of the calendar, so cannot be when the record was made", "$.as_of"
            )
        arxiv_id = plain_arxiv_id(record.paper.arxiv_id)
        return cls(
            name=arxiv_id,
            arxiv_id=arxiv_id,
            as_of=record.as_of,
            digest=sha256(content).hexdigest(),
            uncovered=record.context_digest.encode(),
            unknown=unknown,
            cautions=cautions,
            record=record,
            observation_digests=observation_digests,
        )

    def check(self, trusted: Sequence[bytes]) -> Checks:
        record, checks, own_id = self.record, Checks(), self.arxiv_id
        for direction, observations in (("outbound", record.outbound), ("inbound", record.inbound)):
            for position, digest in enumerate(self.observation_digests[direction]):
                seen = observations[position]
                if seen.observation_digest != f"sha256:{digest}":
                    path = f"$.{direction}[{position}].observation_digest"
                    checks.expect_digest(path, seen.observation_digest, f"sha256:{digest}", "the observation")
                end = seen.citation.citing_paper if direction == "outbound" else seen.citation.cited_paper
                if end and end.arxiv_id != own_id and plain_arxiv_id(end.arxiv_id) != own_id:
                    path = f"$.{direction}[{position}].citation"
                    checks.cautions.append(Caution("an observation is not about its record's paper", path))

        what = "the record"
        listed, displayed = len(record.outbound), record.reference_resolution.displayed
        if listed != displayed:
            what = f"the record, whose $.outbound lists {listed} of the {displayed} observations it counts,"
        checks.expect_digest("$.context_digest", record.context_digest, f"sha256:{self.digest}", what)
        checks.doubt_future("$.as_of", record.as_of)

        total = listed + len(record.inbound)
        checks.proved.append(f"the context digest and {total} observation digests match the content")
        checks.not_proved.append(
            "origin: citation records are not signed, so digests show damage, not forgery"
        )
        checks.not_proved.append("as_of: no digest covers it")
        return checks
