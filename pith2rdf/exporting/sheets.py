"""Edges or works as rows, and the attributes that the network formats share with them."""

from typing import BinaryIO

from pith2rdf.exporting.graph import Vertex
from pith2rdf.exporting.networks import Network
from pith2rdf.facts.citations import word_for
from pith2rdf.facts.standing import STANDINGS
from pith2rdf.writers.tables import write_rows

ATTRIBUTES: dict[str, type] = {
    "year": int,
    "arxiv_id": str,
    "doi": str,
    "citers": int,
    "standing": str,
    "notices": str,
}


def attributes_of(work: Vertex) -> tuple[str | int | None, ...]:
    arxiv_ids, dois = (" ".join(some) or None for some in (work.arxiv_ids, work.dois))
    return work.year, arxiv_ids, dois, work.citers, STANDINGS[work.standing], work.notices


def write_vertices(format: str, network: Network, stream: BinaryIO) -> None:
    rows = ((work.iri, work.label, *attributes_of(work)) for work in network.vertices())
    write_rows(("id", "label", *ATTRIBUTES), rows, stream, format)


def write_edges(format: str, network: Network, stream: BinaryIO) -> None:
    """Gephi knows the columns `source`, `target`, `type` and `weight` by name."""
    labels, is_directed = {work.iri: work.label for work in network.vertices()}, network.is_directed
    columns = "source", "target", "source_label", "target_label", "basis" if is_directed else "weight", "type"
    kind = "Directed" if is_directed else "Undirected"
    rows = (
        (source, target, labels[source], labels[target], word_for(value) if is_directed else value, kind)
        for source, target, value in network.edges()
    )
    write_rows(columns, rows, stream, format)
