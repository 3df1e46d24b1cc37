"""The citation graph in other programs' formats, a node for each work. It only reads the facts."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import BinaryIO

from pith2rdf.exporting.formats import FORMATS, writer_of
from pith2rdf.exporting.graph import open_graph
from pith2rdf.exporting.networks import Network, Selection, select
from pith2rdf.facts.stored import StoredFacts
from pith2rdf.questions.notes import notes_on_data, warnings_on
from pith2rdf.reporting import counted
from pith2rdf.stores.store import Store
from pith2rdf.stores.summary import Summary
from pith2rdf.writers.prefaces import Preface

__all__ = ["FORMATS", "Selection", "network_in", "write_export"]


@contextmanager
def network_in(store: Store, selection: Selection, links: bool) -> Iterator[Network]:
    """The store must have current facts."""
    hops, summary = selection.hops * selection.is_directed, store.summary()
    facts = StoredFacts(store, selection.centres, hops, with_citers=bool(selection.around))
    with open_graph(nullcontext(facts), store.iris) as graph:
        network = select(graph, selection)
        warnings = list(warnings_on(summary, links))
        if unchecked := network.standings.get("not_checked"):
            count = counted(unchecked, "work here was", "works here were")
            warnings.append(f"{count} not checked for retraction, so a work without a notice may have one")
        notes = [*notes_on_data(summary, links), *_on_caps(summary)]
        network.preface = Preface(f"The {network.name} network", warnings, notes)
        yield network


def _on_caps(summary: Summary) -> Iterator[str]:
    if (capped := summary.outbound_capped).count:
        yield f"Pith cut {counted(capped.count, 'reference list')} short, so citations are missing: {capped}"


def write_export(store: Store, stream: BinaryIO, format: str, selection: Selection) -> Network:
    """Any refusal comes before the first byte. Of the result, only the counts can still be read."""
    write = writer_of(format, selection)
    with network_in(store, selection, store.has_joins) as network:
        write(network, stream)
        return network
