"""Scanning on all cores: many small files by the batch, and a large one in parts."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path

from pith2rdf.batches import batched
from pith2rdf.documents.files import InputFile
from pith2rdf.documents.scanning import Piece, Span, scan, spans_of
from pith2rdf.errors import Problem
from pith2rdf.workers import Workers

_BYTES_PER_TASK = 16 * 2**20
_FILES_PER_TASK = 64
_TASKS_WORTH_PROCESSES = 8


def scan_files(files: Iterable[InputFile], scratch: Path, workers: Workers) -> Iterator[Piece | Problem]:
    """What `scan` gives for each file in turn."""
    for is_large, some in groupby(files, _is_large):
        if is_large:
            for file in some:
                yield from _scan_large(file, scratch, workers)
        else:
            tasks = batched(some, _FILES_PER_TASK)
            first = list(islice(tasks, _TASKS_WORTH_PROCESSES))
            many = len(first) == _TASKS_WORTH_PROCESSES
            for found in workers.map(partial(_scan_small, scratch), chain(first, tasks), large=many):
                yield from found


def _is_large(file: InputFile) -> bool:
    try:
        return Path(file.path).stat().st_size > _BYTES_PER_TASK
    except OSError:
        return False


def _scan_small(scratch: Path, files: list[InputFile]) -> list[Piece | Problem]:
    return [found for file in files for found in scan(file, scratch)]


def _scan_span(file: InputFile, scratch: Path, span: Span) -> list[Piece | Problem]:
    return list(scan(file, scratch, span))


def _scan_large(file: InputFile, scratch: Path, workers: Workers) -> Iterator[Piece | Problem]:
    if not (spans := spans_of(file, _BYTES_PER_TASK)):
        yield from scan(file, scratch)
    before = 0
    for found in workers.map(partial(_scan_span, file, scratch), spans, large=len(spans) > 2):
        yield from (one._replace(line=one.line + before) if one.line else one for one in found)
        # A part ends with a document, unless a limit stopped the reading or the file ends.
        if not found or isinstance(found[-1], Problem):
            return
        before += found[-1].line
