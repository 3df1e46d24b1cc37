"""The links alone, as RDF or as a sheet for review."""

from contextlib import ExitStack
from typing import Unpack

from pith2rdf.brought.state import Brought
from pith2rdf.documents.files import Inputs
from pith2rdf.mapping.iris import DEFAULT_BASE
from pith2rdf.output import Destination, format_by_extension
from pith2rdf.pipeline.entries import Recipe
from pith2rdf.pipeline.links_graph import linking
from pith2rdf.pipeline.loading import take_in
from pith2rdf.pipeline.request import Bringing, Request
from pith2rdf.pipeline.stage import staging
from pith2rdf.reporting import log
from pith2rdf.scratch import open_scratch
from pith2rdf.stores.holdings import stored_brought, stored_link_set, stored_snapshots
from pith2rdf.stores.summary import on_unfinished
from pith2rdf.writers import RDF_BY_SUFFIX, writer_for
from pith2rdf.writers.tables import write_rows


def link(
    inputs: Inputs,
    output: Destination = None,
    *,
    format: str | None = None,
    base: str = DEFAULT_BASE,
    **options: Unpack[Bringing],
) -> dict[str, int]:
    """Write the links between references to one work, as RDF or as a "csv" sheet, and count them by basis.

    The sheet also lists the decisions in force. The input may also be an embedded store, which gives its
    documents and what was brought to it.
    """
    request = Request(inputs, options, Bringing)
    format = format or format_by_extension(output, RDF_BY_SUFFIX | {".csv": "csv"}, "turtle")
    request.find_store()
    with ExitStack() as stack:
        store, given, held = None, request.given, Brought()
        if request.store:
            from pith2rdf.stores.embedded import open_embedded

            store = stack.enter_context(open_embedded(request.store, None if base == DEFAULT_BASE else base))
            held, base = stored_brought(store, stored_link_set(store)), store.iris.base
            if unfinished := store.summary().unfinished:
                log.warning("%s", on_unfinished(unfinished))
        stream = stack.enter_context(request.open(output, held.decisions if format == "csv" else None))
        with staging(stack.enter_context(open_scratch()), request.inputs, base, request.reading) as stage:
            writer = None if format == "csv" else writer_for(format, stage.iris, links=True)
            if store:
                stage.held.extend(stored_snapshots(store))
                take_in(store, stage, store.link_state() == "current")
            stage.gather_evidence()
            with linking(stage, given, held=held) as linked:
                if writer:
                    parts = linked.written(Recipe(stage.iris, (format,)))
                    writer.write(stream, (rdf.texts[0].read() for _, rdf in parts))
                else:
                    write_rows(linked.links.sheet_columns(), linked.links.sheet_rows(), stream, "csv")
                counts = linked.links.counts
    return {basis.removeprefix("by_").replace("_", " "): count for basis, count in counts.items()}
