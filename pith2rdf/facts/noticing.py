"""Looking the linked works up in lists of notices."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from pith2rdf.brought.findings import ListFindings, entry_iri, file_iri
from pith2rdf.facts.notices import NOTICE_KINDS, Notice
from pith2rdf.facts.standing import LISTED_NOTICE_COLUMNS, LOOKUP_COLUMNS, pack_notice
from pith2rdf.linking.groups import Basis
from pith2rdf.linking.listed.cataloguing import name_different_works
from pith2rdf.linking.listed.sieve import Sieve
from pith2rdf.linking.workspace import Workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.outside.notices import NoticeList, NoticeRow
from pith2rdf.reporting import counted, log
from pith2rdf.titles.reading import read_title

# bioRxiv and medRxiv (whose publisher's journals have letters), SSRN, Research Square, Preprints.org,
# ChemRxiv, TechRxiv, Authorea, PsyArXiv and the other servers of OSF, and Zenodo
_PREPRINT_DOI = re.compile(
    r"10\.1101/[\d.]+$|10\.(?:2139|21203|20944|26434|36227|22541|64898|5281|48550)/|10\.\d+/osf\.io/"
)
_LIFTED = ("retraction", "expression_of_concern")

_WORKS = """
WITH placed AS (
    SELECT work, coalesce(representative, work) AS target FROM works LEFT JOIN links USING (work)
), named AS (
    SELECT work, 'doi:' || doi AS term, doi IN (FROM shared_dois) AS is_shared FROM dois
    UNION SELECT work, 'arXiv:' || arxiv_id, false FROM arxiv_ids
), apart AS (
    SELECT one.target, list(DISTINCT term) AS terms FROM kept_apart JOIN placed AS one USING (work)
    JOIN placed AS stranger ON stranger.work = other JOIN (FROM named JOIN placed USING (work)) AS theirs
    ON theirs.target = stranger.target GROUP BY ALL
)
SELECT target, is_cited, coalesce(is_doubted, false), coalesce(identifiers, []), coalesce(is_shared, false),
       coalesce(keys, []), coalesce(years, []), coalesce(texts, []), coalesce(apart.terms, [])
FROM (
    SELECT target, list(DISTINCT year) FILTER (trusted AND year IS NOT NULL) AS years,
           list(DISTINCT text) FILTER (trusted AND text IS NOT NULL) AS texts,
           bool_or(citing IS NOT NULL) AS is_cited,
           bool_and(doubted.work IS NOT NULL) FILTER (citing IS NOT NULL) AS is_doubted
    FROM mentions JOIN placed USING (work) LEFT JOIN titles USING (title)
    LEFT JOIN doubted USING (work, citing, position)
    GROUP BY target HAVING bool_or(entry IS NULL)
)
LEFT JOIN (
    SELECT target, list((term, work) ORDER BY term, work) AS identifiers, bool_or(is_shared) AS is_shared
    FROM named JOIN placed USING (work) GROUP BY target
) USING (target)
LEFT JOIN (
    SELECT target, list(DISTINCT (letters, edition)) AS keys
    FROM bearers JOIN keys USING (key) JOIN placed USING (work) GROUP BY target
) USING (target)
LEFT JOIN apart USING (target)
"""


class _Work(NamedTuple):
    """A group. Its identifiers carry their prefixes."""

    target: int
    is_cited: bool
    is_doubted: bool
    """Pith doubts the identifier of every reference to it."""
    identifiers: list[tuple[str, int]]
    """Each with a member that has it."""
    has_shared_doi: bool
    keys: list[tuple[str, int | None]]
    """Each with its edition."""
    years: list[int]
    titles: list[str]
    different_from: list[str]
    """By a person's decision."""

    def publishers_dois(self) -> set[str]:
        dois = (term for term, _ in self.identifiers if term.startswith("doi:"))
        return {term for term in dois if not _PREPRINT_DOI.match(term, len("doi:"))}


