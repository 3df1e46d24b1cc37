"""Which of a catalogue's entries, out of millions, are worth showing to the linker.

An entry passes if it has one of the corpus's identifiers, or if its title resembles one of the corpus's: it
opens or closes with the same letters, and is mostly the same or holds the other. `Sieve.place_of` is that
rule. `Sieve.choose` only spares it the entries that cannot pass, by a few operations on whole columns.
"""

import re
import string
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, count

from rapidfuzz import fuzz, process

from pith2rdf.outside.entries import Block, CatalogEntry
from pith2rdf.titles.marks import CUES, split_mark
from pith2rdf.titles.markup import plain_text
from pith2rdf.titles.words import LONGEST_TITLE, words_of_plain_text

END, SHORT_END = 16, 9
"""How many letters at the start or the close of a title must be intact."""
SHORT = 2 * END + 2
"""In a shorter title than this, one slip could spoil both ends."""
LEAST_SIMILARITY = 80
MOST_ALIKE = 100
"""An opening or a close that more titles than this share is a stock phrase, and suggests none of them."""
MOST_ENTRIES = 50
"""An identifier or a title that draws more entries than this from one file names no single work."""

_NOT_LETTERS = re.compile(r"[\W_]+")
_LETTERS = (string.ascii_letters + string.digits).encode()
_UNUSUAL = b"\\<>&" + bytes(range(128, 256))
_SPACES_AND_SIGNS = bytes(set(range(1, 128)) - set(_LETTERS + _UNUSUAL))
_LOWER_OR_FLAG = bytes.maketrans(_LETTERS + _UNUSUAL, _LETTERS.lower() + b"?" * len(_UNUSUAL))
_FLAG = ord("?")
_MARKS = [cue.encode() for cue in CUES if cue.isascii()]

# Gives the identifier of a cell that holds one without debris, and "" for any other cell.
_PLAIN_IDENTIFIER = re.compile(
    r"""(?: https?://(?:doi\.org/(?:10\.48550/arxiv\.)?|arxiv\.org/abs/) | arxiv: | 10\.48550/arxiv\. | )
    ( 10\.(?!48550/|1101/[\d.]+v|(?:1093/[a-z]+|1063|1162)/[^/\0]*/\d{5})\d{4,9}
      (?:/(?!figures|tables|-)[a-z\d._()-]++)+ (?:(?<=\d)|(?<=[\d.-][a-z]))
    | (?:1[5-9]|[2-9]\d)\d\d\.\d{5} | (?:0[7-9]|1[0-4])\d\d\.\d{4} | [a-z-]+/\d{7} )(?:v\d+)?\0
    | [^\0]*\0""",
    re.VERBOSE | re.ASCII,
)
_MAY_HOLD_IDENTIFIER = re.compile(r"[.,/]\d|[^\0-~]")


def outline(title: str) -> bytes:
    """The letters and digits of the linker's words."""
    return bare("".join(words_of_plain_text(split_mark(plain_text(title[:LONGEST_TITLE]))[0])))


def outlines(titles: list[str]) -> list[bytes]:
    """`outline` for each. Most titles are ASCII without markup, and need only lose their case and signs."""
    text = _joined(titles).encode(errors="replace").translate(_LOWER_OR_FLAG, _SPACES_AND_SIGNS)
    for mark in _MARKS:
        text = text.replace(mark, b"?")
    quick = text.split(b"\0")[:-1]
    return (
        [outline(titles[at]) if _FLAG in one else one for at, one in enumerate(quick)]
        if _FLAG in text
        else quick
    )


def bare(key: str) -> bytes:
    return _NOT_LETTERS.sub("", key).encode()


def _joined(cells: list[str]) -> str:
    text = "\0".join([*cells, ""])
    return text if text.count("\0") == len(cells) else _joined([cell.replace("\0", "\1") for cell in cells])


def _by_end(titles: Iterable[bytes], end_of: Callable[[bytes, int], bytes]) -> dict[bytes, tuple[bytes, ...]]:
    alike = defaultdict(list)
    for title in titles:
        alike[end_of(title, END)].append(title)
        if SHORT_END < len(title) < SHORT + SHORT_END:
            alike[end_of(title, SHORT_END)].append(title)
    return {letters: tuple(some) if len(some) <= MOST_ALIKE else () for letters, some in alike.items()}


class Sieve:
    def __init__(self, identifiers: Iterable[str], keys: Iterable[str]) -> None:
        """Give it clean DOIs and arXiv ids, and the keys of titles."""
        self._identifiers = {*identifiers, ""}
        self._titles = set(map(bare, keys)) - {b""}
        in_order = sorted(self._titles)
        self._openings = _by_end(in_order, lambda title, size: title[:size])
        self._closes = _by_end(in_order, lambda title, size: title[-size:])

    def sift(self, entries: Iterable[CatalogEntry]) -> list[CatalogEntry]:
        """The entries that pass, without those that repeat an earlier one."""
        drawn: defaultdict[object, dict[object, CatalogEntry]] = defaultdict(dict)
        for entry in entries:
            if (place := self.place_of(entry)) and len(drawn[place]) <= MOST_ENTRIES:
                said = (
                    entry.title,
                    entry.year,
                    entry.doi,
                    entry.arxiv_id,
                    entry.is_retracted,
                    entry.withdrawal,
                )
                drawn[place].setdefault(said, entry)
        return [entry for some in drawn.values() if len(some) <= MOST_ENTRIES for entry in some.values()]

    def place_of(self, entry: CatalogEntry) -> object:
        """What in the corpus lets the entry pass, or None."""
        for identifier in (entry.arxiv_id, entry.doi):
            if identifier and identifier in self._identifiers:
                return identifier
        title = outline(entry.title or "")
        resembled = self._resembled(title)
        return resembled and (resembled, resembled == title)

    def choose(self, block: Block) -> Iterator[int]:
        yield from self.resembling(block.titles)
        for column in block.identifiers:
            if not (cells := list(filter(None, column))):
                continue
            plain = _PLAIN_IDENTIFIER.findall(_joined(cells).lower().replace("--", "–"))
            unsure = compress(cells, map(self._identifiers.__contains__, plain))
            if chosen := set(filter(_MAY_HOLD_IDENTIFIER.search, unsure)):
                yield from compress(count(), map(chosen.__contains__, column))

    def resembling(self, titles: list[str]) -> list[int]:
        """The places of the titles that resemble one of the corpus's."""
        openings, closes = self._openings, self._closes
        return [
            at
            for at, title in enumerate(outlines(titles))
            if (
                title[: (end := END if len(title) >= SHORT else SHORT_END)] in openings
                or title[-end:] in closes
            )
            and self._resembled(title)
        ]

    def _resembled(self, title: bytes) -> bytes | None:
        if title in self._titles:
            return title
        end = END if len(title) >= SHORT else SHORT_END
        alike = self._openings.get(title[:end], ()) + self._closes.get(title[-end:], ())
        for other in alike:
            if min(len(title), len(other)) >= END and (other in title or title in other):
                return other
        best = process.extractOne(title, alike, scorer=fuzz.ratio, score_cutoff=LEAST_SIMILARITY)
        return best[0] if best else None
