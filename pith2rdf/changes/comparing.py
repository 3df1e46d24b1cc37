"""Two downloads, compared a paper at a time. Their summaries wait on disk, so memory stays flat."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from heapq import merge
from itertools import chain
from operator import attrgetter, itemgetter
from typing import NamedTuple

from pith2rdf.changes.records import Change, between_records, events_in
from pith2rdf.changes.summaries import DocumentSummary, RecordSummary, Version, summarise
from pith2rdf.documents.files import Input
from pith2rdf.errors import InputError
from pith2rdf.mapping.iris import DEFAULT_BASE
from pith2rdf.pipeline.request import Reading
from pith2rdf.pipeline.stage import Stage, staging
from pith2rdf.reporting import counted
from pith2rdf.scratch import Scratch, Shelf, open_scratch
from pith2rdf.writers.tables import Cell

COLUMNS = ("paper", *Change._fields)
_OLD, _NEW = 0, 1


class _Side(NamedTuple):
    """What one download holds about one paper."""

    title: str | None
    record: RecordSummary | None
    bundles: set[str]


class Comparison:
    """`rows` verifies both downloads before its first row; `notes` are complete after its last."""

    def __init__(
        self,
        old: list[Input],
        new: list[Input] | Stage,
        reading: Reading,
        on_records: Callable[[RecordSummary, RecordSummary], object] = lambda old, new: None,
    ) -> None:
        """`on_records` is given the two records of each paper that has both."""
        self._downloads, self._reading, self._on_records = (old, new), reading, on_records
        self._backwards = self._uncertain = 0

    def rows(self) -> Iterator[tuple[Cell, ...]]:
        with open_scratch() as scratch:
            summaries, versions = scratch.shelf(), scratch.shelf()
            self._fill(scratch, summaries, versions)
            for paper, change in merge(self._changes(summaries), _new_versions(versions), key=itemgetter(0)):
                self._uncertain += not change.certain
                yield (paper, *change)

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

    def _fill(
        self,
        scratch: Scratch,
        summaries: Shelf[tuple[int, DocumentSummary]],
        versions: Shelf[tuple[int, Version]],
    ) -> None:
        """Both are by paper, and say which side each value is from."""
        refusals = []
        for side, inputs in enumerate(self._downloads):
            try:
                with (
                    nullcontext(inputs)
                    if isinstance(inputs, Stage)
                    else staging(scratch, inputs, DEFAULT_BASE, self._reading) as stage
                ):
                    batches = stage.map(partial(summarise, stage.iris), f"Reading {('OLD', 'NEW')[side]}")
                    for summary, named in chain.from_iterable(batches):
                        summaries.extend([(summary.paper, (side, summary))])
                        versions.extend((version.paper, (side, version)) for version in named)
            except InputError as error:
                refusals.append(error)
        if refusals:
            problems = dict.fromkeys(problem for error in refusals for problem in error.problems)
            raise InputError(problems, max((error.advice for error in refusals), key=len))

    def _changes(self, summaries: Shelf[tuple[int, DocumentSummary]]) -> Iterator[tuple[str, Change]]:
        for paper, found in summaries.groups():
            old, new = (_side(summary for side, summary in found if side == which) for which in (_OLD, _NEW))
            if old.record and new.record:
                self._backwards += new.record.as_of < old.record.as_of
                self._on_records(old.record, new.record)
            yield from ((paper, change) for change in _between_sides(paper, old, new))


def _new_versions(versions: Shelf[tuple[int, Version]]) -> Iterator[tuple[str, Change]]:
    for paper, found in versions.groups():
        old, new = (
            max((one for side, one in found if side == which), key=attrgetter("number"), default=None)
            for which in (_OLD, _NEW)
        )
        if old and new and new.number > old.number:
            yield paper, Change("version_added", None, new.title, old.number, new.number)


def _side(summaries: Iterable[DocumentSummary]) -> _Side:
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
