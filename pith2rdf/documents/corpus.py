"""A set of inputs, indexed on disk and read a batch at a time."""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypedDict, TypeVar, Unpack

from pith2rdf.batches import batched
from pith2rdf.documents.files import Input, InputFile, find_files
from pith2rdf.documents.keys import trusted_keys
from pith2rdf.documents.reading import Batch, Checked, Tally
from pith2rdf.documents.scanning import Piece, scan
from pith2rdf.errors import InputError, OutputError, Problem
from pith2rdf.reporting import counted, log, progress
from pith2rdf.workers import Workers

Result = TypeVar("Result")
Job = Callable[[Iterator[Checked]], Result]
"""Runs in a worker, so must pickle, on the winning documents of one batch."""
Runner = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""Like `map`, in order."""

# Below these sizes, starting processes takes longer than it saves.
_LARGE_BYTES = 32 * 2**20
_LARGE_BYTES_IF_COSTLY = 4 * 2**20
_MANY_FILES = 512
_FILES_PER_TASK = 64


class Reading(TypedDict, total=False):
    """How Pith's documents are read. Every function that reads them takes these keywords."""

    trust_keys: Iterable[str]
    """Ed25519 public keys in base64, trusted beside Pith's."""
    skip_bad: bool
    """Warn of documents that are unreadable or fail verification, and go on without them."""
    keep_unverified: bool
    """Keep documents that fail verification, marked as failed."""
    jobs: int | None
    """Processes to use on large input; None for every core. The default is 1."""


def check_keywords(reading: Reading) -> None:
    """Python does not check keywords that come through `**reading`."""
    if unknown := reading.keys() - Reading.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    with TemporaryDirectory(prefix=".pith2rdf-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder).absolute()


def _scan_files(files: list[InputFile], scratch: Path) -> list[Piece | Problem]:
    return [found for file in files for found in scan(file, scratch)]


def _run(job: Job[Result], task: tuple[Batch, bool]) -> tuple[Result | None, Tally]:
    batch, is_wanted = task
    tally = Tally()
    winners = batch.winners(tally)
    result = job(winners) if is_wanted else None
    for _ in winners:
        pass
    return result, tally


class Corpus:
    """Use as a context manager. Documents come in the order of their graphs, whatever that of the files."""

    def __init__(
        self,
        inputs: Iterable[Input | InputFile],
        scratch_in: Path | None = None,
        /,
        **reading: Unpack[Reading],
    ) -> None:
        check_keywords(reading)
        self.trusted = trusted_keys(reading.get("trust_keys", ()))
        self.tally = Tally()
        self.scan_problems: list[Problem] = []
        self.size = self.bytes = 0
        self._inputs, self._scratch_in, self._reading = inputs, scratch_in, reading

    def __enter__(self) -> "Corpus":
        with ExitStack() as stack:
            self.scratch = stack.enter_context(scratch_folder(self._scratch_in))
            self.workers = stack.enter_context(closing(Workers(self._reading.get("jobs", 1), self.scratch)))
            # The empty name asks for a private database that spills to a temporary file.
            self._index = stack.enter_context(closing(sqlite3.connect("")))
            try:
                self._index.execute("CREATE TABLE pieces (slot TEXT, piece BLOB)")
                self._index.executemany("INSERT INTO pieces VALUES (?, ?)", self._scanned())
                self._index.execute("CREATE INDEX by_slot ON pieces (slot)")
            except (OSError, sqlite3.OperationalError) as error:
                raise OutputError(
                    f"cannot index the input: {error}; set TMPDIR to a disk with room"
                ) from error
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def _scanned(self) -> Iterator[tuple[str, bytes]]:
        with progress("Indexing", None) as advance:
            for found in self._scan():
                if isinstance(found, Problem):
                    self.scan_problems.append(found)
                else:
                    self.size += 1
                    self.bytes += found.length
                    advance(1)
                    # File names need not be valid text, which pickling allows for.
                    yield found.slot, pickle.dumps(tuple(found))

    def _scan(self) -> Iterator[Piece | Problem]:
        files = find_files(self._inputs, self.scratch, self.scan_problems.append)
        first = list(islice(files, _MANY_FILES))
        if len(first) < _MANY_FILES:
            # A few files may each be huge, so their pieces are streamed, not gathered.
            return (found for file in first for found in scan(file, self.scratch))
        tasks = batched(chain(first, files), _FILES_PER_TASK)
        return chain.from_iterable(
            self.workers.map(partial(_scan_files, scratch=self.scratch), tasks, large=True)
        )

    def pieces(self, order: str = "rowid") -> Iterator[Piece]:
        """Every document that was found, by default in the order of the inputs."""
        for (stored,) in self._index.execute(f"SELECT piece FROM pieces ORDER BY {order}"):
            yield Piece(*pickle.loads(stored))

    def is_large(self, costly: bool = False) -> bool:
        return self.bytes > (_LARGE_BYTES_IF_COSTLY if costly else _LARGE_BYTES)

    def map(
        self,
        job: Job[Result],
        task: str,
        *,
        costly: bool = False,
        documents: int = 8,
        runner: Runner | None = None,
    ) -> Iterator[Result]:
        """The job's result for each batch of that many `documents`.

        After a bad document no result is given, the rest are still checked, and `InputError` lists them all.
        """
        skip_bad = self._reading.get("skip_bad", False)
        self.tally = tally = Tally(problems=list(self.scan_problems))
        slots = (list(pieces) for _, pieces in groupby(self.pieces("slot, rowid"), lambda piece: piece.slot))
        tasks = (
            (
                Batch(some, self.trusted, self._reading.get("keep_unverified", False)),
                skip_bad or not tally.problems,
            )
            for some in batched(slots, documents)
        )
        run = runner or partial(self.workers.map, large=self.is_large(costly))
        with progress(task, self.size) as advance:
            for result, found in run(partial(_run, job), tasks):
                tally.add(found)
                advance(found.counts["read"])
                if skip_bad or not tally.problems:
                    yield result  # type: ignore[misc]
        self._conclude(skip_bad)

    def _conclude(self, skip_bad: bool) -> None:
        counts = self.tally.counts
        problems = sorted(self.tally.problems, key=lambda problem: (problem.file, problem.line or 0))
        if problems and not (counts["records"] or counts["bundles"]):
            raise InputError(problems, _VOUCH.capitalize() if counts["failed"] else "")
        if problems and not skip_bad:
            advice = "Nothing was changed. --skip-bad goes on without these"
            raise InputError(problems, f"{advice}; {_VOUCH}" if counts["failed"] else f"{advice}.")
        for problem in problems:
            log.warning("skipped %s", problem)
        for caution in self.tally.cautions.values():
            log.warning("%s", caution)
        if counts["unverified"]:
            log.warning(
                "kept %s that failed verification, marked as failed",
                counted(counts["unverified"], "document"),
            )
        if counts["superseded"]:
            log.info("left out %s in favour of newer ones", counted(counts["superseded"], "document"))


_VOUCH = "download again what fails verification, or vouch for it with --keep-unverified."
