"""Documents to nodes."""

from collections.abc import Callable
from typing import Any

from pith2rdf.documents.checks import Checks
from pith2rdf.documents.identifiers import parse_doi
from pith2rdf.documents.reading import Checked
from pith2rdf.mapping.bundles import describe_bundle
from pith2rdf.mapping.description import DocumentGraph
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.records import describe_record
from pith2rdf.mapping.vocabulary import Node

MAPPINGS: dict[str, Callable[[DocumentGraph, Any, Checks], None]] = {
    "record": describe_record,
    "bundle": describe_bundle,
}


def describe(checked: Checked, iris: Iris, read_doi: Callable[[str], str | None] = parse_doi) -> list[Node]:
    """A document's graph, complete in itself. Its own node comes first, and no subject comes twice."""
    graph = DocumentGraph(iris, checked, read_doi)
    MAPPINGS[checked.document.kind](graph, *checked)
    return graph.nodes()
