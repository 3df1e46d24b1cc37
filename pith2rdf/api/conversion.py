"""Documents and dumps to RDF files, and to rdflib's graphs."""

import io
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Unpack

from pith2rdf.documents.files import Inputs, StrPath, each_input
from pith2rdf.errors import UsageError
from pith2rdf.mapping.iris import DEFAULT_BASE
from pith2rdf.output import Destination, format_by_extension, open_output
from pith2rdf.pipeline.advice import Paths, paths_in, read_advice
from pith2rdf.pipeline.entries import Recipe
from pith2rdf.pipeline.inputs import Reading, refuse_overwriting
from pith2rdf.pipeline.stage import staging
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
    overrides: StrPath | None = None,
    catalogs: Paths = (),
    notices: Paths = (),
    frame: StrPath | None = None,
    **reading: Unpack[Reading],
) -> Conversion:
    """Verify documents or dumps and write them as RDF, to a path, a binary stream or standard output.

    The format follows a path's extension unless it is given, and is otherwise Turtle.
    A path is written whole or not at all.
    """
    named = each_input(inputs)
    catalogs, notices = paths_in(catalogs), paths_in(notices)
    refuse_overwriting(output, [*named, *paths_in(overrides, catalogs, notices, frame)])
    format = format or format_by_extension(output, RDF_BY_SUFFIX, "jsonld" if frame else "turtle")
    if frame and format != "jsonld":
        raise UsageError(f"a frame shapes JSON-LD, not {format}; add -f jsonld or leave out --frame")
    if overrides and not links:
        raise UsageError("overrides change only the links; add --links")
    if (catalogs or notices) and not links:
        raise UsageError("catalogues and lists of notices change only the links; add --links")
    framing, advice = Frame(frame) if frame else None, read_advice(overrides, catalogs, notices)
    with (
        open_scratch() as scratch,
        staging(scratch, named, base, reading) as stage,
        open_output(output) as stream,
    ):
        writer = writer_for(format, stage.iris, links)
        recipe = Recipe(stage.iris, (format,), choose_engine() if validate else None, evidence=links)
        stated = (entry.rdf for entry in stage.entries(recipe, "Converting") if entry.rdf)
        graphs = (rdf.texts[0].read() for rdf in chain(stated, stage.links(recipe, advice) if links else ()))
        if framing:
            writer.write(whole := io.BytesIO(), graphs)
            stream.write(framing.apply(whole.getvalue()))
        else:
            writer.write(stream, graphs)
    counts = stage.tally.counts
    return Conversion(counts["record"], counts["bundle"], counts["unverified"])


def to_graph(
    inputs: Inputs,
    *,
    base: str = DEFAULT_BASE,
    links: bool = False,
    overrides: StrPath | None = None,
    catalogs: Paths = (),
    notices: Paths = (),
    **reading: Unpack[Reading],
) -> "Graph":
    """Verify Pith's documents and return all their triples as one rdflib Graph."""
    convert(
        inputs,
        text := io.BytesIO(),
        format="ntriples",
        base=base,
        links=links,
        overrides=overrides,
        catalogs=catalogs,
        notices=notices,
        **reading,
    )
    return graph_from(text.getvalue())


def to_dataset(
    inputs: Inputs,
    *,
    base: str = DEFAULT_BASE,
    links: bool = False,
    overrides: StrPath | None = None,
    catalogs: Paths = (),
    notices: Paths = (),
    **reading: Unpack[Reading],
) -> "Dataset":
    """Like `to_graph`, with a named graph for each document. Queries see the union of the graphs."""
    convert(
        inputs,
        text := io.BytesIO(),
        format="nquads",
        base=base,
        links=links,
        overrides=overrides,
        catalogs=catalogs,
        notices=notices,
        **reading,
    )
    return dataset_from(text.getvalue())
