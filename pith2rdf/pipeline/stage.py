"""The stage: every candidate for every graph, on disk, and the evidence of those that won."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pith2rdf.batches import batched
from pith2rdf.brought.state import Brought, Origin
from pith2rdf.documents.files import Input, InputFile, find_files
from pith2rdf.documents.indexing import scan_files
from pith2rdf.documents.keys import trusted_keys
from pith2rdf.dumps.layout import Dump
from pith2rdf.dumps.obtaining import obtain_dumps
from pith2rdf.errors import Problem
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.pipeline.candidates import split_shard
from pith2rdf.pipeline.choosing import Candidate, Contest, Judge, Tally, Terms, Winners
from pith2rdf.pipeline.entries import Entry, Recipe
from pith2rdf.pipeline.inputs import common_base, split_dumps
from pith2rdf.pipeline.releases import graphs_release
from pith2rdf.pipeline.request import Reading
from pith2rdf.reporting import log, progress
from pith2rdf.resources import VERSION, ordinal
from pith2rdf.scratch import Scratch, Shelf
from pith2rdf.stores.holdings import Snapshot
from pith2rdf.validation.report import ValidationReport
from pith2rdf.workers import Workers

Result = TypeVar("Result")
Runner = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""Like `map`, in order."""

# Below these sizes, starting processes takes longer than it saves.
LARGE_BYTES = 32 * 2**20
_LARGE_BYTES_IF_COSTLY = 4 * 2**20
_GRAPHS_PER_TASK = 8


def _run(
    judge: Judge, job: Callable[[Winners], Result], task: tuple[list[Contest], bool]
) -> tuple[list[Result], Tally]:
    (contests, is_wanted), tally = task, Tally()
    winners = judge.winners(contests, tally)
    results = [job(winners)] if is_wanted else []
    for _ in winners:
        pass
    return results, tally


