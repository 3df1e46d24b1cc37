"""Answering from a store that lacks the facts, as one that 0.1.0 wrote does, without changing it.

They are worked out in a temporary copy, from the stored documents and any stored groups.
"""

import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat

from pith2rdf.batches import batched
from pith2rdf.facts.deriving import facts_without_linking
from pith2rdf.mapping.inverse import nodes_of
from pith2rdf.mapping.iris import word_of
from pith2rdf.mapping.vocabulary import PROPERTIES, Node, expand
from pith2rdf.reporting import progress
from pith2rdf.scratch import needing_room, open_scratch
from pith2rdf.stores.embedded import EmbeddedStore, open_embedded
from pith2rdf.stores.holdings import stored_evidence, stored_snapshots
from pith2rdf.stores.store import Store
from pith2rdf.writers.ntriples import NQuads, NTriples

HOW_TO_UPGRADE = (
    "the links were written by pith2rdf 0.1.0, without labels, counts and standings; "
    "to upgrade, run `pith2rdf load` on this store again, with any of its documents"
)
_READ_BY_QUESTIONS = (
    *("citing", "cited", "referenceIndex", "resolutionState", "citedTitle"),
    *("paper", "totalReferences", "linkedWork", "basis"),
)
_BATCH = 50_000


def lacks_facts(store: Store) -> bool:
    def in_links(pattern: str) -> bool:
        return store.holds(f"GRAPH <{store.iris.links_graph}> {{ {pattern} }}")

    return not in_links("?basis p2r:doubt ?doubt") and in_links("?paper p2r:citesWork ?work")


def with_facts(store: Store, wanted: bool = True) -> AbstractContextManager[Store]:
    """The store or, if it lacks them, a copy: all of an embedded store; of a server, what questions read."""
    is_due = wanted and lacks_facts(store) and store.summary().links == "current"
    return _copy(store, links=True) if is_due else nullcontext(store)


def with_stated_facts(store: EmbeddedStore) -> AbstractContextManager[Store]:
    """A copy whose links graph joins no works, and has the facts of what Pith states."""
    return _copy(store, links=False)


@contextmanager
def _copy(store: Store, links: bool) -> Iterator[Store]:
    with open_scratch() as scratch:
        folder = scratch.folder / "store"
        with progress("Working out the facts", None), needing_room(scratch.folder):
            _write_copy(store, folder, links)
        with open_embedded(folder) as copy:
            copy.name = store.name
            yield copy


def _write_copy(store: Store, folder: Path, links: bool) -> None:
    if is_embedded := isinstance(store, EmbeddedStore):
        folder.mkdir()
        # File by file, as a copy of the tree would be read-only where the store is.
        for path in filter(Path.is_file, store.folder.iterdir()):
            shutil.copyfile(path, folder / path.name)
    with open_embedded(folder, store.iris.base, write=True, create=not is_embedded) as copy:
        for nodes in () if is_embedded else _read_by_questions(store):
            copy.engine.bulk_load(NTriples(store.iris).graph(nodes), RdfFormat.N_TRIPLES)
        if not links:
            _clear_links(copy)
        for batches in batched(_facts(store, links), _BATCH // 1000):
            quads = b"".join(NQuads(store.iris).graph(nodes, store.iris.links_graph) for nodes in batches)
            copy.engine.bulk_load(quads, RdfFormat.N_QUADS)
        copy.engine.flush()


def _clear_links(copy: EmbeddedStore) -> None:
    """The link set stays, so that the copy has the store's summary."""
    graph = NamedNode(copy.iris.links_graph)
    link_set = list(copy.engine.quads_for_pattern(NamedNode(copy.iris.link_set), None, None, graph))
    copy.engine.remove_graph(graph)
    copy.engine.extend(link_set)


def _read_by_questions(store: Store) -> Iterator[list[Node]]:
    for curie in (PROPERTIES[name].curie for name in _READ_BY_QUESTIONS):
        rows = store.rows(f"SELECT DISTINCT ?s ?o WHERE {{ ?s {curie} ?o }}")
        for some in batched(rows, _BATCH):
            yield nodes_of((subject, expand(curie), value) for subject, value in some)


def _facts(store: Store, links: bool) -> Iterator[list[Node]]:
    rows = store.rows(f"""SELECT ?work ?chosen ?basis WHERE {{ GRAPH <{store.iris.links_graph}> {{
        ?link p2r:linkedWork ?work ; p2r:representative ?chosen ; p2r:basis ?basis }} }}""")
    groups = ((work, chosen, word_of(basis)) for work, chosen, basis in rows)
    graphs = dict(stored_snapshots(store))
    return facts_without_linking(stored_evidence(store, graphs), store.iris, groups if links else None)
