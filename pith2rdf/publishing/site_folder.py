"""A site's folder, which others may keep files in too. A release and the pages that name it come last."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path

import msgspec

from pith2rdf.batches import batched
from pith2rdf.dumps.layout import is_dump
from pith2rdf.dumps.sites import PAGE, RELEASES, TURTLE, VERSIONS, versions_in
from pith2rdf.errors import InputError, OutputError, Problem
from pith2rdf.publishing.folder import Workshop, flush, locked
from pith2rdf.publishing.releasing import Packing
from pith2rdf.reporting import log
from pith2rdf.scratch import Shelf

_PACKING = f"{RELEASES}/PACKING"
_OURS = (PAGE, TURTLE, "id", "latest", RELEASES, "sitemap.xml", "static/icon.svg", "static/style.css")
_NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_MARK = b'<meta name="generator" content="pith2rdf">'
_NAMES_RELEASES = re.compile(r"(?:latest/|id/dataset/.*)?index\.\w+|sitemap[\d-]*\.xml").fullmatch


class SiteFolder:
    """Its methods are for the holder of the lock."""

    def __init__(self, folder: Path, work: Path) -> None:
        self.folder, self._work = folder, work
        self.workshop = Workshop(work / "dump", work / "scratch")
        self._waiting: list[str] = []
        """Files that are drafted, each under its place in this list, and change with the commit."""

    def packing(self) -> Packing:
        """That of the last run."""
        if not (path := self.folder / _PACKING).exists():
            return Packing()
        try:
            return msgspec.json.decode(path.read_bytes(), type=Packing)
        except msgspec.DecodeError as error:
            raise InputError([Problem(str(path), f"is damaged ({error}); delete it")]) from error

    def write_pages(self, pages: Iterable[tuple[str, bytes]]) -> None:
        """Only those that differ are written. There are so many that pathlib would double the time."""
        (self.folder / RELEASES).mkdir(exist_ok=True)
        # From here on, the next run must know the folder as ours.
        (self.folder / VERSIONS).open("a").close()
        root = f"{self.folder}/"
        for folder, files in groupby(pages, lambda page: page[0].rpartition("/")[0]):
            is_new = _make_folder(root + folder)
            for name, content in files:
                if is_new and not _NAMES_RELEASES(name):
                    _create(root + name, content)
                else:
                    self._renew(name, content)

    def _renew(self, name: str, content: bytes) -> None:
        path = f"{self.folder}/{name}"
        with suppress(FileNotFoundError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
            # Our `.nojekyll` is empty, and any other serves as well.
            if (old := file.read()) == content or not content:
                return
            # A full disk may have left only the start of a page.
            if name.endswith(PAGE) and _MARK not in old and not content.startswith(old):
                log.warning("%s is no page of pith2rdf's, so it is left as it is", path)
                return
        draft = self._work / f"page-{len(self._waiting)}"
        draft.write_bytes(content)
        if _NAMES_RELEASES(name):
            self._waiting.append(name)
        else:
            draft.replace(path)

    def commit(self, packing: Packing, version: str | None) -> None:
        """With a `version`, the draft becomes the newest release. Every byte is written before any moves."""
        self._renew(_PACKING, msgspec.json.encode(packing) + b"\n")
        if version:
            listed = "".join(f"{one}\n" for one in (*versions_in(self.folder), version))
            (self._work / VERSIONS).parent.mkdir()
            (self._work / VERSIONS).write_bytes(listed.encode())
            flush(self._work / RELEASES)
            flush(self.workshop.draft)
            self.workshop.draft.rename(self.folder / RELEASES / version)
            (self._work / VERSIONS).replace(self.folder / VERSIONS)
        for place, name in enumerate(self._waiting):
            (self._work / f"page-{place}").replace(self.folder / name)

    def remove_other_pages(self, names: Shelf[bool]) -> None:
        """Ours that are not in `names`. They would go on showing a standing that nothing keeps up to date."""
        for path in self.folder.glob("sitemap-*.xml"):
            if _NAMES_RELEASES(path.name) and not names[path.name] and b"/id/" in path.read_bytes():
                path.unlink()
        start = len(str(self.folder / "id")) - len("id")
        for folder, _, files in os.walk(self.folder / "id"):
            is_other = PAGE in files and not names[f"{folder[start:].replace(os.sep, '/')}/{PAGE}"]
            if is_other and _MARK in (page := Path(folder, PAGE)).read_bytes():
                page.with_name(TURTLE).unlink(missing_ok=True)
                page.unlink()
                with suppress(OSError):
                    os.removedirs(folder)

    def tidy(self) -> None:
        """List a release that a kill left in its place, whole but unlisted, and drop any other work."""
        versions = versions_in(self._work)
        if versions and not self.workshop.draft.exists():
            (self._work / VERSIONS).replace(self.folder / VERSIONS)
        for folder in (self._work / RELEASES, *self.workshop):
            shutil.rmtree(folder, ignore_errors=True)
        for path in (*self._work.glob("page-*"), self._work / ".gitignore"):
            path.unlink(missing_ok=True)


def _make_folder(path: str) -> bool:
    """Returns whether it is new."""
    try:
        os.mkdir(path)  # noqa: PTH102
    except FileExistsError:
        return False
    except FileNotFoundError:
        Path(path).mkdir(parents=True)
    return True


def _create(path: str, content: bytes) -> None:
    file = os.open(path, _NEW_FILE, 0o666)
    try:
        while content:
            content = content[os.write(file, content) :]
    finally:
        os.close(file)


def noting(pages: Iterable[tuple[str, bytes]], names: Shelf[bool]) -> Iterator[tuple[str, bytes]]:
    """The same pages. `names` gets what `remove_other_pages` must keep."""
    for some in batched(pages, 100):
        names.extend((name, True) for name, _ in some if not name.endswith(TURTLE))
        yield from some


@contextmanager
def open_site(folder: Path) -> Iterator[SiteFolder]:
    """The work is done in a hidden folder within the site, so that the next run clears what a kill left."""
    if folder.exists() and not (folder / VERSIONS).exists():
        _refuse_taking(folder)
    elif folder.exists() and (folder / VERSIONS).read_bytes() and not versions_in(folder):
        raise InputError([Problem(str(folder / VERSIONS), "is damaged; give it a line for each release")])
    work = folder / ".pith2rdf-draft"
    is_new, site = not folder.exists(), SiteFolder(folder, work)
    try:
        folder.mkdir(exist_ok=True)
        with locked(work, folder):
            try:
                site.tidy()
                (work / ".gitignore").write_bytes(b"*\n")
                for one in site.workshop:
                    one.mkdir()
                yield site
            finally:
                site.tidy()
    except OSError as error:
        raise OutputError(
            f"{error.filename or folder}: cannot be written: {error.strerror or error}. "
            "The releases are whole; make room or mend that, and run again to complete the site"
        ) from error
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def _refuse_taking(folder: Path) -> None:
    if not folder.is_dir() or is_dump(folder):
        raise OutputError(f"{folder} is a file or a dump, and no site; name another folder")
    # A kill may have left our folder of releases empty.
    taken = [name for name in _OURS if (folder / name).is_file() or any((folder / name).glob("*"))]
    if taken:
        raise OutputError(
            f"{folder} is no site of pith2rdf's, and has {', '.join(taken)}, which a site would replace; "
            "name a new folder, which may be within it"
        )
