"""What the linker is told beside the documents."""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import NamedTuple

from pith2rdf.brought.decisions import Decision, decisions_from_json, decisions_to_json
from pith2rdf.brought.findings import CatalogFindings, Findings, ListFindings, Outside, findings_in
from pith2rdf.brought.overrides import read_overrides
from pith2rdf.documents.files import StrPath
from pith2rdf.errors import InputError
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.notices import NoticeList
from pith2rdf.reporting import counted, log

Paths = StrPath | Iterable[StrPath] | None


class Advice(NamedTuple):
    """Each part is None where the user gave no such file."""

    decisions: list[Decision] | None = None
    catalogs: Sequence[Catalog | CatalogFindings] | None = None
    lists: Sequence[NoticeList | ListFindings] | None = None

    @property
    def outside(self) -> Outside:
        return Outside(self.catalogs or (), self.lists or ())

    def keeping(self, held: Sequence[Node]) -> "Advice":
        """What the user did not give comes from the links of a store or of dumps: link sets and findings."""
        decisions, catalogs, lists = self
        if decisions is None:
            decisions = list({decisions_to_json([one]): one for one in _decisions_in(held)}.values())
            if decisions:
                log.info(
                    "the links keep %s that came with the store or a dump",
                    counted(len(decisions), "override"),
                )
        found = findings_in(held) if catalogs is None or lists is None else Findings([], [])
        if catalogs is None:
            catalogs = found.catalogs
            _note_kept(found.catalogs, "matched", "--catalog")
        if lists is None:
            lists = found.lists
            _note_kept(found.lists, "checked", "--notices")
        return Advice(decisions, catalogs, lists)

    def made(self, held: Sequence[Node]) -> bool:
        """Never with a file to read, since that may match references that came after it was last read."""
        if decisions_to_json(self.decisions or ()) != decisions_to_json(_decisions_in(held)):
            return False
        if not any(self.outside):
            return not any("fileName" in node for node in held)
        is_kept = not any(isinstance(one, Catalog | NoticeList) for part in self.outside for one in part)
        return is_kept and tuple(self.outside) == tuple(part or () for part in findings_in(held))


def paths_in(*given: Paths) -> list[StrPath]:
    """For options that take one file or several."""
    return [path for some in given if some for path in ([some] if isinstance(some, str | PathLike) else some)]


def read_advice(overrides: StrPath | None, catalogs: Paths = None, notices: Paths = None) -> Advice:
    """A file of the wrong kind is refused here, before any document is read."""
    return Advice(
        read_overrides(overrides) if overrides else None,
        [Catalog(path) for path in dict.fromkeys(paths_in(catalogs))] or None,
        [NoticeList(path) for path in dict.fromkeys(paths_in(notices))] or None,
    )


def warn_of_replaced(held: Sequence[Node], findings: Findings) -> None:
    """Of what a store loses to other files. Clearing an option is meant, and gets no warning."""
    try:
        before = findings_in(held)
    except InputError:
        # Giving the files again is the cure for findings that cannot be read.
        return
    names = {catalog.file.name for catalog in findings.catalogs}
    for catalog in before.catalogs if names else ():
        if (name := catalog.file.name) not in names:
            log.warning("what matched in %s is replaced; to keep it, give that catalogue too", name)
    files, found = {one.file for one in findings.lists}, _notices_in(findings.lists)
    newest = max(filter(None, (one.as_of for one in findings.lists)), default=None)
    for old in before.lists if files else ():
        if old.as_of and newest and old.as_of > newest:
            log.warning("%s, as of %s, is replaced by an older list", old.file.name, old.as_of)
        if old.file not in files and (lost := len(_notices_in([old]) - found)):
            gone = counted(lost, "notice")
            log.warning("the store loses %s from %s; to keep them, give that list too", gone, old.file.name)


def _notices_in(lists: Iterable[ListFindings]) -> set[tuple[str | None, str]]:
    return {(row.doi or row.arxiv_id or row.title, row.kind) for one in lists for row in one.entries}


def _note_kept(findings: Sequence[CatalogFindings | ListFindings], verb: str, option: str) -> None:
    if findings:
        names = ", ".join(dict.fromkeys(one.file.name for one in findings))
        message = (
            "the links keep what was found in %s; references added since are not %s until you give %s again"
        )
        log.info(message, names, verb, option)


def _decisions_in(held: Iterable[Node]) -> list[Decision]:
    return [one for node in held if "decisions" in node for one in decisions_from_json(node["decisions"])]
