"""Temporary stores: those that `-d` fills from files, and copies of a store that lacks the facts wanted."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import pyoxigraph

from pith2rdf.batches import batched
from pith2rdf.brought.given import Given
from pith2rdf.brought.state import Brought
from pith2rdf.documents.rdf_files import RdfFile
from pith2rdf.dumps.obtaining import obtain_dumps
from pith2rdf.errors import StoreError
from pith2rdf.facts.batching import Batches
from pith2rdf.mapping.inverse import nodes_of
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.mapping.vocabulary import Node, expand
from pith2rdf.pipeline.choosing import Winners
from pith2rdf.pipeline.columns import ColumnFiles, pack_columns
from pith2rdf.pipeline.descriptions import described
from pith2rdf.pipeline.entries import packed_evidence
from pith2rdf.pipeline.held import merged_evidence
from pith2rdf.pipeline.inputs import sort_inputs
from pith2rdf.pipeline.links_graph import linking, stated_graph
from pith2rdf.pipeline.loading import Delivery, take_in
from pith2rdf.pipeline.request import Request
from pith2rdf.pipeline.stage import Stage, open_stage
from pith2rdf.reporting import log
from pith2rdf.scratch import needing_room, open_scratch
from pith2rdf.stores.checkpoints import copy_files
from pith2rdf.stores.embedded import EmbeddedStore, open_embedded
from pith2rdf.stores.filling import DERIVED, add_rdf, drop_links
from pith2rdf.stores.holdings import stored_brought, stored_link_set, stored_snapshots
from pith2rdf.stores.lazy import LazyStore
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.store import Store
from pith2rdf.writers.ntriples import NTriples

# A store in memory takes about ten times the size of its input.
_MOST_BYTES_IN_MEMORY = 48 * 2**20
_MOST_DOCUMENTS_IN_MEMORY = 1000
_TYPICAL_COMPRESSION = 15


def iris_among(bases: Sequence[str], base: str | None) -> Iris:
    found = sorted(set(bases))
    iris = Iris(base or (DEFAULT_BASE if DEFAULT_BASE in found or not found else found[0]))
    if others := [other for other in found if other != iris.base]:
        log.warning(
            "questions and links cover the base %s, and leave out documents under %s; choose with --base",
            iris.base,
            ", ".join(others),
        )
    return iris


@contextmanager
def filled(request: Request, links: bool, whole: bool, on_disk: bool = False) -> Iterator[LocalStore]:
    """A load of the inputs, without SHACL. Unless it is `whole`, it serves only our own queries."""
    given = request.given
    with open_scratch() as scratch:
        documents, rdf, named = sort_inputs(request.inputs, scratch.folder)
        dumps, folder = obtain_dumps(named, scratch.folder, request.public_key), scratch.folder / "store"
        iris = iris_among([dump.base for dump in dumps], request.base)
        rdf += [shard for dump in dumps if dump.base != iris.base for shard in dump.shards]
        ours = [dump for dump in dumps if dump.base == iris.base]
        with open_stage(scratch, documents, ours, iris, request.reading) as stage, ExitStack() as filling:
            filling.enter_context(needing_room(scratch.folder, StoreError, OSError))
            is_large = _size(rdf) + stage.bytes > _MOST_BYTES_IN_MEMORY
            store: LocalStore
            if on_disk := whole and (on_disk or is_large):
                store = filling.enter_context(open_embedded(folder, request.base, create=True))
            else:
                store = (LocalStore if whole else LazyStore)(
                    pyoxigraph.Store(folder if is_large else None), "", iris
                )
            add_rdf(store, rdf, named_graphs=whole)
            store.iris = stage.iris = (
                iris if dumps else iris_among(store.bases() if rdf else (), request.base)
            )
            _complete(store, stage, given, links, has_rdf=bool(rdf))
        with ExitStack() as reading:
            store = reading.enter_context(open_embedded(folder)) if on_disk else store
            store.name, store.has_joins = "the data", links
            yield store


def _size(files: Sequence[RdfFile]) -> int:
    return sum(
        Path(file.path).stat().st_size * (_TYPICAL_COMPRESSION if file.compression else 1)
        for file, _ in files
    )


def _complete(store: LocalStore, stage: Stage, given: Given, links: bool, has_rdf: bool) -> None:
    """Add the stage's graphs to the RDF that the store holds, and link the whole."""
    held = Brought()
    if has_rdf:
        stage.evidence.extend(merged_evidence(store))
        # RDF with no documents in it, such as a file of links, is taken as it is.
        if not (stage.size or len(stage.evidence)):
            store.settle(set())
            return
        held = stored_brought(LocalStore(store.engine, store.name, store.iris), {"type": ()})
        drop_links(store)
    if isinstance(store, LazyStore):
        columns = ColumnFiles(stage.scratch.folder)
        for evidence, packed in stage.map(_in_columns, "Reading"):
            stage.evidence.extend(evidence)
            columns.add(packed)
        store.add(columns)
    else:
        (delivery := Delivery(stage, engine=None)).prepare_graphs()
        store.put(delivery.named_graphs())
        store.put(described(*one, store.iris, links) for one in stage.origins())
    _derive(store, stage, given, held if links else None)
    store.settle(set())


