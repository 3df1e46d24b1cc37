"""Reading a served store: its nodes, and the rows of questions with their works as labels."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode, Quad

from pith2rdf.mapping.inverse import nodes_of, statements_of
from pith2rdf.mapping.vocabulary import PROPERTIES, Node, expand
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.store import Store, projection
from pith2rdf.web.model.dataset import ShownDataset, dataset_in
from pith2rdf.web.model.labels import Label, Labels
from pith2rdf.writers.tables import Table

Row = dict[str, Any]


class StoredNodes:
    """They are remembered, so make one of these for each request."""

    def __init__(self, store: LocalStore) -> None:
        self.iris, self._engine = store.iris, store.engine
        apart = map(NamedNode, (self.iris.links_graph, self.iris.brought_graph))
        self._graphs: list[DefaultGraph | NamedNode] = [DefaultGraph()]
        self._graphs += filter(self._engine.contains_named_graph, apart)
        self._known: dict[str, Node] = {}

    def node(self, iri: str) -> Node:
        if iri not in self._known:
            found = nodes_of(statements_of(self.matching(NamedNode(iri), None, None)))
            self._known[iri] = found[0] if found else {"id": iri}
        return self._known[iri]

    def having(self, name: str, iri: str) -> list[Node]:
        quads = self.matching(None, NamedNode(expand(PROPERTIES[name].curie)), NamedNode(iri))
        return [self.node(subject) for subject, _, _ in statements_of(quads)]

    def matching(self, *pattern: NamedNode | None) -> Iterator[Quad]:
        subject, predicate, value = pattern
        for graph in self._graphs:
            yield from self._engine.quads_for_pattern(subject, predicate, value, graph)


def loaded_dataset(store: LocalStore) -> ShownDataset | None:
    """The release that the store holds, if it has loaded the dumps of one series and no other."""
    found = store.select("SELECT DISTINCT ?dataset { ?dataset <http://rdfs.org/ns/void#uriSpace> ?base }", 2)
    if len(found) != 1:
        return None
    (iri,), nodes = found[0], StoredNodes(store)
    own = list(nodes.matching(NamedNode(iri), None, None))
    publishers = (quad.object for quad in own if quad.predicate.value == expand("dcterms:publisher"))
    named = (nodes.matching(one, None, None) for one in publishers if isinstance(one, NamedNode))
    return dataset_in(chain(own, *named), iri)


def labels_in(store: LocalStore) -> Labels:
    return Labels(StoredNodes(store))


def stock_rows(store: Store, name: str, arguments: Mapping[str, str], limit: int | None = None) -> list[Row]:
    """The rows of a question, for arguments that are IRIs."""
    query = QUESTIONS[name].text(store.iris, arguments)
    return list(Table(projection(query), store.select(query, limit)))


def iri_of(labels: Labels, name: str) -> str:
    """The work that a question prints as `name`."""
    return name if ":" in name else labels.nodes.iris.paper(name)


def ranking(labels: Labels, rows: list[Row], work: str, count: str) -> list[tuple[Label, int]]:
    """From two columns of a question's rows."""
    return [(labels.of(iri_of(labels, row[work])), row[count]) for row in rows]
