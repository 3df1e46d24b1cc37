"""What is staged, to the data files of a dump, with their counts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from math import inf
from pathlib import Path
from types import SimpleNamespace
from typing import BinaryIO, NamedTuple, cast

from pith2rdf.batches import batched
from pith2rdf.brought.findings import Findings
from pith2rdf.brought.given import Given
from pith2rdf.brought.state import Brought
from pith2rdf.changes.comparing import COLUMNS
from pith2rdf.changes.sides import carried_over, kept_for
from pith2rdf.compression import compressing, compression_of
from pith2rdf.dumps import layout
from pith2rdf.dumps.checksums import sha256_of
from pith2rdf.dumps.tables import triples_in
from pith2rdf.exporting.graph import CitationGraph, open_graph
from pith2rdf.exporting.lean import checked_batches
from pith2rdf.exporting.networks import Selection, select
from pith2rdf.facts.fresh import Facts
from pith2rdf.linking.workspace import Workspace
from pith2rdf.pipeline.entries import Entry, Recipe
from pith2rdf.pipeline.links_graph import linking
from pith2rdf.pipeline.stage import Runner, Stage
from pith2rdf.publishing.counting import Counts, citations, count, count_graph
from pith2rdf.publishing.examples import example_arguments
from pith2rdf.publishing.series import changes_since, count_changes, write_replacements
from pith2rdf.publishing.shards import Division, write_shard
from pith2rdf.publishing.sources import SourceRow, source_rows
from pith2rdf.reporting import counted, log, progress
from pith2rdf.writers import WRITERS
from pith2rdf.writers.ntriples import NTriples
from pith2rdf.writers.tables import Cell, write_rows

_CRLF = re.compile(rb"\r+\n")


class DataFile(NamedTuple):
    name: str
    role: str
    """What it is to the dump, such as "documents", "links" or "changes". The description has the list."""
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
    lean_triples: int = 0
    works: int = 0
    """After linking, as are `citations`."""
    citations: int = 0
    findings: Findings = field(default_factory=lambda: Findings([], []))
    examples: dict[str, str] = field(default_factory=dict)
    """Arguments for the queries."""
    changes: Counter[str] | None = None
    """The rows of `diff` from the previous dump, by their kind in words."""
    replacements: int = 0

    @property
    def whole(self) -> Counts:
        """No triple is both stated and inferred, so the counts add up."""
        return self.stated + self.inferred


class DataWriter:
    """Nothing here depends on how the tasks were run: results come in order, and shards are cut by size."""

    def __init__(self, stage: Stage, recipe: Recipe, compression: str, draft: Path, runner: Runner) -> None:
        self._stage, self._recipe, self._compression = stage, recipe, compression
        self._draft, self._run, self._contents = draft, runner, Contents()
        self._any_paper = ""

    def write(self, shard_bytes: float, given: Given, previous: layout.Dump | None) -> Contents:
        contents, stage = self._contents, self._stage
        documents, links, brought = Division(shard_bytes), Division(inf), Division(inf)
        rows = source_rows(stage, self._divide(documents))
        self._write_table(layout.SOURCES, "sources", SourceRow._fields, rows)
        counts = stage.tally.counts
        contents.records, contents.bundles = counts["record"], counts["bundle"]
        contents.unverified, contents.shards = counts["unverified"], len(documents.shards)

        facts = self._linked(given, carried_over(previous), links, brought)
        with open_graph(facts, stage.iris, stage.scratch.folder) as graph:
            contents.examples = example_arguments(graph, self._any_paper)
            self._write_lean(graph)
            largest = max(
                rdf.size for shard in links.shards + brought.shards + documents.shards for rdf in shard
            )
            paths = self._write_shards(links, brought, documents)
            if previous:
                self._follow(previous, graph, paths[0])
            self._count(graph.space, paths, largest)
        contents.files.sort()
        return contents

    def _divide(self, division: Division) -> Iterator[Entry]:
        for entry in self._stage.entries(self._recipe, "Validating", self._run):
            assert entry.rdf
            division.add(entry.rdf)
            times = [*self._contents.period, entry.snapshot.as_of]
            self._contents.period, self._any_paper = [min(times), max(times)], entry.paper
            yield entry

    @contextmanager
    def _linked(self, given: Given, carried: Brought, links: Division, brought: Division) -> Iterator[Facts]:
        with linking(self._stage, given, kept_for(self._stage, given, carried), carried) as linked:
            for warning in given.losses(carried, linked.brought, "the new release"):
                log.warning("%s", warning)
            # To whoever loads the dump, in whatever way, all that its publisher brought is the dump's.
            whole = linked.brought.as_one(self._stage.origin(self._contents.period[1]))
            linked.brought, self._contents.findings = Brought().with_dump(whole), linked.brought.findings
            for name, part in linked.written(self._recipe):
                (links if name == self._stage.iris.links_graph else brought).add(part)
            yield linked.links.facts()

    def _follow(self, previous: layout.Dump, graph: CitationGraph, links: Path) -> None:
        contents, rows = self._contents, changes_since(previous, self._stage, links, graph.space)
        self._write_table(layout.CHANGES, "changes", COLUMNS, rows)
        contents.changes = count_changes(self._draft)
        if lost := sum(size for kind, size in contents.changes.items() if kind.startswith("Notice removed")):
            log.warning(
                "the new release loses notices: %s has %s of notice_removed",
                layout.CHANGES,
                counted(lost, "row"),
            )
        with self._writing(layout.REPLACEMENTS + self._compression, "replacements") as stream:
            contents.replacements = write_replacements(previous, graph, stream)

    def _write_lean(self, graph: CitationGraph) -> None:
        contents, network, writer = self._contents, select(graph, Selection()), NTriples(graph.iris)
        contents.works, contents.citations = network.vertex_count, network.edge_count
        assert self._recipe.engine
        with (
            progress("Writing the lean graph", None),
            self._writing(layout.LEAN + self._compression, "lean") as stream,
        ):
            for nodes in checked_batches(network, self._recipe.engine):
                stream.write(lines := writer.graph(nodes))
                contents.lean_triples += lines.count(b"\n")

    def _write_shards(self, links: Division, brought: Division, documents: Division) -> list[Path]:
        """The links are the longest task, so they start first."""
        names = [layout.LINKS, *[layout.BROUGHT] * len(brought.shards)]
        names += map(layout.SHARD.format, range(1, len(documents.shards) + 1))
        tasks = [(shard, one is not documents) for one in (links, brought, documents) for shard in one.shards]
        with progress("Writing shards", len(names)) as advance:
            write = partial(write_shard, self._recipe, self._compression)
            for name, files in zip(names, self._run(write, tasks), strict=True):
                self._place(files, name)
                advance(1)
        return [self._draft / self._name("nquads", name) for name in names]

    def _count(self, space: Workspace, links_and_shards: list[Path], largest_graph: int) -> None:
        contents = self._contents
        first = len(links_and_shards) - contents.shards
        inferred, stated = (
            triples_in(some, 2 * largest_graph)
            for some in (links_and_shards[:first], links_and_shards[first:])
        )
        with progress("Counting", None):
            contents.inferred, contents.stated = count_graph(space, inferred), count(space, stated)
        with (
            progress("Writing citations", None) as advance,
            self._writing(layout.CITATIONS + self._compression, "citations") as stream,
        ):
            for lines in batched(citations(space), 1000):
                stream.write(b"".join(lines))
                contents.citation_triples += len(lines)
                advance(len(lines))

    @contextmanager
    def _writing(self, name: str, role: str) -> Iterator[BinaryIO]:
        """For a table, or N-Triples."""
        path = self._draft / name
        with path.open("xb") as file, compressing(file, compression_of(path)) as stream:
            yield stream
        self._list(name, role, "text/csv" if path.suffix == ".csv" else NTriples.media_type)

    def _write_table(
        self, name: str, role: str, columns: Sequence[str], rows: Iterable[Sequence[Cell]]
    ) -> None:
        """Its lines end in LF alone, since git may change CRLF and so spoil a checksum."""
        with self._writing(name, role) as stream:
            plain = SimpleNamespace(
                isatty=stream.isatty, write=lambda text: stream.write(_CRLF.sub(b"\n", text))
            )
            write_rows(columns, rows, cast(BinaryIO, plain), "csv")

    def _name(self, format: str, stem: str) -> str:
        return f"{layout.FOLDERS[format]}/{stem}{WRITERS[format].suffix}{self._compression}"

    def _place(self, files: dict[str, Path], stem: str) -> None:
        for format, path in files.items():
            name = self._name(format, stem)
            (self._draft / name).parent.mkdir(exist_ok=True)
            path.rename(self._draft / name)
            self._list(
                name,
                stem if stem in (layout.LINKS, layout.BROUGHT) else "documents",
                WRITERS[format].media_type,
            )

    def _list(self, name: str, role: str, media_type: str) -> None:
        path = self._draft / name
        self._contents.files.append(DataFile(name, role, media_type, path.stat().st_size, sha256_of(path)))
