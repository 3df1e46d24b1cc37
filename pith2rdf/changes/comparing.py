"""Two downloads, compared a paper at a time. Their summaries wait on disk, so memory stays flat."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from heapq import merge
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

from pith2rdf.changes.records import Change, between_records, events_in
from pith2rdf.changes.summaries import RecordSummary, Summary, summarise
from pith2rdf.documents.corpus import Corpus, Reading
from pith2rdf.documents.files import Input
from pith2rdf.errors import InputError, OutputError
from pith2rdf.reporting import counted
from pith2rdf.writers.tables import Cell

COLUMNS = ("paper", *Change._fields)
_OLD, _NEW = 0, 1
_SCHEMA = """
CREATE TABLE documents (paper TEXT, side INTEGER, summary BLOB);
CREATE INDEX by_paper ON documents (paper);
CREATE TABLE versions (
    paper TEXT, side INTEGER, number INTEGER, title TEXT, PRIMARY KEY (paper, side)
) WITHOUT ROWID;
"""
_NOTE_VERSION = """
INSERT INTO versions VALUES (?, ?, ?, ?)
ON CONFLICT DO UPDATE SET number = excluded.number, title = excluded.title WHERE excluded.number > number
"""
_NEW_VERSIONS = """
SELECT paper, new.title, old.number, new.number FROM versions AS old JOIN versions AS new USING (paper)
WHERE old.side = 0 AND new.side = 1 AND new.number > old.number ORDER BY paper
"""


class _Side(NamedTuple):
    """What one download holds about one paper."""

    title: str | None
    record: RecordSummary | None
    bundles: set[str]


class Comparison:
    """`rows` verifies both downloads before its first row; `notes` are complete after its last."""

    def __init__(self, old: list[Input], new: list[Input], reading: Reading) -> None:
        self._downloads, self._reading = (old, new), reading
        self._backwards = self._uncertain = 0

    def rows(self) -> Iterator[tuple[Cell, ...]]:
        try:
            # The empty name asks for a private database that spills to a temporary file.
            with closing(sqlite3.connect("")) as database:
                self._fill(database)
                for paper, change in merge(self._changes(database), _versions(database), key=itemgetter(0)):
                    self._uncertain += not change.certain
                    yield (paper, *change)
        except sqlite3.OperationalError as error:
            raise OutputError(
                f"cannot hold the comparison: {error}; set TMPDIR to a disk with room"
            ) from error

    @property
    def notes(self) -> list[str]:
        notes = []
        if self._backwards:
            notes.append(
                f"NEW has the older copy of {counted(self._backwards, 'record')}; are the two swapped?"
            )
        if self._uncertain:
            notes.append(
                f"{counted(self._uncertain, 'change')} may not be real (certain is false): "
                "a list is capped, a check was unavailable, or two references were paired by a guess"
            )
        return notes

    def _fill(self, database: sqlite3.Connection) -> None:
        database.executescript(_SCHEMA)
        refusals = []
        for side, inputs in enumerate(self._downloads):
            try:
                with Corpus(inputs, **self._reading) as corpus:
                    batches = corpus.map(summarise, f"Reading {('OLD', 'NEW')[side]}", documents=32)
                    for summary in chain.from_iterable(batches):
                        _store(database, side, summary)
            except InputError as error:
                refusals.append(error)
        if refusals:
            problems = dict.fromkeys(problem for error in refusals for problem in error.problems)
            raise InputError(problems, max((error.advice for error in refusals), key=len))

    def _changes(self, database: sqlite3.Connection) -> Iterator[tuple[str, Change]]:
        stored = database.execute("SELECT paper, side, summary FROM documents ORDER BY paper")
        for paper, group in groupby(stored, itemgetter(0)):
            found = [(side, pickle.loads(summary)) for _, side, summary in group]
            old, new = (_side(summary for side, summary in found if side == which) for which in (_OLD, _NEW))
            if old.record and new.record:
                self._backwards += new.record.as_of < old.record.as_of
            yield from ((paper, change) for change in _between_sides(paper, old, new))


def _store(database: sqlite3.Connection, side: int, summary: Summary) -> None:
    packed = pickle.dumps(summary._replace(versions=[]))
    database.execute("INSERT INTO documents VALUES (?, ?, ?)", (summary.paper, side, packed))
    database.executemany(_NOTE_VERSION, ((paper, side, *rest) for paper, *rest in summary.versions))


def _versions(database: sqlite3.Connection) -> Iterator[tuple[str, Change]]:
    for paper, title, old, new in database.execute(_NEW_VERSIONS):
        yield paper, Change("version_added", None, title, old, new)


def _side(summaries: Iterable[Summary]) -> _Side:
    title, record, bundles = None, None, set()
    for summary in summaries:
        title = summary.title or title
        if isinstance(summary.content, str):
            bundles.add(summary.content)
        else:
            record = summary.content
    return _Side(title, record, bundles)


def _between_sides(paper: str, old: _Side, new: _Side) -> Iterator[Change]:
    if old.record and new.record:
        yield from between_records(paper, new.title, old.record, new.record)
    elif new.record:
        yield Change("record_added", title=new.title)
        yield from events_in(paper, new.title, new.record)
    elif old.record:
        yield Change("record_removed", title=old.title)
    yield from (Change("bundle_added", title=new.title, new=one) for one in sorted(new.bundles - old.bundles))
    yield from (
        Change("bundle_removed", title=old.title, old=one) for one in sorted(old.bundles - new.bundles)
    )
