"""Edges or works as rows, and the attributes that the network formats share with them."""

from typing import BinaryIO

from pith2rdf.exporting.graph import Vertex
from pith2rdf.exporting.networks import Network
from pith2rdf.facts.vocabulary import STANDINGS, word_for
from pith2rdf.writers.tables import write_rows

ATTRIBUTES: dict[str, type] = {
    "year": int,
    "arxiv_id": str,
    "doi": str,
    "citers": int,
    "standing": str,
    "notices": str,
    "work": str,
}


def attributes_of(work: Vertex, network: Network) -> tuple[str | int | None, ...]:
    arxiv_ids, dois = (" ".join(some) or None for some in (work.arxiv_ids, work.dois))
    standing = STANDINGS[work.standing]
    return work.year, arxiv_ids, dois, work.citers, standing, work.notices, network.name_of(work.iri)


def write_vertices(format: str, network: Network, stream: BinaryIO) -> None:
    rows = ((work.iri, work.label, *attributes_of(work, network)) for work in network.vertices())
    write_rows(("id", "label", *ATTRIBUTES), rows, stream, format, network.preface)


def write_edges(format: str, network: Network, stream: BinaryIO) -> None:
    """Gephi knows the columns `source`, `target`, `type` and `weight` by name."""
    measure, kind = ("basis", "Directed") if network.is_directed else ("weight", "Undirected")
    columns = (
        "source",
        "target",
        "source_label",
        "target_label",
        measure,
        "type",
        "source_work",
        "target_work",
    )
    rows = (
        (*ends, *labels, word_for(value) if network.is_directed else value, kind, *map(network.name_of, ends))
        for (*ends, value), *labels in network.edges_with("label")
    )
    write_rows(columns, rows, stream, format, network.preface)
