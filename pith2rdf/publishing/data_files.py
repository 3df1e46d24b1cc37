"""What is staged, to the data files of a dump, with their counts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from math import inf
from pathlib import Path
from typing import NamedTuple

from pith2rdf.batches import batched
from pith2rdf.compression import compressing
from pith2rdf.dumps import layout
from pith2rdf.dumps.checksums import sha256_of
from pith2rdf.linking.listed.findings import Findings
from pith2rdf.linking.workspace import open_workspace
from pith2rdf.pipeline.advice import Advice
from pith2rdf.pipeline.entries import Entry, Recipe
from pith2rdf.pipeline.stage import Runner, Stage
from pith2rdf.publishing.counting import Counts, citations, count, triples_in
from pith2rdf.publishing.shards import Division, write_shard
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
        with progress("Writing shards", len(names)) as advance:
            write = partial(write_shard, self._recipe, self._compression)
            tasks = [
                (shard, division is links) for division in (links, documents) for shard in division.shards
            ]
            for name, files in zip(names, self._run(write, tasks), strict=True):
                self._place(files, name)
                advance(1)
        largest = max(graph.size for shard in links.shards + documents.shards for graph in shard)
        self._count([self._draft / self._name("nquads", name) for name in names], largest)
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

    def _count(self, links_and_shards: list[Path], largest_graph: int) -> None:
        contents, name = self._contents, layout.CITATIONS + self._compression
        inferred, stated = (
            triples_in(some, largest_graph) for some in (links_and_shards[:1], links_and_shards[1:])
        )
        with open_workspace(self._stage.scratch.folder) as space:
            with progress("Counting", None):
                contents.inferred, contents.stated = count(space, inferred), count(space, stated)
            with (
                progress("Writing citations", None) as advance,
                (self._draft / name).open("xb") as file,
                compressing(file, self._compression) as stream,
            ):
                for lines in batched(citations(space, stated), 1000):
                    stream.write(b"".join(lines))
                    contents.citation_triples += len(lines)
                    advance(len(lines))
        self._list(name, "citations", WRITERS["ntriples"].media_type)

    def _name(self, format: str, stem: str) -> str:
        return f"{layout.FOLDERS[format]}/{stem}{WRITERS[format].suffix}{self._compression}"

    def _place(self, files: dict[str, Path], stem: str) -> None:
        for format, path in files.items():
            name = self._name(format, stem)
            (self._draft / name).parent.mkdir(exist_ok=True)
            path.rename(self._draft / name)
            self._list(name, "links" if stem == layout.LINKS else "documents", WRITERS[format].media_type)

    def _list(self, name: str, role: str, media_type: str) -> None:
        path = self._draft / name
        self._contents.files.append(DataFile(name, role, media_type, path.stat().st_size, sha256_of(path)))
