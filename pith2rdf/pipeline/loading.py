"""Delivering to a store: what it lacks is worked out first, and sent only when all of it is good."""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from pith2rdf.brought.given import Given
from pith2rdf.brought.state import Brought
from pith2rdf.errors import InputError, StoreError
from pith2rdf.mapping.vocabulary import Node
from pith2rdf.pipeline.choosing import Action, Terms
from pith2rdf.pipeline.descriptions import Descriptions, plan_descriptions, stored_descriptions
from pith2rdf.pipeline.entries import Entry, Recipe
from pith2rdf.pipeline.held import stored_evidence
from pith2rdf.pipeline.links_graph import linking
from pith2rdf.pipeline.releases import graphs_release, links_release
from pith2rdf.pipeline.removals import Removals
from pith2rdf.pipeline.stage import Stage
from pith2rdf.pipeline.unfinished import note_of, still_undone
from pith2rdf.reporting import counted, log, progress
from pith2rdf.resources import VERSION, ordinal
from pith2rdf.scratch import Blob, Shelf, spooling
from pith2rdf.stores.differences import node_lines
from pith2rdf.stores.holdings import stored_brought, stored_link_set, stored_snapshots
from pith2rdf.stores.store import NamedGraph, Revision, Store
from pith2rdf.stores.summary import Sample, on_unfinished
from pith2rdf.writers.ntriples import NTriples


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
    """`plan` and then `send`. A temporary store needs only `prepare_graphs` and `named_graphs`."""

    def __init__(self, stage: Stage, engine: str | None, own: NamedGraph | None = None) -> None:
        self._stage, self._own = stage, [own] if own else []
        self._recipe = Recipe(stage.iris, ("ntriples",), engine, evidence=True, spool=stage.scratch.folder)
        self._entries: Shelf[Entry] = stage.scratch.shelf()
        self._graphs: dict[Action, list[str]] = defaultdict(list)
        self._offered: dict[str, datetime] = {}
        self._removed: list[str] = []
        self._descriptions = Descriptions([], [])
        self._links: list[Blob] = []
        self._brought: bytes | None = None
        self._digests: list[str] = []
        """Of what had been brought to the store when the plan was made."""
        self._notes: set[str] = set()
        """Those of unfinished loads that this one knows of, its own included."""
        self._undone: set[str] = set()
        self._is_trusted = False

    def plan(self, store: Store | None, given: Given, removals: Removals, force: bool) -> Loading:
        """The links are made too, so that overrides which the data contradicts change nothing."""
        stage, graphs = self._stage, self._graphs
        link_set = stored_link_set(store) if store else {}
        release, barred = graphs_release(link_set), frozenset(map(stage.iris.paper, removals.arxiv_ids))
        stage.terms = Terms(force, ordinal(release) < ordinal(stage.release), barred)
        held, is_current = Brought(), bool(store and store.link_state() == "current")
        if store:
            self._digests, held = store.brought_digests(), _brought_to(store, link_set, given)
            stage.compete_with(stored_snapshots(store), store.doubtful_sizes)
        self._is_trusted = is_current and not force
        if store and self._is_trusted:
            stage.recall(store.cached_evidence())
        self.prepare_graphs()
        self._removed = removals.graphs(store, stage, {graph for some in graphs.values() for graph in some})
        described = dict(stored_descriptions(store)) if store and (stage.dumps or removals.prune) else {}
        if not (force or removals.prune):
            # A release that brought nothing has left only its description, and a bulk loader leaves none.
            stage.pass_over_earlier_releases([*described.values(), *held.origins])
        self._descriptions = plan_descriptions(stage, store, described, removals.prune)
        self._notes = set(store.unfinished()) if store else set()
        if store and not removals.prune:
            unwanted = {*self._removed, *(stage.iris.graph(f"record/{one}") for one in removals.arxiv_ids)}
            self._undone = still_undone(self._notes, store, stage, self._offered, unwanted)

        # A store that is pruned mirrors its inputs, so no other dump has a say in it any longer.
        kept = given.applied_to(
            stage.adding_dumps(Brought(held.own) if removals.prune and stage.dumps else held)
        )
        is_by_older = ordinal(links_release(link_set)) < ordinal(VERSION)
        # A file that is given again may match references that came after it was last read.
        is_changed = len(self._entries) or self._removed or kept != held or given.catalogs or given.lists
        if is_changed or is_by_older or not is_current:
            if store and take_in(store, stage, self._is_trusted, {*self._replaced, *self._removed}):
                # The graphs that stay keep the release that made them.
                stage.release = min(release, stage.release, key=ordinal) if len(self._entries) else release
            self._link(given, held, kept, is_current)
        else:
            for warning in filter(None, link_set.get("note", "").split("\n")):
                log.warning("%s", warning)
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
        return self._graphs["replace"] + self._graphs["remap"]

    def prepare_graphs(self) -> None:
        for entry in self._stage.entries(self._recipe, "Checking"):
            self._graphs[entry.action].append(entry.graph)
            self._offered[entry.graph] = entry.snapshot.as_of
            if entry.rdf:
                self._entries.extend([(entry.graph, entry._replace(checks=None))])

    def _link(self, given: Given, held: Brought, kept: Brought, is_current: bool) -> None:
        stage = self._stage
        with linking(stage, given, kept, held) as linked, spooling(stage.scratch.folder) as keep:
            self._links = [keep(node_lines(nodes)) for nodes in linked.links_graph()]
        brought = linked.brought_graph()
        digests = [node["broughtDigest"] for node in brought[:1]]
        # After a load that failed, a server may hold the right digest in half a graph.
        if linked.brought != held or digests != self._digests or (digests and not is_current):
            self._brought = NTriples(stage.iris).graph(brought)
        for warning in given.losses(held, linked.brought):
            log.warning("%s", warning)

    def send(self, store: Store) -> None:
        if self._links or self._own or any(self._descriptions):
            if store.brought_digests() != self._digests:
                raise StoreError(
                    f"{store.name}: another load has changed it meanwhile; run again when that has ended"
                )
            slot, written = self._stage.iris.slot, (*self._graphs["add"], *self._replaced)
            revision = Revision(
                intended=[
                    *(note_of(slot(graph), self._offered[graph]) for graph in written),
                    *(note_of(slot(graph)) for graph in self._removed),
                ],
                brought=self._brought,
                own=[*self._own, *self._descriptions.coming],
                graphs=self.named_graphs,
                replaced=self._replaced,
                removed=[*self._removed, *self._descriptions.going],
                links=self._links,
                evidence=((document, some[0]) for document, some in self._stage.evidence.groups()),
                held=len(self._stage.held),
                is_trusted=self._is_trusted,
            )
            self._notes.update(revision.intended)
            store.revise(revision)
            if store.link_state() != "current":
                raise store.unseen()
        # On a server, another load may have begun since the plan was made, and its notes must stay.
        store.settle(self._undone | (store.unfinished() - self._notes))
        if self._undone:
            log.warning("%s", on_unfinished(Sample.of_notes(self._undone)))

    def named_graphs(self) -> Iterator[NamedGraph]:
        with progress("Loading", len(self._entries)) as advance:
            for entry in self._entries:
                assert entry.rdf
                yield NamedGraph(entry.graph, entry.rdf.texts[0].read(), entry.action == "add")
                advance(1)


def take_in(store: Store, stage: Stage, is_trusted: bool, going: Container[str] = ()) -> bool:
    """Give the stage the evidence of the held graphs that are not `going`. Returns whether there are any."""
    staying = {
        one.document: graph for graph, some in stage.held.groups() if graph not in going for one in some
    }
    wanted = {document: staying[document] for document in staying.keys() - stage.evidence.keys()}
    if wanted and is_trusted:
        stage.evidence.extend(found for found in store.cached_evidence() if wanted.pop(found[0], None))
    stage.evidence.extend(
        found for found in stored_evidence(store, sorted({*wanted.values()})) if found[0] in wanted
    )
    return bool(staying)


def _brought_to(store: Store, link_set: Node, given: Given) -> Brought:
    try:
        return stored_brought(store, link_set)
    except InputError:
        # What cannot be read is cured by giving it afresh.
        ignoring = {"p2r:overrides", "p2r:decisions"} if "decisions" in given.cleared else set()
        if all(getattr(given, kind) or kind in given.cleared for kind in ("catalogs", "lists")):
            ignoring |= {"p2r:broughtFile", "p2r:fileName"}
        return stored_brought(store, link_set, ignoring)
