"""The citation graph in other programs' formats, a node for each work. It only reads the facts."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import BinaryIO

from pith2rdf.exporting.formats import FORMATS, writer_of
from pith2rdf.exporting.graph import open_graph
from pith2rdf.exporting.networks import Network, Selection, select
from pith2rdf.facts.stored import StoredFacts
from pith2rdf.stores.store import Store

__all__ = ["FORMATS", "Selection", "network_in", "write_export"]


@contextmanager
def network_in(store: Store, selection: Selection) -> Iterator[Network]:
    """The store must have current facts."""
    centres, hops = [selection.centre] if selection.centre else [], selection.hops * selection.is_directed
    facts = StoredFacts(store, centres, hops, with_citers=bool(selection.around))
    with open_graph(nullcontext(facts), store.iris) as graph:
        yield select(graph, selection)


def write_export(store: Store, stream: BinaryIO, format: str, selection: Selection) -> Network:
    """Any refusal comes before the first byte. Of the result, only the counts can still be read."""
    write = writer_of(format, selection)
    with network_in(store, selection) as network:
        write(network, stream)
        return network
