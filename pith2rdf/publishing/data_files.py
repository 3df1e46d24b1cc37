"""A corpus to the data files of a dump, with their counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from math import inf
from pathlib import Path
from typing import NamedTuple

from pith2rdf.compression import compressing
from pith2rdf.documents.corpus import Corpus, Runner
from pith2rdf.dumps import layout
from pith2rdf.dumps.checksums import sha256_of
from pith2rdf.linking import Decision
from pith2rdf.linking.graph import EvidenceLog, links_graph
from pith2rdf.publishing.counting import Counts, count, counting_in, write_citations
from pith2rdf.publishing.parcels import Plan, Source, pack_documents, pack_links
from pith2rdf.publishing.shards import Division, Shard, write_shard
from pith2rdf.reporting import progress
from pith2rdf.validation.report import ValidationReport
from pith2rdf.writers import WRITERS
from pith2rdf.writers.tables import write_rows


class DataFile(NamedTuple):
    name: str
    role: str
    """One of "documents", "links", "citations" and "sources"."""
    media_type: str
    size: int
    sha256: str


@dataclass
class Contents:
    files: list[DataFile] = field(default_factory=list)
    period: list[datetime] = field(default_factory=list)
    """The `as_of` of the oldest and the newest document."""
    records: int = 0
    bundles: int = 0
    unverified: int = 0
    shards: int = 0
    stated: Counts = field(default_factory=Counts)
    inferred: Counts = field(default_factory=Counts)
    citation_triples: int = 0

    @property
    def whole(self) -> Counts:
        """No triple is both stated and inferred, so the counts add up."""
        return self.stated + self.inferred


class DataWriter:
    """Nothing here depends on how the tasks were run: results come in order, and shards are cut by size."""

    def __init__(self, corpus: Corpus, plan: Plan, draft: Path, runner: Runner | None) -> None:
        self._corpus, self._plan, self._draft = corpus, plan, draft
        self._run: Runner = runner or partial(corpus.workers.map, large=corpus.is_large(costly=True))
        self._contents = Contents()

    def write(self, shard_bytes: float, decisions: Sequence[Decision]) -> Contents:
        contents, documents, links = self._contents, Division(shard_bytes), Division(inf)
        with EvidenceLog() as evidence:
            with (self._draft / layout.SOURCES).open("xb") as stream:
                write_rows(Source._fields, self._pack_documents(documents, evidence), stream, "csv")
            self._pack_links(links, evidence, decisions)
        counts = self._corpus.tally.counts
        contents.records, contents.bundles = counts["records"], counts["bundles"]
        contents.unverified, contents.shards = counts["unverified"], len(documents.shards)

        # The links are the longest task, so they start first.
        names = [layout.LINKS, *map(layout.SHARD.format, range(1, contents.shards + 1))]
        censuses = []
        with progress("Writing shards", len(names)) as advance:
            shards = self._run(partial(write_shard, self._plan), links.shards + documents.shards)
            for name, shard in zip(names, shards, strict=True):
                self._place(shard, name)
                censuses.append(shard.census)
                advance(1)
        citations = layout.CITATIONS + self._plan.compression
        with counting_in(self._plan.scratch) as space:
            contents.inferred, contents.stated = count(space, censuses[:1]), count(space, censuses[1:])
            with (
                (self._draft / citations).open("xb") as file,
                compressing(file, self._plan.compression) as stream,
            ):
                contents.citation_triples = write_citations(space, censuses[1:], stream)
        self._list(citations, "citations", WRITERS["ntriples"].media_type)
        self._list(layout.SOURCES, "sources", "text/csv")
        contents.files.sort()
        return contents

    def _pack_documents(self, division: Division, evidence: EvidenceLog) -> Iterator[Source]:
        report, job = ValidationReport(self._plan.engine), partial(pack_documents, self._plan)
        for done in self._corpus.map(job, "Validating", documents=16, runner=self._run):
            report.documents += len(done.sources)
            report.faults += done.parcel.faults
            report.require()
            division.add(done.parcel)
            evidence.extend(done.evidence)
            if times := self._contents.period + done.times():
                self._contents.period = [min(times), max(times)]
            yield from done.sources

    def _pack_links(self, division: Division, evidence: EvidenceLog, decisions: Sequence[Decision]) -> None:
        batches = links_graph(evidence, self._plan.iris, decisions)
        with progress("Linking", None) as advance:
            for parcel in self._run(partial(pack_links, self._plan), batches):
                ValidationReport(self._plan.engine, self._corpus.size, faults=parcel.faults).require()
                division.add(parcel)
                advance(1)

    def _place(self, shard: Shard, stem: str) -> None:
        for format, path in shard.files.items():
            name = f"{layout.FOLDERS[format]}/{stem}{WRITERS[format].suffix}{self._plan.compression}"
            (self._draft / name).parent.mkdir(exist_ok=True)
            path.rename(self._draft / name)
            self._list(name, "links" if stem == layout.LINKS else "documents", WRITERS[format].media_type)

    def _list(self, name: str, role: str, media_type: str) -> None:
        path = self._draft / name
        self._contents.files.append(DataFile(name, role, media_type, path.stat().st_size, sha256_of(path)))
