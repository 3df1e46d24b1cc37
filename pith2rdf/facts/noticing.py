"""Looking the groups up in lists of notices, and what catalogues say of their standing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from pith2rdf.brought.findings import ListFindings, entry_iri, file_iri
from pith2rdf.facts.notices import Notice, notice_in_mark
from pith2rdf.facts.vocabulary import BASES, NOTICE_KINDS
from pith2rdf.linking.components import Tie
from pith2rdf.linking.counting import are_different
from pith2rdf.linking.dois import kind_of, without_version
from pith2rdf.linking.listed import UNREAD, Listings, identifiers_of, name_different_works, words_of
from pith2rdf.linking.sieve import bare, outlines
from pith2rdf.linking.workspace import Row, Workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.outside.notices import NoticeRow

_BY_IDENTIFIER, _BY_TITLE = BASES.index("by_identifier"), BASES.index("by_title")

_GROUPS = """
SELECT target, count(citing) > 0,
       bool_and(NOT is_trusted AND identifier IS NOT NULL) FILTER (citing IS NOT NULL) IS TRUE,
       bool_or(mentions.source IN ('named', 'entry'))
FROM mentions JOIN members USING (work)
GROUP BY target HAVING min(mentions.source) < 'named'::source ORDER BY target
"""
_IDENTIFIERS = "SELECT *, identifier IN (FROM shared_dois) FROM identifiers ORDER BY ALL"
_TITLES = """
SELECT DISTINCT target, text, letters, words FROM mentions JOIN members USING (work) JOIN titles USING (title)
WHERE is_trusted AND is_body_text IS NULL AND letters IS NOT NULL ORDER BY target
"""
_DIFFERENT = f"""
WITH apart AS (SELECT tie, target FROM ties JOIN members USING (work) WHERE kind = {Tie.DIFFERENT})
SELECT one.target, identifier FROM apart AS one JOIN apart AS other USING (tie)
JOIN identifiers AS theirs ON theirs.target = other.target WHERE one.target != other.target ORDER BY ALL
"""
_MATCHES = """
SELECT target, entry, doubt, source = 'bare entry', mark FROM matches JOIN mentions USING (entry)
LEFT JOIN titles USING (title) ORDER BY ALL
"""


class _Work(NamedTuple):
    """A group."""

    is_cited: bool
    is_doubted: bool
    """The identifier of every reference to it is in doubt."""
    is_brought: bool
    """A catalogue or a person names it."""
    identifiers: dict[str, int]
    """Each with the doubt of the link to the member that has it."""
    stated: set[str]
    """The identifiers that the data gives, and not only a catalogue or a person."""
    has_shared_doi: bool
    titles: list[Row]
    """Each a text, its key and its words."""
    different_from: set[str]

    def of_kind(self, kind: str) -> set[str]:
        return {identifier for identifier in self.identifiers if kind_of(identifier) == kind}


class _Hit(NamedTuple):
    row: NoticeRow
    doubt: int
    reservation: str | None
    """Why it is only possible, as the reason for which the work stays unchecked."""


class Search:
    """What was kept of one list, and how the works fared in it."""

    def __init__(self, found: ListFindings, iris: Iris) -> None:
        self.found, self.iri, self._iris = found, file_iri(iris, found.file), iris
        self.checked = self.unsearched = 0
        """Both count works."""
        self._hits_of_works: list[list[_Hit]] = []
        self._by_identifier: defaultdict[str, list[NoticeRow]] = defaultdict(list)
        for row in found.entries:
            for identifier in identifiers_of(row):
                self._by_identifier[without_version(identifier)].append(row)
        texts = [term.removeprefix("title:") for term in found.looked_up if term.startswith("title:")]
        self._outlines = set(outlines(texts))

    def hits(self, work: _Work, by_title: Sequence[NoticeRow]) -> list[_Hit]:
        hits = {hit.row: hit for hit in sorted(self._identified(work), key=lambda hit: not hit.reservation)}
        publishers = work.of_kind("publisher")
        has_arxiv_id = any(identifier.startswith("arXiv:") for identifier in work.identifiers)
        for row in by_title:
            # A resolver that goes by titles often gives a work the DOI of its notice.
            has_other_doi = row.doi and publishers and f"doi:{row.notice_doi}" not in publishers
            names_another = (
                (has_other_doi and publishers & work.stated)
                or (row.arxiv_id and has_arxiv_id)
                or not work.different_from.isdisjoint(identifiers_of(row))
            )
            if row in self.found.entries and not names_another:
                # A catalogue's DOI may be that of a copy in some repository.
                hits.setdefault(row, _Hit(row, _BY_TITLE, "doubtful_doi" if has_other_doi else "title_only"))
        if hits:
            self._hits_of_works.append(list(hits.values()))
        return list(hits.values())

    def gains(self, known: Iterable[NoticeRow]) -> tuple[int, int]:
        """How many works have a notice that is not among the `known`, and how many more a possible one."""
        old = set(map(_event, known))
        new = [[hit for hit in hits if _event(hit.row) not in old] for hits in self._hits_of_works]
        certain = sum(not all(hit.reservation for hit in hits) for hits in new)
        return certain, sum(map(bool, new)) - certain

    def _identified(self, work: _Work) -> Iterator[_Hit]:
        for identifier, doubt in work.identifiers.items():
            doubt, own = max(doubt, _BY_IDENTIFIER), []
            for row in self._by_identifier.get(without_version(identifier), ()):
                if identifier in identifiers_of(row):
                    own.append(row)
                elif work.different_from.isdisjoint(identifiers_of(row)):
                    yield _Hit(row, doubt, "other_version")
            is_certain = not work.has_shared_doi
            if identifier.startswith("doi:") and name_different_works(row.title for row in own):
                # The DOI stands for many works, so the title must say which. Failing that, any may be meant.
                named = [row for row in own if _has_title_of(row, work)]
                own, is_certain = named or own, is_certain and bool(named)
            yield from (_Hit(row, doubt, None if is_certain else "shared_doi") for row in own)

    def outcome(self, work: _Work, hits: list[_Hit]) -> tuple[str | None, int | None] | None:
        """The `reason` and the `doubt` for `lookups`, or None if the list was not searched for the work."""
        looked_up, dois = self.found.looked_up, work.of_kind("publisher")
        if not all(hit.reservation for hit in hits):
            return None, None
        if reason := min(
            (hit.reservation or "" for hit in hits if hit.reservation != "title_only"), default=""
        ):
            return reason, None
        if dois and dois <= looked_up:
            if work.has_shared_doi or work.is_doubted:
                return "shared_doi" if work.has_shared_doi else "doubtful_doi", None
            self.checked += 1
            return None, None if work.is_brought else min(map(work.identifiers.__getitem__, dois))
        if any(UNREAD + doi.removeprefix("doi:") in looked_up for doi in dois):
            return "unread_row", None
        searched = looked_up.intersection(work.identifiers)
        if searched and not dois:
            reason = min(map(kind_of, searched))
        elif any(f"title:{text}" in looked_up or bare(key) in self._outlines for text, key, _ in work.titles):
            reason = "title_only"
        is_unsearched = UNREAD not in looked_up if dois else not reason and (work.identifiers or work.titles)
        self.unsearched += work.is_cited and bool(is_unsearched)
        return (reason, None) if reason else None

    def notice(self, hit: _Hit) -> Notice:
        row, file = hit.row, self.found.file
        words = [
            "possible " if hit.reservation else "",
            row.qualifier or NOTICE_KINDS[row.kind],
            f" on {row.date}" if row.date else "",
            f": {'; '.join(row.reasons)}" if row.reasons else "",
            f" (doi:{row.notice_doi})" if row.notice_doi else "",
            f", of the version doi:{row.doi}" if hit.reservation == "other_version" else "",
        ]
        return Notice(
            *(row.kind, file.name, "".join(words), row.date.isoformat() if row.date else None),
            reasons=row.reasons,
            doi=row.notice_doi,
            list_iri=self.iri,
            only_possible=bool(hit.reservation),
            entry_iri=entry_iri(self._iris, file, row),
            qualifier=row.qualifier,
            about=row.doi,
        )


def _event(row: NoticeRow) -> tuple[object, ...]:
    """What stays the same from one edition of a list to the next."""
    return row.doi or row.arxiv_id or row.title, row.kind, row.date


def _has_title_of(row: NoticeRow, work: _Work) -> bool:
    words = words_of(row.title)
    return bool(words) and any(not are_different(words or "", other) for *_, other in work.titles)


def listed_notices(
    space: Workspace, listings: Listings, searches: Sequence[Search]
) -> Iterator[tuple[int, int, Notice]]:
    """Each group with the doubt of a notice, and the notice. It fills `lookups` as it goes."""
    identifiers_in, titles_in, different_from, matches_of = map(
        space.beside, (_IDENTIFIERS, _TITLES, _DIFFERENT, _MATCHES)
    )
    with space.filling("lookups") as add_lookup:
        for target, is_cited, is_doubted, is_brought in space.rows(_GROUPS):
            identifiers = identifiers_in(target)
            work = _Work(
                *(is_cited, is_doubted, is_brought),
                identifiers={identifier: doubt for identifier, doubt, *_ in identifiers},
                stated={identifier for identifier, _, is_in_data, _ in identifiers if is_in_data},
                has_shared_doi=any(is_shared for *_, is_shared in identifiers),
                titles=list(titles_in(target)),
                different_from={identifier for (identifier,) in different_from(target)},
            )
            numbers = (number - len(listings.entries) for number, *_ in matches_of(target))
            by_title = [listings.rows[number][1] for number in numbers if number >= 0]
            for search in searches:
                hits = search.hits(work, by_title)
                yield from ((target, hit.doubt, search.notice(hit)) for hit in hits)
                if outcome := search.outcome(work, hits):
                    add_lookup((target, search.iri, *outcome))


def catalogued_notices(space: Workspace, listings: Listings, iris: Iris) -> Iterator[tuple[int, int, Notice]]:
    """As `listed_notices`. An entry without an identifier may be another work with the same title."""
    for target, number, doubt, is_bare, mark in space.rows(_MATCHES):
        for file, entry in listings.entries_of([number]):
            found = [notice_in_mark(mark)] if mark else []
            if entry.is_retracted:
                found.append(
                    Notice("retraction", file.name, "retraction: the catalogue marks it as retracted")
                )
            if entry.withdrawal:
                text = f"withdrawal: {entry.withdrawal}"
                found.append(Notice("withdrawal", file.name, text, only_possible=True))
            for notice in found:
                if is_bare or notice.only_possible:
                    notice = structs.replace(notice, text=f"possible {notice.text}", only_possible=True)
                yield target, doubt, structs.replace(notice, entry_iri=entry_iri(iris, file, entry))
