"""Catalogues in RIS."""

import re
from collections.abc import Iterator

from pith2rdf.outside.entries import Block, Written, block_of, places_of
from pith2rdf.outside.files import OutsideFile

# rispy wants exactly two spaces before the hyphen and one after it, which not every program writes.
_TAG = re.compile(r"[\ufeff\s]*+([A-Z][A-Z0-9])(?:\s\s[-–—]|\s[-–—](?!\S))\s?")
RECORD_START = re.compile(r"^[\ufeff \t]*+TY\s{1,2}[-–—]", re.MULTILINE)
_PLACES = places_of(
    key="ID LB",
    type="TY",
    title="TI T1 CT BT",
    date="PY Y1 DA",
    doi="DO DI",
    elsewhere="UR L2 L3 M3 AN M1 N1 VL T2 JF JO JA J2",
    authors="AU A1",
    venue="T2 JF JO JA J2 BT",
    volume="VL",
    pages="SP",
    last_page="EP",
)
_LISTS = ["AU", "A1", "DO", "DI", "UR", "L2", "L3", "M3", "N1", "AN", "M1"]


def ris_blocks(file: OutsideFile) -> Iterator[Block]:
    from rispy import RisParser

    tags = {tag: tag for some in _PLACES.values() for tag in some}
    parser = RisParser(mapping=tags, list_tags=_LISTS, delimiter_tags_mapping={}, skip_unknown_tags=True)
    for first, text in file.pieces(RECORD_START):
        records = [(line, "\n".join([*lines, "ER  - "])) for line, lines in _records(first, text)]
        file.entries += len(records)
        yield block_of([Written(line, _PLACES, parser.parse(record)[0].get) for line, record in records])


def _records(first: int, text: str) -> list[tuple[int, list[str]]]:
    """Each after the line on which it starts. rispy would drop or merge one without TY or ER."""
    records, is_open = list[tuple[int, list[str]]](), False
    for number, line in enumerate(text.split("\n"), first):
        if not (tag := _TAG.match(line)):
            if is_open:
                records[-1][1].append(f"      {line}")
            continue
        if tag[1] == "TY" or not (is_open or tag[1] == "ER"):
            records.append((number, [] if tag[1] == "TY" else ["TY  - "]))
        if is_open := tag[1] != "ER":
            records[-1][1].append(f"{tag[1]}  - {line[tag.end() :]}")
    return records
