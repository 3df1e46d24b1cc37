"""An outside file or folder: its lines, its digest, and the count of its sound and broken entries."""

import hashlib
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO, AnyStr, BinaryIO, TextIO

from msgspec import Struct

from pith2rdf.compression import DAMAGE, SIGNATURES, compression_of, content_suffix, decompressing
from pith2rdf.documents.decoding import XML_FORBIDDEN
from pith2rdf.errors import InputError, Problem
from pith2rdf.reporting import counted, log, visible

BLOCK = 1 << 16
"""About how much is read at a time: little enough to stay in the processor's cache."""
LONGEST_ENTRY = 16 << 20
MOST_SHOWN = 20
MOST_BROKEN = 10_000
"""A file is refused once it has more broken entries than this, if they are most of its entries."""

# Hidden and temporary files, and those that describe a download
_NO_DATA = re.compile(r"[._]|~\$|(?:manifest|readme|licen[cs]e|release_notes|sha\d+sums)\b", re.IGNORECASE)
_PART_SUFFIX = re.compile(r"(?:\.(?:csv|tsv|tab|txt|json|jsonl|ndjson|bib|bibtex|ris|\d+))?")


def one_line(text: str) -> str:
    """Text that every store can give back, with single spaces."""
    return XML_FORBIDDEN.sub("\ufffd", " ".join(text.split()))


def _listed(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def _is_part(path: Path) -> bool:
    return bool(_PART_SUFFIX.fullmatch(content_suffix(path)))


def _contents(folder: Path) -> Iterator[Path]:
    try:
        for path in sorted(path for path in folder.iterdir() if not _NO_DATA.match(path.name)):
            yield from _contents(path) if path.is_dir() and not path.is_symlink() else [path]
    except OSError as error:
        raise InputError([Problem(str(folder), error.strerror or str(error))]) from error


class Credit(Struct, frozen=True, order=True):
    """What the graph says of a file."""

    name: str
    """Without its folder, which is nobody else's business."""
    sha256: str
    """Of the bytes on disk, compressed or not. For a folder, of what `sha256sum` prints for its parts."""


class OutsideFile:
    def __init__(self, path: str | PathLike[str], part: str | None = None) -> None:
        self.path = Path(path)
        self.part = part
        """Its path inside the folder that was named."""
        self.entries = 0
        """How many have been met, the broken ones too."""
        self.broken = 0
        self.problems: list[Problem] = []
        """The causes for the first few that are broken."""
        self._credit: Credit | None = None
        self.ends_within_line = False
        """Whether the last line has no end, as in a file that was cut off. Known once it is read."""
        if self.path.exists() and not (self.path.is_file() or (self.path.is_dir() and not part)):
            raise self.refusal("is a pipe, a device or a link to a folder; name a file or a folder")

    def parts(self) -> Iterator["OutsideFile"]:
        """The files to read. A part's counts are added to the folder's when the next is asked for."""
        if not self.path.is_dir():
            yield self
            return
        # Parallel programs often write an empty part.
        if not (parts := [part for part in self._parts() if part._start()]):
            raise self.refusal("is a folder with no CSV, JSON, BibTeX or RIS file to read")
        for part in parts:
            yield part
            self.entries += part.entries
            self.broken += part.broken
            self.problems = (self.problems + part.problems)[:MOST_SHOWN]

    def _parts(self) -> Iterator["OutsideFile"]:
        for path in filter(_is_part, _contents(self.path)):
            yield OutsideFile(path, path.relative_to(self.path).as_posix())

    def _start(self) -> bytes:
        with self.binary() as stream:
            return stream.read(4)

    @cached_property
    def unread(self) -> list[str]:
        """The names of a folder's files that are of no format that we read."""
        return (
            [path.name for path in _contents(self.path) if not _is_part(path)] if self.path.is_dir() else []
        )

    def warn(self, message: str, line: int | None = None) -> None:
        log.warning("%s", Problem(str(self.path), message, line))

    def refusal(self, message: str, line: int | None = None, advice: str = "") -> InputError:
        return InputError([Problem(str(self.path), message, line)], advice)

    def lacking(self, wanted: str, noun: str, found: Iterable[str]) -> InputError:
        names = [name[:40] for name in map(str.strip, found) if name]
        return self.refusal(f"{wanted}; the {noun} found are: {_listed(names, 100) or 'none'}")

    def skip(self, line: int, cause: object) -> None:
        self.broken += 1
        if len(self.problems) < MOST_SHOWN:
            self.problems.append(Problem(str(self.path), str(cause), line))
        if self.broken > MOST_BROKEN and 2 * self.broken > self.entries:
            message = f"most of its entries are broken, and over {MOST_BROKEN:,}, which is the limit"
            raise InputError([*self.problems[:3], Problem(str(self.path), message)])

    def warn_of_losses(self) -> None:
        for problem in sorted(self.problems, key=lambda problem: (problem.file, problem.line or 0)):
            log.warning("%s", Problem(problem.file, f"skipped: {problem.message}", problem.line))
        if self.broken:
            shown = f", of which {MOST_SHOWN} are shown" if self.broken > MOST_SHOWN else ""
            self.warn(f"skipped {counted(self.broken, 'broken entry', 'broken entries')}{shown}")
        if self.unread:
            names = _listed(self.unread, 3)
            self.warn(f"did not read {counted(len(self.unread), 'file')} of another format: {names}")

    def credit(self) -> Credit:
        if self._credit is None:
            name = self.path.resolve().name if self.path.name in ("", "..") else self.path.name
            self._credit = Credit(one_line(visible(name)), self._digest())
        return self._credit

    def _digest(self) -> str:
        if self.path.is_dir():
            lines = "".join(f"{part._digest()}  {part.part}\n" for part in self._parts())
            return hashlib.sha256(lines.encode(errors="surrogateescape")).hexdigest()
        with self._reading(), self.path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def opening(self) -> str:
        """The first characters, by which the format is told."""
        if (start := self._start()).startswith(SIGNATURES):
            if compression_of(self.path):
                raise self.refusal("is compressed twice; decompress it once")
            raise self.refusal("is compressed, so its name must end in .gz or .zst")
        if start == b"PK\x03\x04":
            raise self.refusal("is a workbook or a zip archive", advice='Save a sheet as "CSV UTF-8".')
        with self.text() as decoded:
            text = decoded.read(BLOCK).lstrip()
        if not text:
            raise self.refusal("is empty")
        if "\0" in text[:8]:
            raise self.refusal("is not UTF-8 text", advice='Save a sheet as "CSV UTF-8".')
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

    def pieces(self, start: re.Pattern[str]) -> Iterator[tuple[int, str]]:
        """Whole entries, a few hundred at a time, after the line on which they start."""
        first, length, lines = 1, 0, list[str]()
        for line in chain.from_iterable(self.blocks_of_lines()):
            if length > BLOCK and start.match(line):
                yield first, "\n".join(lines)
                first, length, lines = first + len(lines), 0, []
            lines.append(line)
            if (length := length + len(line) + 1) > LONGEST_ENTRY:
                raise self._too_long(first + len(lines) - 1)
        yield first, "\n".join(lines)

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
                    raise self._too_long()
                self.ends_within_line = not rest.endswith(end)
                lines.append(start + rest.removesuffix(end))
            yield lines

    def _too_long(self, line: int | None = None) -> InputError:
        return self.refusal(f"has an entry of over {LONGEST_ENTRY >> 20} MiB, which is the limit", line)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            raise self.refusal(f"cannot be decompressed: {error}") from error
        except OSError as error:
            raise self.refusal(error.strerror or str(error)) from error