class Stage:
    """Graphs come out in the order of their names, whatever that of the inputs."""

    def __init__(self, scratch: Scratch, workers: Workers, iris: Iris, reading: Reading) -> None:
        self.scratch, self.workers, self.iris = scratch, workers, iris
        self._trusted = trusted_keys(reading.get("trust_keys", ()))
        self._keep_unverified, self.terms = reading.get("keep_unverified", False), Terms()
        self.tally, self._skip_bad = Tally(), reading.get("skip_bad", False)
        self._candidates: Shelf[Candidate] = scratch.shelf()
        self.held: Shelf[Snapshot] = scratch.shelf()
        """What the store that is to be filled holds, by graph."""
        self._held_triples: Shelf[int] = scratch.shelf()
        self._held_evidence: Shelf[bytes] = scratch.shelf()
        self.evidence: Shelf[bytes] = scratch.shelf()
        """Packed, by document: all that is linked."""
        self.release = VERSION
        """The oldest that made any of the graphs that are linked."""
        self.dumps: Sequence[Dump] = ()
        self._origins: list[tuple[Dump, Origin]] = []
        self.size = self.bytes = 0
        self._large_bytes, self._is_rerun = LARGE_BYTES, False

    def offer(self, documents: Iterable[Input | InputFile], dumps: Sequence[Dump]) -> None:
        self.dumps = dumps
        releases = (graphs_release(dump.link_set()) for dump in dumps)
        self.release = min([VERSION, *releases], key=ordinal)
        self._candidates.extend(self._pieces(documents))
        shards = {shard.file: dump.folder for dump in dumps for shard in dump.shards}
        split, slots = partial(split_shard, self.scratch.folder), defaultdict[Path, set[str]](set)
        with progress("Indexing shards", len(shards)) as advance:
            for folder, graphs in zip(
                shards.values(), self.workers.map(split, shards, large=len(shards) > 1), strict=True
            ):
                slots[folder].update(self.iris.slot(graph.graph) for graph in graphs)
                self._candidates.extend((self.iris.slot(graph.graph), graph) for graph in graphs)
                self.size += len(graphs)
                self.bytes += sum(graph.size for graph in graphs)
                advance(1)
        by_age = sorted(dumps, key=lambda dump: dump.newest)
        self._origins = [(dump, Origin(frozenset(slots[dump.folder]), dump.newest)) for dump in by_age]

    def _pieces(self, documents: Iterable[Input | InputFile]) -> Iterator[tuple[str, Candidate]]:
        files = find_files(documents, self.scratch.folder, self.tally.problems.append)
        with progress("Indexing", None) as advance:
            for found in scan_files(files, self.scratch.folder, self.workers):
                if isinstance(found, Problem):
                    self.tally.problems.append(found)
                else:
                    self.size += 1
                    self.bytes += found.length
                    advance(1)
                    yield found.slot, found

    def compete_with(
        self,
        held: Iterable[tuple[str, Snapshot]],
        sizes: Callable[[Iterable[str]], Iterable[tuple[str, int]]],
    ) -> None:
        """`sizes` counts the triples in those held graphs that something is offered for."""
        self.held.extend(held)
        offered = (self.iris.graph(slot) for slot, _ in self._candidates.groups())
        self._held_triples.extend(sizes(graph for graph in offered if self.held[graph]))

    def recall(self, evidence: Iterable[tuple[str, bytes]]) -> None:
        """Keep a store's evidence for the graphs on offer, so that its titles are not read again."""
        offered = (self.iris.graph(slot) for slot in self._candidates.keys())  # noqa: SIM118
        graphs = {held.document: graph for graph in offered for held in self.held[graph]}
        if graphs:
            self._held_evidence.extend(
                (graphs[document], packed) for document, packed in evidence if document in graphs
            )

    def run(self, job: Callable[[Any], Result], tasks: Iterable[Any]) -> Iterator[Result]:
        """A `Runner` on this machine's cores."""
        return self.workers.map(job, tasks, large=self.bytes > self._large_bytes)

    def map(
        self,
        job: Callable[[Winners], Result],
        task: str,
        runner: Runner | None = None,
        for_linking_only: bool = False,
    ) -> Iterator[Result]:
        """The result of `job`, which runs in a worker, for each batch of winners.

        After a bad document no result is given, the rest are still checked, and `InputError` lists them all.
        """

        def is_wanted() -> bool:
            return self._skip_bad or not self.tally.problems

        judge = Judge(self.iris, self._trusted, self._keep_unverified, self.terms, for_linking_only)
        graphs = ((self.iris.graph(slot), offered) for slot, offered in self._candidates.groups())
        contests = (
            Contest(offered, self.held[name], self._held_evidence[name], *self._held_triples[name])
            for name, offered in graphs
        )
        tasks = ((some, is_wanted()) for some in batched(contests, _GRAPHS_PER_TASK))
        with progress(task, self.size) as advance:
            for results, tally in (runner or self.run)(partial(_run, judge, job), tasks):
                self.tally.add(tally)
                advance(tally.counts["read"])
                yield from results if is_wanted() else ()
        self.tally.conclude(self._skip_bad, self._is_rerun)

    def rewind(self) -> None:
        """For another `map`, which will not repeat the warnings of the first."""
        self.tally, self._is_rerun = Tally(), True

    def entries(self, recipe: Recipe, task: str, runner: Runner | None = None) -> Iterator[Entry]:
        """Their evidence stays here. After a fault no entry is given, and `ShapeError` lists them all."""
        report = ValidationReport(recipe.engine or "")
        if recipe.engine:
            self._large_bytes = _LARGE_BYTES_IF_COSTLY
        for entries in self.map(recipe.entries, task, runner, not (recipe.formats or recipe.engine)):
            report.documents += len(entries)
            report.faults += [fault for entry in entries if entry.rdf for fault in entry.rdf.faults]
            self.evidence.extend((one.snapshot.document, one.evidence) for one in entries if one.evidence)
            if report.conforms:
                yield from (entry._replace(evidence=None) for entry in entries)
        report.require()

    def gather_evidence(self) -> None:
        deque(self.entries(Recipe(self.iris, evidence=True), "Reading"), maxlen=0)

    def pass_over_earlier_releases(self, held: Sequence[Origin]) -> None:
        """Their documents still compete, but they must not bring back what a later release withdrew."""
        for dump in (dump for dump, origin in self._origins if origin.precedes(held)):
            log.warning(
                "%s: the store has a later release, so this one's decisions, catalogues and lists are left "
                "out; --force takes them",
                dump.name,
            )
        self._origins = [(dump, origin) for dump, origin in self._origins if not origin.precedes(held)]

    def adding_dumps(self, brought: Brought) -> Brought:
        """With what the dumps brought, each in the place of its earlier release."""
        for dump, origin in self._origins:
            brought = brought.with_dump(dump.brought().as_one(origin))
        return brought

    def origins(self) -> list[tuple[Dump, Origin]]:
        """The dumps whose descriptions and contributions count, the oldest first."""
        return self._origins

    def origin(self, newest: datetime) -> Origin:
        """That of a dump of the graphs that are linked here."""
        return Origin(frozenset(self._candidates.keys()), newest)


@contextmanager
def open_stage(
    scratch: Scratch,
    documents: Iterable[Input | InputFile],
    dumps: Sequence[Dump],
    iris: Iris,
    reading: Reading,
) -> Iterator[Stage]:
    with closing(Workers(reading.get("jobs", 1), scratch.folder)) as workers:
        stage = Stage(scratch, workers, iris, reading)
        stage.offer(documents, dumps)
        yield stage


def staging(
    scratch: Scratch, inputs: list[Input], base: str, reading: Reading
) -> AbstractContextManager[Stage]:
    """A stage for documents and dumps. The default base gives way to that of a dump."""
    documents, named = split_dumps(inputs) if inputs else ([], [])
    dumps = obtain_dumps(named, scratch.folder, reading.get("public_key"))
    iris = Iris(common_base(None if base == DEFAULT_BASE else base, dumps) or base)
    return open_stage(scratch, documents, dumps, iris, reading)
