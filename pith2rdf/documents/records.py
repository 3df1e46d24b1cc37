"""The citation record, field for field."""

from typing import Any

from pith2rdf.documents.fields import ArxivId, Count, Integer, Model, Moment, Word

RECORD_SCHEMA = "pith.paper-citation-record.v1"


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
    def has_untyped_items(self) -> bool:
        """Whether it holds JSON that no type bounds, in depth or in the spelling of its numbers."""
        observations = self.outbound + self.inbound
        return bool(
            self.external_citation_measurements or [1 for seen in observations if seen.standing_notice.events]
        )
