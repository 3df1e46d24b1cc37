"""A network as Python's objects, keyed by the `work` that `ask` prints."""

from typing import TYPE_CHECKING

from msgspec.structs import astuple

from pith2rdf.errors import MissingLibrary
from pith2rdf.exporting.graph import Vertex
from pith2rdf.exporting.networks import Network
from pith2rdf.exporting.sheets import ATTRIBUTES, attributes_of
from pith2rdf.exporting.text import present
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
        facts = present(label=work.label, **attributes_of(work, network), iri=work.iri)
        graph.add_node(facts["work"], **facts)
    for edge in network.edges():
        graph.add_edge(*map(network.name_of, edge[:2]), **{network.measure: edge.measure})
    return graph


def works_table(network: Network) -> Table:
    def row(work: Vertex) -> tuple[Cell, ...]:
        *facts, name = attributes_of(work, network).values()
        authors = "; ".join(", ".join(filter(None, astuple(one))) for one in work.author_list) or None
        return name, work.title, *facts, authors, work.venue, work.submitted, work.retracted, work.iri

    columns = ("work", "title", *list(ATTRIBUTES)[:-1], "authors", "venue", *_DATES, "iri")
    return Table(columns, list(map(row, network.all_works())), *_remarks(network), "Works", _DATES)


def citations_table(network: Network) -> Table:
    rows: list[tuple[Cell, ...]] = [(*map(network.name_of, one[:2]), one.measure) for one in network.edges()]
    return Table(("paper", "work", "basis"), rows, *_remarks(network), "Citations")


def _remarks(network: Network) -> tuple[list[str], list[str]]:
    """A table's notes and warnings."""
    _, warnings, notes = network.preface
    return [*notes, *warnings], list(warnings)
