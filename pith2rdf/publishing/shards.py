"""Dividing graphs among shards, and writing a shard in each format."""

from pathlib import Path
from secrets import token_hex

from pith2rdf.compression import compressing
from pith2rdf.pipeline.entries import Rdf, Recipe
from pith2rdf.writers import writer_for


class Division:
    """Graphs, in order, divided among shards of at most `limit` bytes. A larger one stands alone."""

    def __init__(self, limit: float) -> None:
        self.shards: list[list[Rdf]] = []
        self._limit = limit
        self._filled = 0

    def add(self, graph: Rdf) -> None:
        if not self.shards or self._filled + graph.size > self._limit:
            self.shards.append([])
            self._filled = 0
        self._filled += graph.size
        self.shards[-1].append(graph)


def write_shard(recipe: Recipe, compression: str, task: tuple[list[Rdf], bool]) -> dict[str, Path]:
    """A file a format, each one compressed stream: some readers silently stop after the first of several."""
    assert recipe.spool
    graphs, holds_links = task
    # Named afresh by each attempt, as a worker that was given up for lost may still be writing.
    stem = recipe.spool / token_hex(16)
    files = {format: stem.with_suffix(f".{format}") for format in recipe.formats}
    for position, (format, path) in enumerate(files.items()):
        with path.open("xb") as file, compressing(file, compression) as stream:
            writer = writer_for(format, recipe.iris, holds_links)
            writer.write(stream, (graph.texts[position].read() for graph in graphs))
    return files
