"""Files that appear whole or not at all."""

import io
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from secrets import token_hex
from typing import Any, BinaryIO

from pith2rdf.compression import compressing, compression_of, content_suffix
from pith2rdf.errors import OutputError
from pith2rdf.reporting import log

Destination = str | PathLike[str] | BinaryIO | None
"""A path, an open binary stream, or None or "-" for standard output."""


def path_of(destination: Destination) -> Path | None:
    return Path(destination) if isinstance(destination, str | PathLike) and destination != "-" else None


def format_by_extension(destination: Destination, formats: Mapping[str, str], default: str) -> str:
    """`formats` are by extension. A name without one, such as a device's, gets the default in silence."""
    suffix = content_suffix(path) if (path := path_of(destination)) else ""
    if suffix and suffix not in formats:
        advice = f"choose a format with -f, or with one of {', '.join(formats)}"
        log.warning("%s: the extension %s is unknown, so the format is %s; %s", path, suffix, default, advice)
    return formats.get(suffix, default)


def draft_of(path: Path) -> Path:
    """A hidden sibling, so that renaming it is atomic and a folder scan passes over what a kill leaves."""
    return path.with_name(f".{path.name[:100]}.{token_hex(4)}.part")


class _Draft(io.FileIO):
    """Has the system write to disk as the bytes come, so that the last fsync has little left to wait for."""

    _unsent = 0

    def write(self, data: Any) -> int:
        written = super().write(data)
        self._unsent += written
        if self._unsent > 2**24 and hasattr(os, "posix_fadvise"):
            os.posix_fadvise(self.fileno(), max(self.tell() - 2**27, 0), 0, os.POSIX_FADV_DONTNEED)
            self._unsent = 0
        return written


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes replace `path` only if the block ends without an error."""
    if path.exists() and not path.is_file():
        # A device or a pipe cannot be replaced; a folder is refused here.
        with _blaming(path), path.open("wb") as stream:
            yield stream
        return
    # Path.resolve raises RuntimeError on a loop of links.
    target = Path(os.path.realpath(path))
    draft = draft_of(target)
    try:
        with _blaming(path):
            with io.BufferedWriter(_Draft(draft, "xb")) as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(
            f"{path}: cannot be written: {error.strerror or error}; nothing was changed"
        ) from error


@contextmanager
def open_output(destination: Destination) -> Iterator[BinaryIO]:
    """A stream to the destination, compressed as a path's extension says."""
    if path := path_of(destination):
        with whole_file(path) as file, compressing(file, compression_of(path)) as stream:
            yield stream
    else:
        stream = (
            sys.stdout.buffer
            if destination is None or isinstance(destination, str | PathLike)
            else destination
        )
        yield stream
        stream.flush()
