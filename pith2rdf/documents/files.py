"""From what the user names to files on disk."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any, NamedTuple

from pith2rdf.compression import compression_of, content_suffix
from pith2rdf.errors import InputError, Problem, UsageError
from pith2rdf.reporting import counted, log
from pith2rdf.scratch import needing_room

StrPath = str | PathLike[str]
Input = StrPath | Mapping[str, Any]
"""A file, a folder, "-" for standard input, or a document that is already parsed."""
Inputs = Input | Iterable[Input]

DOCUMENT_SUFFIXES = (".json", ".jsonl", ".ndjson", ".txt")
STORE_MARKER = "pith2rdf-store.json"


class InputFile(NamedTuple):
    """`name` is what messages call it; `path` can be opened again, by any process."""

    name: str
    path: str
    compression: str | None = None


def each_input(inputs: Inputs) -> list[Input]:
    named = [inputs] if isinstance(inputs, str | PathLike | Mapping) else list(inputs)
    if not named:
        raise UsageError("no input: name a file or a folder")
    return named


def folder_of(named: Input) -> Path | None:
    return Path(named) if not isinstance(named, Mapping) and named != "-" and Path(named).is_dir() else None


def as_file(named: Input, scratch: Path) -> InputFile:
    """What can be read only once is copied, because inputs are indexed before they are converted."""
    if isinstance(named, Mapping):
        try:
            text = json.dumps(dict(named)).encode()
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError([Problem("<document>", f"is not JSON: {error}")]) from error
        return InputFile("<document>", _spool(lambda copy: copy.write(text), scratch))
    if named == "-":
        return InputFile("<stdin>", _spool(lambda copy: shutil.copyfileobj(sys.stdin.buffer, copy), scratch))
    path = Path(named)
    if not path.exists():
        raise InputError([Problem(str(path), "no such file or folder")])
    if path.is_file():
        return InputFile(str(path), str(path.resolve()), compression_of(path))
    with path.open("rb") as pipe:
        copied = _spool(lambda copy: shutil.copyfileobj(pipe, copy), scratch)
    return InputFile(str(path), copied, compression_of(path))


def _spool(fill: Callable[[IO[bytes]], object], scratch: Path) -> str:
    with needing_room(scratch), NamedTemporaryFile(dir=scratch, delete=False) as copy:
        fill(copy)
    return copy.name


def walk(folder: Path, on_problem: Callable[[Problem], None]) -> Iterator[Path]:
    """Every file that is neither hidden nor part of a store, at any depth, in name order."""
    seen = {folder.resolve()}

    def report(error: OSError) -> None:
        on_problem(Problem(str(error.filename), f"cannot be read: {error.strerror}"))

    for parent, folders, names in os.walk(folder, onerror=report, followlinks=True):
        inner, folders[:] = sorted(folders), []
        if STORE_MARKER in names:
            continue
        for name in inner:
            if not name.startswith(".") and (real := Path(parent, name).resolve()) not in seen:
                seen.add(real)
                folders.append(name)
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def find_files(
    inputs: Iterable[Input | InputFile], scratch: Path, on_problem: Callable[[Problem], None]
) -> Iterator[InputFile]:
    for named in inputs:
        if isinstance(named, InputFile):
            yield named
        elif folder := folder_of(named):
            yield from _documents_in(folder, on_problem)
        else:
            yield as_file(named, scratch)


def _documents_in(folder: Path, on_problem: Callable[[Problem], None]) -> Iterator[InputFile]:
    found = others = 0
    for path in walk(folder, on_problem):
        # A broken link is taken, so that it is reported; a pipe would block.
        if content_suffix(path) in DOCUMENT_SUFFIXES and (path.is_file() or not path.exists()):
            found += 1
            yield InputFile(str(path), str(path.absolute()), compression_of(path))
        else:
            others += 1
    wanted = ", ".join(DOCUMENT_SUFFIXES)
    if not found:
        on_problem(Problem(str(folder), f"holds no documents: no file in it ends in {wanted}"))
    elif others:
        log.info("%s: passed over %s not ending in %s", folder, counted(others, "file"), wanted)
