"""An outside file: its lines, its digest, and the count of its sound and broken entries."""

import hashlib
import io
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, AnyStr, BinaryIO, TextIO

from msgspec import Struct

from pith2rdf.compression import DAMAGE, compression_of, decompressing
from pith2rdf.documents.decoding import XML_FORBIDDEN
from pith2rdf.errors import InputError, Problem
from pith2rdf.reporting import counted, log, visible

BLOCK = 1 << 16
"""About how much is read at a time: little enough to stay in the processor's cache."""
LONGEST_ENTRY = 16 << 20
MOST_SHOWN = 20


def one_line(text: str) -> str:
    """Text that every store can give back, with single spaces."""
    return XML_FORBIDDEN.sub("\ufffd", " ".join(text.split()))


class Credit(Struct, frozen=True, order=True):
    """What the graph says of a file."""

    name: str
    """Without its folder, which is nobody else's business."""
    sha256: str
    """Of the bytes on disk, compressed or not."""


class OutsideFile:
    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path)
        self.entries = 0
        """How many have been met, the broken ones too."""
        self.broken = 0
        self._first_broken: list[Problem] = []
        if self.path.exists() and not self.path.is_file():
            raise self.refusal("is a folder or a pipe; name a file")

    def refusal(self, message: str, line: int | None = None, advice: str = "") -> InputError:
        return InputError([Problem(str(self.path), message, line)], advice)

    def lacking(self, wanted: str, noun: str, found: Iterable[str]) -> InputError:
        names = [name[:40] for name in map(str.strip, found) if name]
        listed = ", ".join(names[:100]) + (", …" if len(names) > 100 else "")
        return self.refusal(f"{wanted}; the {noun} found are: {listed or 'none'}")

    def skip(self, line: int, cause: object) -> None:
        self.broken += 1
        if len(self._first_broken) < MOST_SHOWN:
            self._first_broken.append(Problem(str(self.path), f"skipped: {cause}", line))

    def warn_of_broken(self) -> None:
        for problem in sorted(self._first_broken, key=lambda problem: problem.line or 0):
            log.warning("%s", problem)
        if self.broken:
            shown = f", of which {MOST_SHOWN} are shown" if self.broken > MOST_SHOWN else ""
            count = counted(self.broken, "broken entry", "broken entries")
            log.warning("%s", Problem(str(self.path), f"skipped {count}{shown}"))

    def credit(self) -> Credit:
        with self._reading(), self.path.open("rb") as stream:
            return Credit(
                one_line(visible(self.path.name)), hashlib.file_digest(stream, "sha256").hexdigest()
            )

    def opening(self) -> str:
        """The first characters, by which the format is told."""
        with self.text() as stream:
            text = stream.read(BLOCK).lstrip()
        if not text:
            raise self.refusal("is empty")
        if "\0" in text[:8]:
            advice = 'Save a sheet as "CSV UTF-8". The name of a compressed file must end in .gz or .zst.'
            raise self.refusal("is not UTF-8 text", advice=advice)
        return text

    @contextmanager
    def binary(self) -> Iterator[BinaryIO]:
        with (
            self._reading(),
            self.path.open("rb", BLOCK) as raw,
            decompressing(raw, compression_of(self.path)) as stream,
        ):
            yield stream

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """Bytes that are not UTF-8 become U+FFFD, and so spoil their own entry alone."""
        with self.binary() as stream, io.TextIOWrapper(stream, "utf-8-sig", "replace") as text:
            yield text

    def blocks_of_lines(self) -> Iterator[list[str]]:
        """The lines, without their ends."""
        with self.text() as stream:
            yield from self._blocks(stream, "\n", BLOCK)

    def blocks_of_raw_lines(self) -> Iterator[list[bytes]]:
        """For JSON, whose decoder skips most of a line faster than that could be made text."""
        with self.binary() as stream:
            if stream.read(len(BOM_UTF8)) != BOM_UTF8:
                stream.seek(0)
            yield from self._blocks(stream, b"\n", 4 * BLOCK)

    def _blocks(self, stream: IO[AnyStr], end: AnyStr, size: int) -> Iterator[list[AnyStr]]:
        while block := stream.read(size):
            lines = block.split(end)
            if start := lines.pop():
                rest = stream.readline(LONGEST_ENTRY)
                if len(rest) == LONGEST_ENTRY:
                    raise self.too_long()
                lines.append(start + rest.removesuffix(end))
            yield lines

    def too_long(self, line: int | None = None) -> InputError:
        return self.refusal(f"has an entry of over {LONGEST_ENTRY >> 20} MiB, which is the limit", line)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            raise self.refusal(f"cannot be decompressed: {error}") from error
        except OSError as error:
            raise self.refusal(error.strerror or str(error)) from error
