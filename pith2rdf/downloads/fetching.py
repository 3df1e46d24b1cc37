"""Downloading documents into a folder, which at every moment holds only whole, verified ones of ours."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pith2rdf.documents.decoding import MAX_BYTES, Unreadable
from pith2rdf.documents.files import InputFile
from pith2rdf.documents.reading import Checked, check, check_piece
from pith2rdf.documents.scanning import Piece, scan
from pith2rdf.downloads.targets import Target
from pith2rdf.errors import HttpError, InputError, Problem
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris
from pith2rdf.network import BUSY, Http, StatusError
from pith2rdf.output import whole_file
from pith2rdf.reporting import counted, log, progress

MOST_FAILURES_IN_A_ROW = 3
_ABSENT = (404, 410)
# Asking for the next file would be impolite or pointless.
_TURNED_AWAY = BUSY | {401, 403}


@dataclass
class Fetched:
    """What a run of `fetch` did."""

    downloaded: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    """Good files that were there already, and stay as they were."""
    missing: list[str] = field(default_factory=list)
    """The ids for which the server has no document."""
    skipped: list[Problem] = field(default_factory=list)
    """What was wrong with the documents that `skip_bad` passed over."""
    beyond_limit: int = 0
    """Papers that `depth` reached and `max_files` left out."""

    def __str__(self) -> str:
        parts = (
            f"downloaded {counted(len(self.downloaded), 'file')}",
            self.kept and f"kept {len(self.kept):,} already there",
            self.missing and f"{len(self.missing):,} not on the server",
        )
        return ", ".join(part for part in parts if part)


class Fetcher:
    """One run. A document that fails does not stop the others; a server that fails does."""

    def __init__(
        self, http: Http, source: str, folder: Path, trusted: Sequence[bytes], refresh: bool
    ) -> None:
        self._http, self._source, self._folder = http, source.rstrip("/"), folder
        self._trusted, self._refresh = trusted, refresh
        self._result = Fetched()
        self._failures: list[HttpError] = []
        self._failures_in_a_row = 0
        self._cautioned: set[str] = set()

    def run(self, named: list[Target], depth: int, max_files: int, skip_bad: bool) -> Fetched:
        """Breadth first, so that `max_files` cuts the farthest papers."""
        level, seen, room = named, set(named), max_files - len(named)
        for distance in range(depth + 1):
            reached: dict[Target, None] = {}
            with progress(f"Fetching at depth {distance}" if depth else "Fetching", len(level)) as advance:
                for target in level:
                    checked = self._visit(target, is_named=not distance)
                    if checked and distance < depth:
                        reached |= {other: None for other in _papers_in(checked) if other not in seen}
                    advance(1)
            seen.update(reached)
            level = list(reached)[:room]
            room -= len(level)
            self._result.beyond_limit += len(reached) - len(level)
        return self._conclude(max_files, skip_bad)

    def _visit(self, target: Target, is_named: bool) -> Checked | None:
        """The good document that the folder holds afterwards."""
        path = self._folder / target.file_name
        held = self._held(target, path)
        if (self._refresh or not held) and (fresh := self._download(target, is_named)):
            data, checked = fresh
            if not held or checked.document.as_of >= held.document.as_of:
                self._keep(path, data, over_bad=not held and path.exists())
                return checked
            log.warning("%s: the server's copy is older, so this one stays; delete it to take that one", path)
        if held:
            self._result.kept.append(path)
        return held

    def _held(self, target: Target, path: Path) -> Checked | None:
        found = list(scan(InputFile(str(path), str(path)), self._folder)) if path.is_file() else []
        if len(found) == 1 and isinstance(found[0], Piece) and found[0].slot == target.slot:
            checked = check_piece(found[0], self._trusted)
            if isinstance(checked, Checked) and not checked.checks.failures:
                return checked
        return None

    def _download(self, target: Target, is_named: bool) -> tuple[bytes, Checked] | None:
        url = self._source + target.address
        try:
            response = self._http.request(
                "GET", url, headers={"Accept": "application/json"}, max_bytes=MAX_BYTES, accept=_ABSENT
            )
        except HttpError as error:
            self._failures.append(error)
            self._failures_in_a_row += 1
            turned_away = isinstance(error, StatusError) and error.status in _TURNED_AWAY
            if turned_away or self._failures_in_a_row == MOST_FAILURES_IN_A_ROW:
                raise self._unfinished() from error
            return None
        self._failures_in_a_row = 0
        if response.status_code in _ABSENT:
            self._result.missing.append(target.name)
            # Many cited papers have no record, which is no fault of the run.
            if is_named:
                self._result.skipped.append(Problem(url, "is not on the server; check the id"))
            return None
        checked = self._verified(target, url, response.content)
        return (response.content, checked) if checked else None

    def _verified(self, target: Target, url: str, data: bytes) -> Checked | None:
        problems = self._result.skipped
        try:
            checked = check(data, self._trusted)
        except Unreadable as error:
            problems.append(Problem(url, error.message, path=error.path))
            return None
        if checked.document.slot != target.slot:
            other = checked.document.slot.replace("/", " ", 1)
            problems.append(Problem(url, f"is the {other}, not the {target.kind} that was asked for"))
            return None
        if checked.checks.failures:
            problems += [Problem(url, message, path=path) for path, message in checked.checks.failures]
            return None
        for kind, path in checked.cautions:
            if kind not in self._cautioned:
                self._cautioned.add(kind)
                log.warning("%s", Problem(url, kind, path=path))
        return checked

    def _keep(self, path: Path, data: bytes, over_bad: bool) -> None:
        if over_bad:
            # It may be someone's edit. Hidden, it is out of the way of every command.
            aside = path.with_name(f".{path.name}.bad")
            with whole_file(aside) as copy, path.open("rb") as bad:
                shutil.copyfileobj(bad, copy)
            log.warning("%s: is not a good copy of this document; set aside as %s", path, aside.name)
        with whole_file(path) as file:
            file.write(data)
        self._result.downloaded.append(path)

    def _unfinished(self) -> HttpError:
        advice = f"Unfinished: {self._result}. Run the same command again for the rest."
        return HttpError("\n".join(map(str, [*self._result.skipped, *self._failures, advice])))

    def _conclude(self, max_files: int, skip_bad: bool) -> Fetched:
        result = self._result
        if result.beyond_limit:
            log.warning(
                "left out %s at the limit of %s; raise --max-files to go on",
                counted(result.beyond_limit, "paper"),
                counted(max_files, "file"),
            )
        if self._failures:
            raise self._unfinished()
        if result.skipped and not skip_bad:
            advice = (
                f"These were not saved; {result}. Run again to retry them, or pass over them with --skip-bad."
            )
            raise InputError(result.skipped, advice)
        for problem in result.skipped:
            log.warning("skipped %s", problem)
        return result


def _papers_in(checked: Checked) -> list[Target]:
    """A record's arXiv references, then its citers; a bundle's own paper."""
    return [
        Target("record", node["arxivId"]) for node in describe(checked, Iris()) if "Paper" in node["type"]
    ]
