"""Sorting what the user names into Pith's documents, RDF files and dumps."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pith2rdf.compression import content_suffix
from pith2rdf.documents.files import (
    DOCUMENT_SUFFIXES,
    Input,
    InputFile,
    Inputs,
    as_file,
    each_input,
    folder_of,
    walk,
)
from pith2rdf.documents.rdf_files import RDF_SUFFIXES, RdfFile, as_rdf
from pith2rdf.dumps.layout import is_dump
from pith2rdf.errors import UsageError
from pith2rdf.output import Destination, path_of


class SortedInputs(NamedTuple):
    documents: list[Input | InputFile]
    rdf: list[RdfFile]
    dumps: list[Path]


def sort_inputs(inputs: Inputs, scratch: Path) -> SortedInputs:
    """A folder's RDF files count only where it has no documents, as they are often made from them."""
    found = SortedInputs([], [], [])
    for named in each_input(inputs):
        folder = folder_of(named)
        if folder and is_dump(folder):
            found.dumps.append(folder)
            continue
        files: list[Input] = [*_only_rdf_in(folder)] if folder else [named]
        if not files:
            found.documents.append(named)
        for file in (as_file(one, scratch) for one in files):
            if rdf := as_rdf(file):
                found.rdf.append(rdf)
            else:
                found.documents.append(file)
    return found


def _only_rdf_in(folder: Path) -> list[Path]:
    rdf = []
    for path in walk(folder, lambda problem: None):
        if content_suffix(path) in DOCUMENT_SUFFIXES:
            return []
        if content_suffix(path) in RDF_SUFFIXES:
            rdf.append(path)
    return rdf


def documents_only(inputs: Inputs) -> list[Input]:
    named = each_input(inputs)
    for folder in filter(None, map(folder_of, named)):
        if is_dump(folder):
            raise UsageError(
                f"{folder} is a dump, and this needs Pith's documents; `load`, `validate` and -d take dumps"
            )
    return named


def refuse_overwriting(output: Destination, inputs: list[Input]) -> None:
    target = path_of(output)
    if target and target.is_file():
        for named in inputs:
            if not isinstance(named, Mapping) and _is_read_from(Path(named), target):
                raise UsageError(f"{target} is also an input and would be lost; name another output")


def _is_read_from(named: Path, file: Path) -> bool:
    if named.is_dir():
        return content_suffix(file) in DOCUMENT_SUFFIXES and file.resolve().is_relative_to(named.resolve())
    return named.exists() and file.samefile(named)
