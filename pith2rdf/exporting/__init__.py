"""The citation graph in other programs' formats, a node for each work. It only reads the facts."""

from typing import BinaryIO

from pith2rdf.exporting.formats import FORMATS, writer_of
from pith2rdf.exporting.graph import open_graph
from pith2rdf.exporting.networks import Network, Selection, select
from pith2rdf.exporting.stored import facts_in
from pith2rdf.stores.store import Store

__all__ = ["FORMATS", "Selection", "write_export"]


def write_export(
    store: Store, stream: BinaryIO, format: str, selection: Selection, links: bool = True
) -> Network:
    """Any refusal comes before the first byte. Of the result, only the counts can still be read."""
    write = writer_of(format, selection)
    with open_graph(facts_in(store, selection, links), store.iris) as graph:
        write(network := select(graph, selection), stream)
        return network
