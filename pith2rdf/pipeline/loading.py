"""Delivering to a store: what it lacks is worked out first, and sent only when all of it is good."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from pith2rdf.errors import StoreError
from pith2rdf.linking.evidence import pack_evidence
from pith2rdf.pipeline.advice import Advice, warn_of_replaced
from pith2rdf.pipeline.choosing import Action, Terms
from pith2rdf.pipeline.entries import Entry, Recipe
from pith2rdf.pipeline.releases import graphs_release, links_release, ordinal
from pith2rdf.pipeline.removals import Removals
from pith2rdf.pipeline.stage import Stage
from pith2rdf.reporting import counted, log, progress
from pith2rdf.resources import VERSION
from pith2rdf.scratch import Blob, Shelf
from pith2rdf.stores.holdings import stored_evidence, stored_findings, stored_link_set, stored_snapshots
from pith2rdf.stores.store import NamedGraph, Revision, Store


@dataclass(frozen=True)
class Loading:
    """The names of the graphs by what a load did with them, or with `dry_run` would do."""

    added: list[str]
    replaced: list[str]
    unchanged: list[str]
    older: list[str]
    """Not sent, because the store holds a newer snapshot."""
    relinked: bool
    removed: list[str] = field(default_factory=list)


class Delivery:
    """`plan` and then `send`. A temporary store needs only the two `prepare` steps and `add_to`."""

    def __init__(self, stage: Stage, engine: str | None, own: NamedGraph | None = None) -> None:
        self._stage, self._own = stage, [own] if own else []
        self._recipe = Recipe(stage.iris, ("ntriples",), engine, evidence=True, spool=stage.scratch.folder)
        self._entries: Shelf[Entry] = stage.scratch.shelf()
        self._graphs: dict[Action, list[str]] = defaultdict(list)
        self._removed: list[str] = []
        self._links: list[Blob] = []
        self._is_trusted = False

    def plan(self, store: Store | None, advice: Advice, removals: Removals, force: bool) -> Loading:
        """The links are made too, so that overrides which the data contradicts change nothing."""
        stage, graphs = self._stage, self._graphs
        link_set = stored_link_set(store) if store else {}
        held, release = [link_set, *(stored_findings(store) if store else ())], graphs_release(link_set)
        barred = frozenset(map(stage.iris.paper, removals.arxiv_ids))
        stage.terms = Terms(force, ordinal(release) < ordinal(stage.release), barred)
        if store:
            stage.compete_with(stored_snapshots(store), store.doubtful_sizes)
        self.prepare_graphs()
        offered = {graph for some in graphs.values() for graph in some}
        self._removed = removals.graphs(store, stage, offered)

        advice, is_current = stage.keeping(advice, held), bool(store and store.link_state() == "current")
        is_by_older = ordinal(links_release(link_set)) < ordinal(VERSION)
        self._is_trusted = is_current and not force
        if len(self._entries) or self._removed or is_by_older or not (is_current and advice.made(held)):
            if store:
                self._take_in_the_rest(store, release)
            self.prepare_links(advice)
            warn_of_replaced(held, stage.findings)
        if remapped := graphs["remap"]:
            made = counted(len(remapped), "unchanged graph is", "unchanged graphs are")
            log.info("%s written again, as pith2rdf %s made the store's graphs", made, release)
        return Loading(
            graphs["add"] + [own.name for own in self._own if own.is_new],
            graphs["replace"] + [own.name for own in self._own if not own.is_new],
            sorted(graphs["unchanged"] + remapped),
            graphs["older"],
            bool(self._links),
            self._removed,
        )

    @property
    def _replaced(self) -> list[str]:
        own = [graph.name for graph in self._own if not graph.is_new]
        return self._graphs["replace"] + self._graphs["remap"] + own

    def _take_in_the_rest(self, store: Store, release: str) -> None:
        """Give the stage the evidence of the graphs that stay, and the release that made them."""
        stage, going = self._stage, {*self._replaced, *self._removed}
        staying = {
            one.document: graph for graph, some in stage.held.groups() if graph not in going for one in some
        }
        if staying:
            stage.release = min(release, stage.release, key=ordinal) if len(self._entries) else release
        wanted = {document: graph for document, graph in staying.items() if not stage.evidence[document]}
        if wanted and self._is_trusted:
            stage.evidence.extend(found for found in store.cached_evidence() if wanted.pop(found[0], None))
        read_back = stored_evidence(store, sorted({*wanted.values()}))
        stage.evidence.extend(
            (one.document, pack_evidence(one)) for one in read_back if one.document in wanted
        )

    def prepare_graphs(self) -> None:
        for entry in self._stage.entries(self._recipe, "Checking"):
            self._graphs[entry.action].append(entry.graph)
            if entry.rdf:
                self._entries.extend([(entry.graph, entry._replace(checks=None))])

    def prepare_links(self, advice: Advice) -> None:
        parts = self._stage.links(self._recipe._replace(engine=None), advice)
        self._links = [text for rdf in parts if rdf.size and isinstance(text := rdf.texts[0], Blob)]

    def add_to(self, store: Store) -> None:
        """For a store that holds none of these graphs, and will not be refreshed."""
        store.put(self._named_graphs())
        if self._links:
            store.put_links(chunk.read() for chunk in self._links)

    def send(self, store: Store) -> None:
        if self._links or self._own:
            revision = Revision(
                graphs=self._named_graphs,
                replaced=self._replaced,
                removed=self._removed,
                links=self._links,
                evidence=((document, some[0]) for document, some in self._stage.evidence.groups()),
                held=len(self._stage.held),
                is_trusted=self._is_trusted,
            )
            store.revise(revision)
            if store.link_state() != "current":
                raise StoreError(
                    f"{store.name}: does not show all that was sent; check that --endpoint and --graph-store "
                    "name one dataset and that no other load is running, then run again"
                )
        store.settle()

    def _named_graphs(self) -> Iterator[NamedGraph]:
        with progress("Loading", len(self._entries)) as advance:
            for entry in self._entries:
                assert entry.rdf
                yield NamedGraph(entry.graph, entry.rdf.texts[0].read(), entry.action == "add")
                advance(1)
        yield from self._own
