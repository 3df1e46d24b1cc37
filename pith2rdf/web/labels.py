"""How a work is named and marked, wherever it appears."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pith2rdf.brought.decisions import spell_identifier
from pith2rdf.mapping.iris import word_of
from pith2rdf.questions.works import titles_of, values_of
from pith2rdf.stores.store import Store
from pith2rdf.web.facts import Row, iri_of
from pith2rdf.web.notices import ShownNotice, notice_at


class Label(NamedTuple):
    iri: str
    title: str | None
    identifier: str | None
    """Such as "arXiv:1802.04799"."""
    representative: str
    standing: str
    """The name of its concept."""
    notices: Sequence[ShownNotice]
    """The oldest first."""

    @property
    def text(self) -> str:
        return self.title or self.identifier or "Untitled reference"

    @property
    def gravity(self) -> str | None:
        """That of the gravest notice that is certain."""
        found = {notice.gravity for notice in self.notices if not notice.is_possible}
        return next((gravity for gravity in ("grave", "concern", "mild") if gravity in found), None)


def works_among(store: Store, iris: Iterable[str]) -> list[str]:
    return [work for work, _ in values_of(store, set(iris), "?work a p2r:Work")]


def labels_of(store: Store, iris: Iterable[str]) -> dict[str, Label]:
    """A work that another represents has that one's standing."""
    works = set(iris)
    titles = titles_of(store, works, links=True)
    chosen = {work: work for work in works} | dict(values_of(store, works, "?work p2r:sameWorkAs ?value"))
    representatives = set(chosen.values())
    standings = dict(values_of(store, representatives, "?work p2r:standing ?value"))
    notices = defaultdict(list)
    for work, notice in sorted(values_of(store, representatives, "?work p2r:notice ?value")):
        notices[work].append(notice_at(store, notice))

    def label(work: str, representative: str) -> Label:
        public = store.iris.public_identifier(work)
        return Label(
            work,
            titles.get(work, "").strip() or None,
            public and spell_identifier(*public),
            representative,
            word_of(standings.get(representative, "not_checked")),
            sorted(notices[representative], key=lambda notice: notice.date or ""),
        )

    return {work: label(work, representative) for work, representative in chosen.items()}


def label_of(store: Store, work: str) -> Label:
    return labels_of(store, [work])[work]


def ranking(store: Store, rows: Sequence[Row], work: str, count: str) -> list[tuple[Label, int]]:
    """From two columns of a question's rows."""
    labels = labels_of(store, (iri_of(store, row[work]) for row in rows))
    return [(labels[iri_of(store, row[work])], row[count]) for row in rows]
