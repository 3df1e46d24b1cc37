"""The lean graph: works and `cito:cites` in FaBiO's and CiTO's terms, with each inferred edge marked."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import BinaryIO

from pith2rdf.batches import batched
from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX
from pith2rdf.exporting.graph import Vertex
from pith2rdf.exporting.networks import Edge, Network
from pith2rdf.mapping.iris import Iris, doi_org
from pith2rdf.mapping.vocabulary import Node, expand
from pith2rdf.validation.graphs import node_faults
from pith2rdf.validation.report import ValidationReport
from pith2rdf.writers import writer_for

_WORKS_PER_BATCH = 1000
_WORK_TYPES, _PAPER_TYPES = ("Expression", "LeanWork"), ("Expression", "Preprint", "LeanWork")


def lean_batches(network: Network) -> Iterator[list[Node]]:
    """No subject comes twice in a batch."""
    by_paper = groupby(network.edges(), attrgetter("source"))
    paper, edges = next(by_paper, (None, iter(())))
    for works in batched(network.vertices(), _WORKS_PER_BATCH):
        nodes, others = [], []
        for work in works:
            nodes.append(node := _work_node(work, network.iris))
            if work.iri == paper:
                cited = list(edges)
                node["cites"] = [edge.target for edge in cited]
                nodes += [_mark(edge, network.iris) for edge in cited if edge.value != "stated"]
                paper, edges = next(by_paper, (None, iter(())))
            # A node holds one of each, and only overrides give a work more.
            others += [{"id": work.iri, "doi": doi} for doi in work.dois[1:]]
            others += [{"id": work.iri, "arxivId": arxiv_id} for arxiv_id in work.arxiv_ids[1:]]
        yield nodes
        yield from ([other] for other in others)


def checked_batches(network: Network, engine: str) -> Iterator[list[Node]]:
    """Raises `ShapeError` at the first that does not conform."""
    for nodes in lean_batches(network):
        cited = {work for node in nodes for work in node.get("cites", ())} - {node["id"] for node in nodes}
        neighbours = dict.fromkeys(cited, (expand("p2r:LeanWork"),))
        ValidationReport(
            engine, faults=node_faults(nodes, network.iris, engine, neighbours=neighbours)
        ).require()
        yield nodes


def _work_node(work: Vertex, iris: Iris) -> Node:
    # owl:sameAs is never a guess, so it is only for the identifier that names the work.
    kind, name = iris.public_identifier(work.iri) or (None, "")
    return {
        "id": work.iri,
        "type": _PAPER_TYPES if kind == "arxiv" else _WORK_TYPES,
        "title": [work.title] if work.title else None,
        "publicationYear": f"{work.year:04}" if work.year else None,
        "arxivId": work.arxiv_ids[0] if work.arxiv_ids else None,
        "doi": work.dois[0] if work.dois else None,
        "sameAs": kind and doi_org(name if kind == "doi" else ARXIV_DOI_PREFIX + name),
        "citerCount": work.citers,
        "standing": work.standing,
        "note": work.notices,
    }


def _mark(edge: Edge, iris: Iris) -> Node:
    return {
        "id": iris.citation(edge.source, edge.target),
        "type": ("Citation", "InferredCitation"),
        "citing": edge.source,
        "cited": edge.target,
        "inferenceBasis": edge.value,
    }


def write_lean(format: str, network: Network, stream: BinaryIO) -> None:
    writer = writer_for(format, network.iris, links=True)
    writer.write(stream, (writer.graph(nodes, network.iris.lean_graph) for nodes in lean_batches(network)))
