"""A dump's folder appears whole or not at all, and replaces nothing but a dump."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import portalocker

from pith2rdf.dumps import layout
from pith2rdf.dumps.checksums import CHECKSUMS, DESKTOP_LITTER, SIGNATURE, differences, entries
from pith2rdf.errors import InputError, OutputError, UsageError
from pith2rdf.questions.catalogue import QUESTIONS

_LOCK = "lock"
_REPLACED = "replaced"
_MOST_NAMED = 5


class Workshop(NamedTuple):
    draft: Path
    """Becomes the dump."""
    scratch: Path
    """On the same disk, so that what is made there can be renamed into the draft."""


def output_folder(output: str | os.PathLike[str]) -> Path:
    if os.fspath(output) in ("", "-"):
        raise UsageError("a dump is a folder, so it cannot go to standard output; name one")
    try:
        # DuckDB can open no other paths.
        str(Path(output).resolve()).encode()
    except UnicodeEncodeError as error:
        raise UsageError(f"the path of {output} is not valid Unicode; name another folder") from error
    return Path(output)


@contextmanager
def whole_folder(output: Path, force: bool) -> Iterator[Workshop]:
    """The work is done in a hidden sibling of a fixed name, so that the next run clears what a kill left."""
    target = output.resolve()
    sibling = target.parent / f".{target.name[:100]}.pith2rdf-draft"
    made = Workshop(sibling / "dump", sibling / "scratch")
    try:
        with locked(sibling, output):
            try:
                _clear(sibling, target)
                _refuse_losing(output, force)
                for folder in made:
                    folder.mkdir()
                yield made
                flush(made.draft)
                # Hours may have passed.
                _refuse_losing(output, force)
                if target.exists():
                    shutil.copymode(target, made.draft)
                    target.rename(sibling / _REPLACED)
                made.draft.rename(target)
            finally:
                _clear(sibling, target)
    except OSError as error:
        raise OutputError(
            f"{output}: cannot be written: {error.strerror or error}; nothing was changed. "
            f"A dump is made in {target.parent}, which must exist, and needs room there and in TMPDIR"
        ) from error


@contextmanager
def locked(sibling: Path, output: Path) -> Iterator[None]:
    sibling.mkdir(exist_ok=True)
    lock = portalocker.Lock(sibling / _LOCK, fail_when_locked=True)
    try:
        lock.acquire()
    except portalocker.AlreadyLocked as error:
        raise OutputError(
            f"{output} is being written by another dump or publish; wait for it to end"
        ) from error
    except portalocker.LockException as error:
        raise OutputError(f"{sibling} cannot be locked: {error}; use a file system that has locks") from error
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            (sibling / _LOCK).unlink()
            sibling.rmdir()


def _clear(sibling: Path, target: Path) -> None:
    replaced = sibling / _REPLACED
    # While the draft has not taken its place, the replaced dump is the only one.
    if replaced.exists() and (sibling / "dump").exists() and not target.exists():
        replaced.rename(target)
    for folder in (replaced, sibling / "scratch", sibling / "dump"):
        shutil.rmtree(folder, ignore_errors=True)


def flush(draft: Path) -> None:
    for path in filter(Path.is_file, draft.rglob("*")):
        with path.open("rb+") as file:
            os.fsync(file.fileno())


def _refuse_losing(output: Path, force: bool) -> None:
    if not output.exists():
        return
    if not output.is_dir() or (any(output.iterdir()) and not layout.is_dump(output)):
        raise OutputError(f"{output} exists and is no dump, so it is never replaced; name a new folder")
    if output.resolve().is_mount() or Path.cwd().is_relative_to(output.resolve()):
        raise OutputError(
            f"{output} cannot be replaced whole, as it is a mount point or holds the working folder; "
            "name a new folder, or run this from outside it"
        )
    if not any(output.iterdir()):
        return
    if not force:
        raise OutputError(f"{output} is a dump already; replace it with --force, or name a new folder")
    for kind, names in (
        ("are no part of a dump", _foreign_files(output)),
        ("were edited", _edited_files(output)),
    ):
        if names:
            more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
            raise OutputError(
                f"{output} holds files that {kind} and would be lost: "
                f"{', '.join(names[:_MOST_NAMED])}{more}. Move them out, or name a new folder"
            )


def _edited_files(dump: Path) -> list[str]:
    """Without its checksums, nothing can be told."""
    try:
        digests = layout.checksums_in(dump, None)
    except InputError:
        return []
    return [name for name in differences(dump, digests) if name in digests and (dump / name).exists()]


def _foreign_files(dump: Path) -> list[str]:
    """Being listed in SHA256SUMS is not enough: a publisher may add a file there and sign again."""
    own = {
        CHECKSUMS,
        SIGNATURE,
        layout.DESCRIPTION,
        layout.LANDING_PAGE,
        layout.ONTOLOGY_PAGE,
        layout.SOURCES,
        layout.CHANGES,
        layout.CITATION_FILE,
        layout.GIT_ATTRIBUTES,
    }
    own |= {*layout.COPIES, *map(layout.QUERY.format, QUESTIONS)}
    inner = {f"{folder}/any" for folder in layout.FOLDERS.values()}
    return [
        name
        for name in entries(dump, own | inner)
        if name not in own and not layout.DATA_FILE.fullmatch(name) and not DESKTOP_LITTER.fullmatch(name)
    ]
