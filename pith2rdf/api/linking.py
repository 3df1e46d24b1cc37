"""The links alone, as RDF or as a sheet for review."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from os import PathLike
from typing import Unpack

from pith2rdf.api.inputs import documents_only, refuse_overwriting
from pith2rdf.compression import content_suffix
from pith2rdf.documents.corpus import Corpus, Reading
from pith2rdf.documents.files import Inputs
from pith2rdf.documents.reading import Checked
from pith2rdf.linking import SHEET_COLUMNS, Evidence, evidence_of, find_links, read_overrides
from pith2rdf.linking.graph import graph_of
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.output import Destination, open_output, path_of
from pith2rdf.writers import format_for, writer_for
from pith2rdf.writers.tables import write_rows


def _batch_evidence(iris: Iris, documents: Iterator[Checked]) -> list[Evidence]:
    return [evidence_of(describe(checked, iris)) for checked in documents]


def link(
    inputs: Inputs,
    output: Destination = None,
    *,
    format: str | None = None,
    base: str = DEFAULT_BASE,
    overrides: str | PathLike[str] | None = None,
    **reading: Unpack[Reading],
) -> dict[str, int]:
    """Write the links between references to one work, as RDF or as a "csv" sheet, and count them by basis."""
    named, iris, path = documents_only(inputs), Iris(base), path_of(output)
    refuse_overwriting(output, [*named, *filter(None, [overrides])])
    format = format or ("csv" if path and content_suffix(path) == ".csv" else format_for(path)) or "turtle"
    writer = None if format == "csv" else writer_for(format, iris, links=True)
    decisions = read_overrides(overrides) if overrides else []
    with Corpus(named, **reading) as corpus, open_output(output) as stream:
        evidence = chain.from_iterable(corpus.map(partial(_batch_evidence, iris), "Reading", documents=32))
        with find_links(evidence, iris, decisions) as links:
            if writer:
                writer.write(
                    stream, (writer.graph(nodes, iris.links_graph) for nodes in graph_of(links, iris))
                )
            else:
                write_rows(SHEET_COLUMNS, links.sheet_rows(), stream, "csv")
            return {
                basis.removeprefix("by_").replace("_", " "): count for basis, count in links.counts.items()
            }
