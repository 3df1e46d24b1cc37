"""What is staged, to the data files of a dump, with their counts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from math import inf
from pathlib import Path
from typing import NamedTuple

from pith2rdf.compression import compressing
from pith2rdf.dumps import layout
from pith2rdf.dumps.checksums import sha256_of
from pith2rdf.linking.listed.findings import Findings
from pith2rdf.pipeline.advice import Advice
from pith2rdf.pipeline.entries import Entry, Recipe
from pith2rdf.pipeline.stage import Runner, Stage
from pith2rdf.publishing.counting import Counts, count, counting_in, write_citations
from pith2rdf.publishing.shards import Division, Shard, write_shard
from pith2rdf.publishing.sources import SourceRow, source_rows
from pith2rdf.reporting import progress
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
    findings: Findings = field(default_factory=lambda: Findings([], []))

    @property
    def whole(self) -> Counts:
        """No triple is both stated and inferred, so the counts add up."""
        return self.stated + self.inferred


class DataWriter:
    """Nothing here depends on how the tasks were run: results come in order, and shards are cut by size."""

    def __init__(self, stage: Stage, recipe: Recipe, compression: str, draft: Path, runner: Runner) -> None:
        self._stage, self._recipe, self._compression = stage, recipe, compression
        self._draft, self._run, self._contents = draft, runner, Contents()

    def write(self, shard_bytes: float, advice: Advice) -> Contents:
        contents, documents, links = self._contents, Division(shard_bytes), Division(inf)
        with (self._draft / layout.SOURCES).open("xb") as stream:
            write_rows(SourceRow._fields, source_rows(self._stage, self._divide(documents)), stream, "csv")
        for part in self._stage.links(self._recipe, advice):
            links.add(part)
        contents.findings = self._stage.findings
        counts = self._stage.tally.counts
        contents.records, contents.bundles = counts["record"], counts["bundle"]
        contents.unverified, contents.shards = counts["unverified"], len(documents.shards)

        # The links are the longest task, so they start first.
        names = [layout.LINKS, *map(layout.SHARD.format, range(1, contents.shards + 1))]
        censuses = []
        with progress("Writing shards", len(names)) as advance:
            write = partial(write_shard, self._recipe, self._compression)
            shards = self._run(
                write, [(*links.shards, True), *((shard, False) for shard in documents.shards)]
            )
            for name, shard in zip(names, shards, strict=True):
                self._place(shard, name)
                censuses.append(shard.census)
                advance(1)
        citations = layout.CITATIONS + self._compression
        with counting_in(self._stage.scratch.folder) as space:
            contents.inferred, contents.stated = count(space, censuses[:1]), count(space, censuses[1:])
            with (
                (self._draft / citations).open("xb") as file,
                compressing(file, self._compression) as stream,
            ):
                contents.citation_triples = write_citations(space, censuses[1:], stream)
        self._list(citations, "citations", WRITERS["ntriples"].media_type)
        self._list(layout.SOURCES, "sources", "text/csv")
        contents.files.sort()
        return contents

    def _divide(self, division: Division) -> Iterator[Entry]:
        for entry in self._stage.entries(self._recipe, "Validating", self._run):
            assert entry.rdf
            division.add(entry.rdf)
            times = [*self._contents.period, entry.snapshot.as_of]
            self._contents.period = [min(times), max(times)]
            yield entry

    def _place(self, shard: Shard, stem: str) -> None:
        for format, path in shard.files.items():
            name = f"{layout.FOLDERS[format]}/{stem}{WRITERS[format].suffix}{self._compression}"
            (self._draft / name).parent.mkdir(exist_ok=True)
            path.rename(self._draft / name)
            self._list(name, "links" if stem == layout.LINKS else "documents", WRITERS[format].media_type)

    def _list(self, name: str, role: str, media_type: str) -> None:
        path = self._draft / name
        self._contents.files.append(DataFile(name, role, media_type, path.stat().st_size, sha256_of(path)))
