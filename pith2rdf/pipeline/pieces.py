"""Every document of some inputs, where none has to win."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from pith2rdf.batches import batched
from pith2rdf.documents.files import Input, find_files
from pith2rdf.documents.indexing import scan_files
from pith2rdf.documents.scanning import Piece
from pith2rdf.errors import Problem
from pith2rdf.pipeline.stage import LARGE_BYTES
from pith2rdf.reporting import progress
from pith2rdf.scratch import Scratch, Shelf
from pith2rdf.workers import Workers

Result = TypeVar("Result")


def _each(job: Callable[[Piece], Result], pieces: list[Piece]) -> list[Result]:
    return list(map(job, pieces))


def map_pieces(
    job: Callable[[Piece], Result], documents: list[Input], scratch: Scratch, workers: Workers
) -> Iterator[Result | Problem]:
    """What could not be scanned, and then the result for each document, in the order of the inputs."""
    pieces: Shelf[Piece] = scratch.shelf()
    problems: list[Problem] = []
    count = size = 0
    for found in scan_files(find_files(documents, scratch.folder, problems.append), scratch.folder, workers):
        if isinstance(found, Problem):
            problems.append(found)
        else:
            pieces.extend([("", found)])
            count, size = count + 1, size + found.length
    yield from problems
    with progress("Verifying", count) as advance:
        for results in workers.map(partial(_each, job), batched(pieces, 32), large=size > LARGE_BYTES):
            advance(len(results))
            yield from results
