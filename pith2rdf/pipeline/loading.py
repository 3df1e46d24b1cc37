"""Delivering to a store: what it lacks is worked out first, and sent only when all of it is good."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pith2rdf.errors import StoreError
from pith2rdf.linking import Evidence
from pith2rdf.pipeline.advice import Advice, warn_of_replaced
from pith2rdf.pipeline.entries import Entry, Rdf, Recipe
from pith2rdf.pipeline.stage import Stage
from pith2rdf.reporting import progress
from pith2rdf.scratch import Shelf
from pith2rdf.stores.holdings import stored_evidence, stored_findings, stored_link_set, stored_snapshots
from pith2rdf.stores.store import NamedGraph, Store

# From here on, the files that the bulk loader leaves slow queries down until they are merged.
_MANY_GRAPHS = 100


@dataclass(frozen=True)
class Loading:
    """The names of the graphs by what a load did with them, or with `dry_run` would do."""

    added: list[str]
    replaced: list[str]
    unchanged: list[str]
    older: list[str]
    """Not sent, because the store holds a newer snapshot."""
    relinked: bool


class Delivery:
    def __init__(self, stage: Stage, engine: str | None) -> None:
        self._stage = stage
        self._recipe = Recipe(stage.iris, ("ntriples",), engine, evidence=True, spool=stage.scratch.folder)
        self._entries: Shelf[Entry] = stage.scratch.shelf()
        self._graphs: dict[str, list[str]] = defaultdict(list)
        """By action."""
        self._links: list[Rdf] = []

    def plan(self, store: Store | None, advice: Advice, force: bool) -> Loading:
        """The links are made too, so that overrides which the data contradicts change nothing."""
        stage = self._stage
        held = [stored_link_set(store), *stored_findings(store)] if store else []
        stage.compete_with(stored_snapshots(store) if store else (), force)
        if store:
            stage.count_held(store.doubtful_sizes)
        self.prepare_graphs()
        advice = stage.keeping(advice, held)
        added, replaced, unchanged, older = (
            self._graphs[action] for action in ("add", "replace", "unchanged", "older")
        )
        if added or replaced or not (store and store.link_state() == "current" and advice.made(held)):
            offered = {*replaced, *unchanged}
            others = (graph for graph, _ in stage.held.groups() if graph not in offered)
            self.prepare_links(advice, stored_evidence(store, others) if store else ())
            warn_of_replaced(held, stage.findings)
        return Loading(added, replaced, unchanged, older, bool(self._links))

    def prepare_graphs(self) -> None:
        for entry in self._stage.entries(self._recipe, "Checking"):
            self._graphs[entry.action].append(entry.graph)
            if entry.rdf:
                self._entries.extend([(entry.graph, entry._replace(checks=None))])

    def prepare_links(self, advice: Advice, others: Iterable[Evidence]) -> None:
        self._links = list(self._stage.links(self._recipe._replace(engine=None), advice, others))

    def send(self, store: Store) -> None:
        store.put(self._named_graphs())
        if self._links:
            store.put_links(rdf.texts[0].read() for rdf in self._links if rdf.size)

    def complete(self, store: Store) -> None:
        if self._links:
            self.send(store)
            if store.link_state() != "current":
                raise StoreError(
                    f"{store.name}: does not show all that was sent; check that --endpoint and --graph-store "
                    "name one dataset and that no other load is running, then run again"
                )
        store.settle(compact=len(self._graphs["add"]) >= _MANY_GRAPHS)

    def _named_graphs(self) -> Iterator[NamedGraph]:
        with progress("Loading", len(self._entries)) as advance:
            for entry in self._entries:
                assert entry.rdf
                yield NamedGraph(entry.graph, entry.rdf.texts[0].read(), entry.action == "add")
                advance(1)
