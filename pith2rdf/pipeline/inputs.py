"""Sorting what the user names into Pith's documents, RDF files and dumps."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, cast

from pith2rdf.compression import content_suffix
from pith2rdf.documents.files import (
    DOCUMENT_SUFFIXES,
    Input,
    InputFile,
    Inputs,
    StrPath,
    as_file,
    each_input,
    folder_of,
    walk,
)
from pith2rdf.documents.rdf_files import RDF_SUFFIXES, RdfFile, as_rdf
from pith2rdf.dumps.layout import Dump
from pith2rdf.dumps.obtaining import names_dump
from pith2rdf.errors import StoreError
from pith2rdf.mapping.iris import Iris


class SortedInputs(NamedTuple):
    documents: list[Input | InputFile]
    rdf: list[RdfFile]
    dumps: list[StrPath]


def split_dumps(inputs: Inputs) -> tuple[list[Input], list[StrPath]]:
    """The inputs that name no dumps, and those that do."""
    others: list[Input] = []
    dumps: list[StrPath] = []
    for named in each_input(inputs):
        (dumps if names_dump(named) else others).append(cast(StrPath, named))
    return others, dumps


def sort_inputs(inputs: Inputs, scratch: Path) -> SortedInputs:
    """A folder's RDF files count only where it has no documents, as they are often made from them."""
    others, dumps = split_dumps(inputs)
    found = SortedInputs([], [], dumps)
    for named in others:
        folder = folder_of(named)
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


def common_base(base: str | None, dumps: Sequence[Dump]) -> str | None:
    bases = {dump.base for dump in dumps} | ({Iris(base).base} if base else set())
    if len(bases) > 1:
        raise StoreError(
            f"a dump keeps the base that it was made with, and these differ: {', '.join(sorted(bases))}"
        )
    return min(bases, default=None)


def files_read_in(folder: Path) -> list[Path]:
    found = walk(folder, lambda problem: None)
    return _only_rdf_in(folder) or [path for path in found if content_suffix(path) in DOCUMENT_SUFFIXES]
