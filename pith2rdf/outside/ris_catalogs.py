"""Catalogues in RIS."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from pith2rdf.batches import batched
from pith2rdf.outside.entries import Block, Written, block_of, page_range
from pith2rdf.outside.files import LONGEST_ENTRY, OutsideFile

# rispy wants exactly two spaces before the hyphen and one after it, which not every program writes.
_TAGGED = re.compile(r"[\ufeff\s]*+([A-Z][A-Z0-9])(?:\s\s[-–—]|\s[-–—](?!\S))\s?(.*)")
_TITLES, _DATES, _KEYS = ("TI", "T1", "CT", "BT"), ("PY", "Y1", "DA"), ("ID", "LB")
_VENUES = ("T2", "JF", "JO", "JA", "J2")
_LISTS = ("AU", "A1", "DO", "DI", "UR", "L2", "L3", "M3", "N1", "AN", "M1")
_TAGS = ("TY", "VL", "SP", "EP", *_TITLES, *_DATES, *_KEYS, *_VENUES, *_LISTS)


class RisCatalog:
    def __init__(self, file: OutsideFile) -> None:
        self._file = file

    def __iter__(self) -> Iterator[Block]:
        from rispy import RisParser

        parser = RisParser(
            mapping={tag: tag for tag in _TAGS},
            list_tags=_LISTS,
            delimiter_tags_mapping={},
            skip_unknown_tags=True,
        )
        for records in batched(self._records(), 500):
            self._file.entries += len(records)
            texts = ((line, "\n".join([*lines, "ER  - "])) for line, lines in records)
            yield block_of([_written(line, parser.parse(text)[0]) for line, text in texts])

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        """Each after the line on which it starts. rispy would drop or merge one without TY or ER."""
        first, size, lines = 0, 0, list[str]()
        for number, line in enumerate(chain.from_iterable(self._file.blocks_of_lines()), 1):
            tagged = _TAGGED.match(line)
            tag = tagged[1] if tagged else None
            if tag in ("TY", "ER") and lines:
                yield first, lines
                lines = []
            if tagged and tag != "ER":
                if not lines:
                    first, size, lines = number, 0, [] if tag == "TY" else ["TY  - "]
                lines.append(f"{tag}  - {tagged[2]}")
            elif lines:
                lines.append(f"      {line}")
            if lines and (size := size + len(line) + 1) > LONGEST_ENTRY:
                raise self._file.too_long(first)
        if lines:
            yield first, lines


def _written(line: int, record: dict[str, Any]) -> Written:
    def first(*tags: str) -> str:
        return next(filter(None, (record.get(tag, "").strip() for tag in tags)), "")

    def every(*tags: str) -> list[str]:
        return [text for tag in tags for text in record.get(tag, ())]

    return Written(
        line,
        first(*_KEYS),
        first(*_TITLES),
        first(*_DATES),
        " ".join(every("DO", "DI")),
        "",
        [*every("UR", "L2", "L3", "M3", "AN", "M1", "N1"), first("VL"), first(*_VENUES)],
        every("AU") or every("A1"),
        first(*_VENUES) or (first("BT") if first("TI", "T1", "CT") else ""),
        first("TY"),
        first("VL"),
        page_range(first("SP"), first("EP")),
    )
