"""A dump's list of the documents that it was made from."""

import csv
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pith2rdf.dumps.layout import SOURCES
from pith2rdf.mapping.description import timestamp
from pith2rdf.pipeline.entries import Entry
from pith2rdf.pipeline.stage import Stage
from pith2rdf.scratch import Shelf


class SourceRow(NamedTuple):
    kind: str
    arxiv_id: str
    as_of: str
    digest: str
    verification: str
    proved: str
    not_proved: str
    iri: str


def source_rows(stage: Stage, entries: Iterable[Entry]) -> Iterator[SourceRow]:
    """What was proved of a graph that comes from a dump is what that dump says of it."""
    earlier: Shelf[list[str]] = stage.scratch.shelf()
    for dump in (dump for dump in stage.dumps if SOURCES in dump.digests):
        with (dump.folder / SOURCES).open(encoding="utf-8", newline="") as file:
            earlier.extend((row[-1], row[4:7]) for row in csv.reader(file) if row)
    for entry in entries:
        as_of, digest, is_verified, document = entry.snapshot
        if checks := entry.checks:
            claims = "; ".join(checks.proved), "; ".join(checks.not_proved)
            verdict = [
                checks.outcome(),
                *(claims if is_verified else ("", "anything: it failed verification")),
            ]
        else:
            agreeing = (row for row in earlier[document] if (row[0] != "failed") == is_verified)
            verdict = next(agreeing, ["", "", "anything: the dump that it came from does not list it"])
        kind, paper = stage.iris.kind(entry.graph), entry.paper.removeprefix(stage.iris.paper(""))
        yield SourceRow._make([kind, paper, timestamp(as_of), f"sha256:{digest}", *verdict, document])
