"""A network as Python's objects, keyed by the `work` that `ask` prints."""

import json
from typing import TYPE_CHECKING

from pith2rdf.errors import MissingLibrary
from pith2rdf.exporting.graph import Vertex
from pith2rdf.exporting.networks import Network
from pith2rdf.exporting.sheets import ATTRIBUTES, attributes_of
from pith2rdf.exporting.text import present
from pith2rdf.facts.vocabulary import word_for
from pith2rdf.writers.tables import Cell, Table

if TYPE_CHECKING:
    import networkx

_DATES = ("submitted", "retracted")


def to_networkx(network: Network) -> "networkx.Graph":
    """With the attributes that GraphML has. The notes on the data are the graph's own attribute `notes`."""
    try:
        import networkx
    except ImportError as error:
        raise MissingLibrary("to_networkx needs NetworkX: pip install networkx") from error
    graph = networkx.DiGraph() if network.is_directed else networkx.Graph()
    graph.graph["notes"] = "\n".join([*network.preface.notes, *network.preface.warnings])
    for work in network.vertices():
        facts = dict(zip(ATTRIBUTES, attributes_of(work, network), strict=True))
        graph.add_node(facts["work"], **present(label=work.label, **facts, iri=work.iri))
    for source, target, value in network.edges():
        measure = {"basis": word_for(value)} if network.is_directed else {"weight": value}
        graph.add_edge(network.name_of(source), network.name_of(target), **measure)
    return graph


def works_table(network: Network) -> Table:
    def row(work: Vertex) -> tuple[Cell, ...]:
        *facts, name = attributes_of(work, network)
        return name, work.title, *facts, _authors(work), work.venue, work.submitted, work.retracted, work.iri

    columns = ("work", "title", *list(ATTRIBUTES)[:-1], "authors", "venue", *_DATES, "iri")
    return _table(network, "Works", columns, list(map(row, network.all_works())), _DATES)


def citations_table(network: Network) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (network.name_of(paper), network.name_of(work), word_for(basis))
        for paper, work, basis in network.edges()
    ]
    return _table(network, "Citations", ("paper", "work", "basis"), rows)


def _authors(work: Vertex) -> str | None:
    names = json.loads(work.authors or "[]")
    parts = (filter(None, map(name.get, ("literal", "family", "given"))) for name in names)
    return "; ".join(map(", ".join, parts)) or None


def _table(
    network: Network,
    title: str,
    columns: tuple[str, ...],
    rows: list[tuple[Cell, ...]],
    dates: tuple[str, ...] = (),
) -> Table:
    _, warnings, notes = network.preface
    return Table(columns, rows, [*notes, *warnings], list(warnings), title, dates)