def _in_columns(winners: Winners) -> tuple[list[tuple[str, bytes]], dict[str, bytes]]:
    graphs = [graph for graph, _ in winners]
    evidence = [(graph.snapshot.document, packed_evidence(graph.nodes)) for graph in graphs]
    return evidence, pack_columns(node for graph in graphs for node in graph.nodes)


def _derive(store: LocalStore, stage: Stage, given: Given, held: Brought | None) -> None:
    """Without `held`, the store gets the facts of what Pith states."""
    if held is None:
        _put(store, stage, [], stated_graph(stage))
    else:
        with linking(stage, given, held=held, tells_gaps=False) as linked:
            _put(store, stage, linked.brought_graph(), linked.links_graph())


def _put(store: LocalStore, stage: Stage, brought: list[Node], links: Batches) -> None:
    if isinstance(store, LazyStore):
        (folder := stage.scratch.folder / "derived").mkdir()
        (columns := ColumnFiles(folder)).add(pack_columns(brought))
        for nodes in links:
            columns.add(pack_columns(nodes))
        store.add(columns)
    else:
        store.put_brought(NTriples(store.iris).graph(brought))
        store.put_links(map(NTriples(store.iris).graph, map(list, links)))


def has_facts(store: Store, links: bool) -> bool:
    """Whether its facts are current, and with or without `links` as is wanted."""
    summary = store.summary()
    return not summary.documents or (summary.links == "current" and store.has_joins == links)


@contextmanager
def with_facts(store: Store, links: bool, whole: bool = False) -> Iterator[Store]:
    """The store if it has the facts that are wanted, and else a copy that has them.

    The copy is linked as a load would link the store, which migrates an older format. Only an embedded store
    can be copied `whole`; any other copy serves only our own queries.
    """
    if has_facts(store, links):
        yield store
        return
    summary = store.summary()
    with open_scratch() as scratch, ExitStack() as reading:
        folder = scratch.folder / "store"
        with open_stage(scratch, (), (), store.iris, {}) as stage, ExitStack() as filling:
            filling.enter_context(needing_room(scratch.folder))
            held = stored_brought(store, stored_link_set(store)) if links else None
            stage.held.extend(stored_snapshots(store))
            take_in(store, stage, summary.links == "current")
            copy: LocalStore
            if whole:
                assert isinstance(store, EmbeddedStore)
                copy_files(store, folder)
                copy = filling.enter_context(open_embedded(folder, write=True))
            else:
                is_large = summary.documents > _MOST_DOCUMENTS_IN_MEMORY
                copy = LazyStore(pyoxigraph.Store(folder if is_large else None), "", store.iris)
                copy.add(partial(_stated_in, store))
            if not len(stage.evidence):
                # The documents have no graph each. This query makes the copy take in everything.
                copy.holds("?s ?p ?o")
                stage.evidence.extend(merged_evidence(copy))
            _derive(copy, stage, Given(), held)
            copy.settle(set())
        copy = reading.enter_context(open_embedded(folder)) if whole else copy
        copy.name, copy.has_joins = store.name, links
        copy.stand_in_for(summary)
        yield copy


def _stated_in(store: Store, curie: str) -> Iterator[list[Node]]:
    if curie not in DERIVED:
        is_class = curie.partition(":")[2][0].isupper()
        pattern, predicate = (
            (f"?s a {curie} BIND ({curie} AS ?o)", "rdf:type") if is_class else (f"?s {curie} ?o", curie)
        )
        # The link set is derived, though it shares some properties with the documents.
        rows = store.rows(
            f"SELECT DISTINCT ?s ?o WHERE {{ {pattern} FILTER (?s != <{store.iris.link_set}>) }}"
        )
        for some in batched(rows, 10_000):
            yield [node for s, o in some for node in nodes_of([(s, expand(predicate), o)])]
