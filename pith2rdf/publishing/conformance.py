"""A dump against the shapes."""

from pathlib import Path

from pyoxigraph import RdfFormat, parse, serialize

from pith2rdf.dumps.layout import DESCRIPTION, DESCRIPTION_SHAPES, LEAN, Dump
from pith2rdf.scratch import Scratch
from pith2rdf.validation.engines import engine_for
from pith2rdf.validation.files import validate_files
from pith2rdf.validation.report import ValidationReport
from pith2rdf.workers import Workers


def validate_description(folder: Path, report: ValidationReport) -> None:
    path = (folder / DESCRIPTION).absolute()
    triples = list(parse(path=path, base_iri=path.as_uri()))
    report.triples += len(triples)
    text = serialize(triples, format=RdfFormat.N_TRIPLES) or b""
    report.faults += engine_for(report.engine, DESCRIPTION_SHAPES).faults(text)


def validate_dump(dump: Dump, report: ValidationReport, scratch: Scratch, workers: Workers) -> None:
    """By our shapes, not the copies in the dump. Each dump is a graph apart, as links do not merge."""
    validate_description(dump.folder, report)
    validate_files([*dump.shards, dump.links, *dump.brought_files], report, scratch, workers)
    # Its works have the IRIs of the full graph's, and other shapes. Where nothing is cited, it is empty.
    if lean := [file for file in dump.triple_files(LEAN) if any(file.quads())]:
        validate_files(lean, report, scratch, workers)
