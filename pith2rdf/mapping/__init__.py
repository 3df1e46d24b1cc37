"""Documents to nodes."""

from pith2rdf.documents.parsing import ParsedRecord
from pith2rdf.documents.reading import Checked
from pith2rdf.mapping.bundles import describe_bundle
from pith2rdf.mapping.description import Description
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.records import describe_record
from pith2rdf.mapping.vocabulary import Node


def describe(checked: Checked, iris: Iris) -> list[Node]:
    """A document's graph, complete in itself. Its own node comes first, and no subject comes twice."""
    document, checks = checked
    graph = Description(iris, checked)
    if isinstance(document, ParsedRecord):
        describe_record(graph, document, checks)
    else:
        describe_bundle(graph, document, checks)
    return graph.nodes()
