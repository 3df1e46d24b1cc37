"""Documents and dumps to RDF files, and to rdflib's graphs."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

from pith2rdf.brought.given import Given
from pith2rdf.documents.files import Inputs, StrPath
from pith2rdf.errors import UsageError
from pith2rdf.mapping.iris import DEFAULT_BASE
from pith2rdf.output import Destination, format_by_extension
from pith2rdf.pipeline.entries import Rdf, Recipe
from pith2rdf.pipeline.links_graph import linking
from pith2rdf.pipeline.request import Bringing, Request
from pith2rdf.pipeline.stage import Stage, staging
from pith2rdf.scratch import open_scratch
from pith2rdf.validation.engines import choose_engine
from pith2rdf.writers import RDF_BY_SUFFIX, writer_for
from pith2rdf.writers.framing import Frame
from pith2rdf.writers.rdflib_graphs import dataset_from, graph_from

if TYPE_CHECKING:
    from rdflib import Dataset, Graph


@dataclass(frozen=True)
class Conversion:
    """How many documents went into the output."""

    records: int
    bundles: int
    unverified: int
    """Kept with `keep_unverified`, and counted above too."""


def convert(
    inputs: Inputs,
    output: Destination = None,
    *,
    format: str | None = None,
    base: str = DEFAULT_BASE,
    validate: bool = False,
    links: bool = False,
    frame: StrPath | None = None,
    **options: Unpack[Bringing],
) -> Conversion:
    """Verify documents or dumps and write them as RDF, to a path, a binary stream or standard output.

    The format follows a path's extension unless it is given, and is otherwise Turtle.
    A path is written whole or not at all.
    """
    request = Request(inputs, options, Bringing, frame)
    format = format or format_by_extension(output, RDF_BY_SUFFIX, "jsonld" if frame else "turtle")
    if frame and format != "jsonld":
        raise UsageError(f"a frame shapes JSON-LD, not {format}; add -f jsonld or leave out --frame")
    if not links:
        request.refuse_bringing(" only; add --links")
    framing, given = Frame(frame) if frame else None, request.given
    with (
        request.open(output) as stream,
        open_scratch() as scratch,
        staging(scratch, request.inputs, base, request.reading) as stage,
    ):
        writer = writer_for(format, stage.iris, links)
        recipe = Recipe(stage.iris, (format,), choose_engine() if validate else None, evidence=links)
        graphs = (rdf.texts[0].read() for rdf in _graphs(stage, recipe, given if links else None))
        if framing:
            writer.write(whole := io.BytesIO(), graphs)
            stream.write(framing.apply(whole.getvalue()))
        else:
            writer.write(stream, graphs)
    counts = stage.tally.counts
    return Conversion(counts["record"], counts["bundle"], counts["unverified"])


def _graphs(stage: Stage, recipe: Recipe, given: Given | None) -> Iterator[Rdf]:
    yield from (entry.rdf for entry in stage.entries(recipe, "Converting") if entry.rdf)
    if given is not None:
        with linking(stage, given) as linked:
            yield from (rdf for _, rdf in linked.written(recipe))


def to_graph(
    inputs: Inputs, *, base: str = DEFAULT_BASE, links: bool = False, **options: Unpack[Bringing]
) -> "Graph":
    """Verify Pith's documents and return all their triples as one rdflib Graph."""
    convert(inputs, text := io.BytesIO(), format="ntriples", base=base, links=links, **options)
    return graph_from(text.getvalue())


def to_dataset(
    inputs: Inputs, *, base: str = DEFAULT_BASE, links: bool = False, **options: Unpack[Bringing]
) -> "Dataset":
    """Like `to_graph`, with a named graph for each document. Queries see the union of the graphs."""
    convert(inputs, text := io.BytesIO(), format="nquads", base=base, links=links, **options)
    return dataset_from(text.getvalue())