class _Hit(NamedTuple):
    row: NoticeRow
    member: int
    basis: Basis
    is_certain: bool


def _terms_of(row: NoticeRow) -> set[str]:
    return {f"{prefix}:{value}" for prefix, value in (("doi", row.doi), ("arXiv", row.arxiv_id)) if value}


class _Search:
    """One list, whole or as a store kept it, and what is found in it."""

    def __init__(self, source: NoticeList | ListFindings, sieve: Sieve | None) -> None:
        self._source, self.as_of = source, source.as_of
        if isinstance(source, NoticeList):
            assert sieve
            self.file, rows = source.file.credit(), _marking_shared_dois(source.rows)
            titled = [rows[at] for at in sieve.resembling([row.title or "" for row in rows])]
        else:
            self.file = source.file
            titled = rows = list(source.entries)
        self._by_term: defaultdict[str, list[NoticeRow]] = defaultdict(list)
        self._by_key: defaultdict[str, list[tuple[NoticeRow, int | None]]] = defaultdict(list)
        for row in rows:
            for term in _terms_of(row):
                self._by_term[term].append(row)
        for row in titled:
            if title := read_title(row.title or ""):
                self._by_key[title.key].append((row, title.edition))
        self._rows: set[NoticeRow] = set()
        self._looked_up: set[str] = set()
        self._noticed = self._possible = self._checked = self._added_since = 0

    def hits(self, work: _Work) -> list[_Hit]:
        found = list(self._by_identifier(work))
        reached = {hit.row for hit in found}
        found += [
            _Hit(row, work.target, Basis.by_title, False) for row in set(self._by_title(work)) - reached
        ]
        self._rows.update(hit.row for hit in found)
        is_certain = any(hit.is_certain for hit in found)
        self._noticed += is_certain
        self._possible += bool(found) and not is_certain
        return found

    def _by_identifier(self, work: _Work) -> Iterator[_Hit]:
        for term, member in work.identifiers:
            rows = self._by_term.get(term, [])
            is_certain = not work.has_shared_doi
            if any(row.shares_doi for row in rows):
                # The DOI stands for many works, so the title must say which. Failing that, any may be meant.
                named = [
                    row
                    for row in rows
                    if row.title and not all(name_different_works((row.title, text)) for text in work.titles)
                ]
                rows, is_certain = named or rows, is_certain and bool(named)
            yield from (_Hit(row, member, Basis.by_identifier, is_certain) for row in rows)

    def _by_title(self, work: _Work) -> Iterator[NoticeRow]:
        own = {term for term, _ in work.identifiers}
        schemes = {term.partition(":")[0] for term in own}
        for key, edition in work.keys:
            for row, its_edition in self._by_key.get(key, ()):
                # A resolver that goes by titles often gives a work the DOI of its notice.
                rivals = schemes - {"doi"} if f"doi:{row.notice_doi}" in own else schemes
                names_another = any(
                    term in work.different_from or (term not in own and term.partition(":")[0] in rivals)
                    for term in _terms_of(row)
                )
                is_distant = row.year and work.years and all(abs(row.year - year) > 1 for year in work.years)
                if not (names_another or is_distant or (edition and its_edition and edition != its_edition)):
                    yield row

    def outcome(self, work: _Work, hits: list[_Hit]) -> str | None:
        """None if the work was checked, "" if it was not searched for, and else why that was no check."""
        dois, identifiers = work.publishers_dois(), {term for term, _ in work.identifiers}
        titles = {f"title:{key}" for key, _ in work.keys}
        if isinstance(self._source, NoticeList):
            usable = {term for term in dois if self._source.speaks_for(term.removeprefix("doi:"))}
            searched = usable | (identifiers - dois) | (set() if dois and usable == dois else titles)
        else:
            searched = (identifiers | titles) & self._source.looked_up
        self._looked_up |= searched
        if any(hit.is_certain for hit in hits):
            return None
        if dois and dois <= searched:
            if work.has_shared_doi or any(hit.basis is Basis.by_identifier for hit in hits):
                return "shared_doi"
            if work.is_doubted:
                return "doubtful_doi"
            self._checked += 1
            return None
        self._added_since += work.is_cited and bool(dois or ((identifiers or titles) and not searched))
        return (
            "preprint" if searched & identifiers and not dois else "title_only" if searched & titles else ""
        )

    def conclude(self) -> ListFindings:
        if isinstance(self._source, NoticeList):
            log.info(
                "read %s of %s: %s gained a notice, %s a possible one, and %s more %s checked by DOI%s",
                counted(self._source.file.entries, "entry", "entries"),
                self.file.name,
                counted(self._noticed, "work"),
                f"{self._possible:,}",
                f"{self._checked:,}",
                "was" if self._checked == 1 else "were",
                f", as of {self.as_of}" if self.as_of else "",
            )
        elif self._added_since:
            log.warning(
                "%s not checked against %s, as added or identified since; give that list again",
                counted(self._added_since, "work is", "works are"),
                self.file.name,
            )
        return ListFindings(self.file, self.as_of, frozenset(self._rows), frozenset(self._looked_up))


