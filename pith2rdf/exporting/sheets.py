"""Edges or works as rows, and the attributes that the network formats share with them."""

from typing import BinaryIO

from pith2rdf.exporting.graph import Vertex
from pith2rdf.exporting.networks import Network
from pith2rdf.facts.vocabulary import STANDINGS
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


def attributes_of(work: Vertex, network: Network) -> dict[str, str | int | None]:
    arxiv_ids, dois = " ".join(work.arxiv_ids) or None, " ".join(work.dois) or None
    values = work.year, arxiv_ids, dois, work.citers, STANDINGS[work.standing], work.notices
    return dict(zip(ATTRIBUTES, (*values, network.name_of(work.iri)), strict=True))


def write_vertices(format: str, network: Network, stream: BinaryIO) -> None:
    rows = ((work.iri, work.label, *attributes_of(work, network).values()) for work in network.vertices())
    write_rows(("id", "label", *ATTRIBUTES), rows, stream, format, network.preface)


def write_edges(format: str, network: Network, stream: BinaryIO) -> None:
    """Gephi knows the columns `source`, `target`, `type` and `weight` by name."""
    columns = f"source target source_label target_label {network.measure} type source_work target_work"
    rows = (
        (*edge[:2], *labels, edge.measure, network.direction.title(), *map(network.name_of, edge[:2]))
        for edge, labels in zip(network.edges(), network.labels(), strict=True)
    )
    write_rows(columns.split(), rows, stream, format, network.preface)
