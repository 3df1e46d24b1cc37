"""Two downloads, compared a paper at a time. Their summaries wait on disk, so memory stays flat."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from heapq import merge
from itertools import chain
from operator import attrgetter, itemgetter
from typing import NamedTuple

from pith2rdf.changes.pairing import pair_references
from pith2rdf.changes.records import Change, between_records, events_in
from pith2rdf.changes.standings import LinksFile, standing_changes
from pith2rdf.changes.summaries import DocumentSummary, RecordSummary, Version, summarise
from pith2rdf.linking.workspace import Row, Workspace
from pith2rdf.pipeline.stage import Stage
from pith2rdf.reporting import counted
from pith2rdf.scratch import Scratch, Shelf
from pith2rdf.writers.tables import Cell

COLUMNS = ("paper", *Change._fields)
OLD, NEW = 0, 1


class _Side(NamedTuple):
    """What one download holds about one paper."""

    title: str | None
    record: RecordSummary | None
    bundles: set[str]


class Comparison:
    """`read` each side, and then take the `rows`. `notes` are complete after the last."""

    def __init__(self, scratch: Scratch, space: Workspace) -> None:
        self._space = space
        # Each is by paper. The first two say which side a value is from.
        self._summaries: Shelf[tuple[int, DocumentSummary]] = scratch.shelf()
        self._versions: Shelf[tuple[int, Version]] = scratch.shelf()
        self._changes: Shelf[tuple[str, Change]] = scratch.shelf()
        self._backwards = self._uncertain = 0

    def read(self, side: int, stage: Stage) -> None:
        batches = stage.map(partial(summarise, stage.iris), f"Reading {('OLD', 'NEW')[side]}")
        for summary, named in chain.from_iterable(batches):
            self._summaries.extend([(summary.paper, (side, summary))])
            self._versions.extend((version.paper, (side, version)) for version in named)

    def rows(self, links: Sequence[LinksFile]) -> Iterator[tuple[Cell, ...]]:
        """Notices and standings are compared if there are `links` of both sides.

        It leaves the table `moved`, of the references that name another work than they did.
        """
        texts = dict.fromkeys(("paper", "old", "new"), "VARCHAR")
        with self._space.filling("moved", **texts, certain="BOOLEAN") as add_move:
            for paper, found in self._summaries.groups():
                old, new = (_side(one for side, one in found if side == which) for which in (OLD, NEW))
                if old.record and new.record:
                    self._backwards += new.record.as_of < old.record.as_of
                    _note_moves(add_move, paper, old.record, new.record)
                self._changes.extend((paper, (paper, change)) for change in _between_sides(paper, old, new))
        standings = standing_changes(self._space, links) if links else ()
        for paper, change in merge(
            self._changes, _new_versions(self._versions), standings, key=itemgetter(0)
        ):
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
                f"{counted(self._uncertain, 'change')} may not be real (certain is false): a list is capped, "
                "a check was unavailable, a notice is only possible, or two references were paired by a guess"
            )
        return notes


def _note_moves(add: Callable[[Row], object], paper: str, old: RecordSummary, new: RecordSummary) -> None:
    if {one.work for one in old.references} - {one.work for one in new.references}:
        for before, after, is_certain in pair_references(old.references, new.references):
            if before and after and before.work != after.work:
                add((paper, before.work, after.work, is_certain))


def _new_versions(versions: Shelf[tuple[int, Version]]) -> Iterator[tuple[str, Change]]:
    for paper, found in versions.groups():
        old, new = (
            max((one for side, one in found if side == which), key=attrgetter("number"), default=None)
            for which in (OLD, NEW)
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
        if old.record._replace(as_of=new.record.as_of) != new.record:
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