def _marking_shared_dois(rows: list[NoticeRow]) -> list[NoticeRow]:
    titles = defaultdict(list)
    for row in rows:
        if row.doi and row.title:
            titles[row.doi].append(row.title)
    shared = {doi for doi, texts in titles.items() if len(texts) > 1 and name_different_works(texts)}
    return [structs.replace(row, shares_doi=True) if row.doi in shared else row for row in rows]


def look_up(space: Workspace, lists: Sequence[NoticeList | ListFindings], iris: Iris) -> list[ListFindings]:
    """Fill the tables from which the works' standing is settled."""
    has_files = any(isinstance(source, NoticeList) for source in lists)
    sieve = Sieve((), (key for (key,) in space.rows("SELECT letters FROM keys"))) if has_files else None
    by_file = {search.file: search for search in (_Search(source, sieve) for source in lists)}
    searches = {file_iri(iris, file): search for file, search in sorted(by_file.items())}
    with (
        space.filling("listed_notices", **LISTED_NOTICE_COLUMNS) as add_notice,
        space.filling("lookups", **LOOKUP_COLUMNS) as add_lookup,
    ):
        for work in map(_Work._make, space.rows(_WORKS)):
            hits = {iri: search.hits(work) for iri, search in searches.items()}
            for iri, search in searches.items():
                if (reason := search.outcome(work, hits[iri])) != "":
                    add_lookup((work.target, iri, reason))
                for hit in hits[iri]:
                    row = hit.row
                    notice = Notice(
                        row.kind,
                        search.file.name,
                        _in_words(hit),
                        row.date.isoformat() if row.date else None,
                        row.reasons,
                        row.notice_doi,
                        iri,
                        not hit.is_certain,
                        entry_iri(iris, search.file, row),
                        _is_lifted(hit, (other for found in hits.values() for other in found)),
                    )
                    add_notice((hit.member, hit.basis, pack_notice(notice)))
    return [search.conclude() for search in searches.values()]


def _is_lifted(hit: _Hit, others: Iterable[_Hit]) -> bool:
    """Only a later reinstatement lifts a notice, and one that may be another work's lifts no certain one."""
    return hit.row.kind in _LIFTED and any(
        other.row.kind == "reinstatement"
        and bool(hit.row.date and other.row.date and other.row.date > hit.row.date)
        and (other.is_certain if hit.is_certain else other.row.doi == hit.row.doi)
        for other in others
    )


def _in_words(hit: _Hit) -> str:
    row = hit.row
    return "".join(
        [
            "" if hit.is_certain else "possible ",
            NOTICE_KINDS[row.kind],
            f" on {row.date}" if row.date else "",
            f": {'; '.join(row.reasons)}" if row.reasons else "",
            f" (doi:{row.notice_doi})" if row.notice_doi else "",
        ]
    )
