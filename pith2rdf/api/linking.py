"""The links alone, as RDF or as a sheet for review."""

from collections import deque
from os import PathLike
from typing import Unpack

from pith2rdf.documents.files import Inputs, each_input
from pith2rdf.mapping.iris import DEFAULT_BASE
from pith2rdf.output import Destination, format_by_extension, open_output
from pith2rdf.pipeline.advice import Paths, paths_in, read_advice
from pith2rdf.pipeline.entries import Recipe
from pith2rdf.pipeline.inputs import Reading, refuse_overwriting
from pith2rdf.pipeline.links_graph import graph_of
from pith2rdf.pipeline.stage import staging
from pith2rdf.scratch import open_scratch
from pith2rdf.writers import RDF_BY_SUFFIX, writer_for
from pith2rdf.writers.tables import write_rows


def link(
    inputs: Inputs,
    output: Destination = None,
    *,
    format: str | None = None,
    base: str = DEFAULT_BASE,
    overrides: str | PathLike[str] | None = None,
    catalogs: Paths = (),
    notices: Paths = (),
    **reading: Unpack[Reading],
) -> dict[str, int]:
    """Write the links between references to one work, as RDF or as a "csv" sheet, and count them by basis."""
    named = each_input(inputs)
    catalogs, notices = paths_in(catalogs), paths_in(notices)
    refuse_overwriting(output, [*named, *paths_in(overrides, catalogs, notices)])
    format = format or format_by_extension(output, RDF_BY_SUFFIX | {".csv": "csv"}, "turtle")
    advice = read_advice(overrides, catalogs, notices)
    with (
        open_scratch() as scratch,
        staging(scratch, named, base, reading) as stage,
        open_output(output) as stream,
    ):
        iris = stage.iris
        writer = None if format == "csv" else writer_for(format, iris, links=True)
        deque(stage.entries(Recipe(iris, evidence=True), "Reading"), maxlen=0)
        with stage.link(advice) as links:
            if writer:
                writer.write(
                    stream, (writer.graph(nodes, iris.links_graph) for nodes in graph_of(links, iris))
                )
            else:
                write_rows(links.sheet_columns(), links.sheet_rows(), stream, "csv")
            return {
                basis.removeprefix("by_").replace("_", " "): count for basis, count in links.counts.items()
            }
