"""The sheets, catalogues and lists that one command is given, and what they change in what was brought."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from pith2rdf.brought.decisions import Decision, canonical, pair_of
from pith2rdf.brought.findings import Findings, ListFindings, Outside
from pith2rdf.brought.state import Brought
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.files import Credit
from pith2rdf.outside.notices import NoticeList
from pith2rdf.reporting import counted, log


class Given(NamedTuple):
    """Decisions add to the owner's. Catalogues take the place of the owner's, and so do lists."""

    sheets: Sequence[list[Decision]] = ()
    catalogs: Sequence[Catalog] = ()
    lists: Sequence[NoticeList] = ()
    cleared: Collection[str] = ()
    """Of "decisions", "catalogs" and "lists", those that start afresh."""

    def applied_to(self, held: Brought) -> Brought:
        """All but the findings of its files, which only linking gives."""
        held = held.without_any(*self.cleared)
        own = held.own
        for sheet in self.sheets:
            own = own.deciding(sheet)
        pairs = {pair_of(one) for sheet in self.sheets for one in sheet}
        if self.sheets and (lacking := sum(pair_of(one) not in pairs for one in held.decisions)):
            kept = counted(lacking, "kept decision")
            log.info("the sheets lack %s, still in force; --clear-overrides starts afresh", kept)
        replaced = [kind for kind in ("catalogs", "lists") if getattr(self, kind)]
        return held._replace(own=structs.replace(own, **dict.fromkeys(replaced, frozenset())))

    def placed(self, decisions: Iterable[Decision]) -> list[Decision]:
        """The same decisions, with the file and line of those that a sheet has, for messages."""
        in_sheets = {canonical(one): one for sheet in self.sheets for one in sheet}
        return sorted(
            (in_sheets.get(one, one) for one in decisions), key=lambda one: (one.file, one.line or 0)
        )

    def _files(self) -> set[Credit]:
        return {one.file.credit() for one in self.catalogs} | {one.file.credit() for one in self.lists}

    def outside(self, kept: Brought) -> Outside:
        """A file that is given is read again, even if a dump brought it too."""
        catalogs, lists = kept.findings
        files = self._files() if catalogs or lists else ()
        return Outside(
            [*(one for one in catalogs if one.file not in files), *self.catalogs],
            [*(one for one in lists if one.file not in files), *self.lists],
        )

    def with_findings(self, kept: Brought, found: Findings, covers: Iterable[str]) -> Brought:
        """`covers` is what the catalogues were searched for."""
        own, files = kept.own, self._files()
        if self.catalogs:
            searched = frozenset(covers)
            catalogs = (structs.replace(one, covers=searched) for one in found.catalogs if one.file in files)
            own = structs.replace(own, catalogs=frozenset(catalogs))
        if self.lists:
            own = structs.replace(own, lists=frozenset(one for one in found.lists if one.file in files))
        return kept._replace(own=own)

    def losses(self, before: Brought, after: Brought, holder: str = "the store") -> Iterator[str]:
        """Warnings of what gave way to other files. Clearing is meant, and gets none."""
        old, new = before.without_any(*self.cleared).findings, after.findings
        for name in sorted({one.file.name for one in old.catalogs} - {one.file.name for one in new.catalogs}):
            yield f"what matched in {name} is replaced; to keep it, give that catalogue too"
        files, notices = {one.file for one in new.lists}, _notices_in(new.lists)
        newest = max(filter(None, (one.as_of for one in new.lists)), default=None)
        for gone in (one for one in old.lists if one.file not in files):
            if gone.as_of and newest and gone.as_of > newest:
                yield f"{gone.file.name}, as of {gone.as_of}, is replaced by an older list"
            if lost := len(_notices_in([gone]) - notices):
                notice = counted(lost, "notice")
                yield f"{holder} loses {notice} from {gone.file.name}; to keep them, give that list too"


def _notices_in(lists: Iterable[ListFindings]) -> set[tuple[str | None, str | None]]:
    return {(row.doi or row.arxiv_id or row.title, row.kind) for one in lists for row in one.entries}
