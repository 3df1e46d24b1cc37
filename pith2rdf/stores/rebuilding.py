"""Making an embedded store's files anew beside the old, and putting them in their place.

Oxigraph deletes slowly and never frees a string, so this is how much of a store is replaced. The files
stay directly in the store's folder, where other programs expect them.
"""

import os
import re
import shutil
from collections.abc import Container, Iterable, Iterator
from itertools import chain
from pathlib import Path

import pyoxigraph
from pyoxigraph import DefaultGraph, NamedNode, Quad

from pith2rdf.batches import batched
from pith2rdf.mapping.iris import Iris
from pith2rdf.stores.differences import triples_of
from pith2rdf.stores.local import add_chunks, in_graph
from pith2rdf.stores.store import Revision, solutions_of

_UNFINISHED = ".unfinished"
_FINISHED = ".finished"
"""While this folder exists it is the store, whatever has become of the files beside it."""
_ROCKSDB_FILE = re.compile(
    r"\d+\.(?:sst|log)|CURRENT|IDENTITY|LOCK|LOG(?:\.old\.\d+)?|(?:MANIFEST|OPTIONS)-\d+"
)
_QUADS_PER_CALL = 100_000
_IN_NO_GRAPH = "SELECT ?s ?p ?o WHERE { ?s ?p ?o FILTER NOT EXISTS { GRAPH ?graph { ?s ?p ?o } } }"


def whole_files(folder: Path) -> Path:
    """The folder in which a reader finds the store."""
    return folder / _FINISHED if (folder / _FINISHED).exists() else folder


def build(
    folder: Path, old: pyoxigraph.Store, iris: Iris, revision: Revision, may_have_strays: bool
) -> int | None:
    """Write the revised store beside the old one, and count its quads unless some are strays."""
    try:
        new = pyoxigraph.Store(folder / _UNFINISHED)
        has_strays = may_have_strays and _copy(_strays(old), new)
        _copy(_survivors(old, iris, {*revision.replaced, *revision.removed, iris.links_graph}), new)
        # Graphs and their copies go in apart, which is quicker, as nobody sees these files half made.
        named = (in_graph(graph.ntriples, graph.name) for graph in revision.graphs())
        links = (in_graph(triples_of(chunk.read(), iris), iris.links_graph) for chunk in revision.links)
        add_chunks(new, chain(named, links))
        add_chunks(new, (graph.ntriples for graph in revision.graphs()))
        new.flush()
        # Closing would break off the compaction that is under way, and the next load would begin it again.
        new.optimize()
        return None if has_strays else len(new)
    except BaseException:
        shutil.rmtree(folder / _UNFINISHED, ignore_errors=True)
        raise


def commit(folder: Path) -> None:
    """The old engine must be closed."""
    (folder / _UNFINISHED).rename(folder / _FINISHED)
    finish(folder)


def finish(folder: Path) -> None:
    """Complete what was committed and remove what was not. It can be interrupted and run again."""
    if (finished := folder / _FINISHED).exists():
        for path in _engine_files(folder):
            path.unlink()
        for path in _engine_files(finished):
            _link_or_copy(path, folder / path.name)
        finished.rename(folder / _UNFINISHED)
    shutil.rmtree(folder / _UNFINISHED, ignore_errors=True)


def _engine_files(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if _ROCKSDB_FILE.fullmatch(path.name)]


def _link_or_copy(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source)
    except OSError:
        with source.open("rb") as original, target.open("xb") as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            os.fsync(copy.fileno())


def _copy(quads: Iterable[Quad], engine: pyoxigraph.Store) -> bool:
    """Whether there were any."""
    some = None
    for some in batched(quads, _QUADS_PER_CALL):
        engine.bulk_extend(some)
    return bool(some)


def _survivors(engine: pyoxigraph.Store, iris: Iris, dropped: Container[str]) -> Iterator[Quad]:
    """The other named graphs, and what the default graph has of them."""
    for graph in engine.named_graphs():
        name = graph.value if isinstance(graph, NamedNode) else ""
        if name not in dropped:
            is_document = iris.is_document_graph(name)
            for quad in engine.quads_for_pattern(None, None, None, graph):
                yield quad
                copy = Quad(quad.subject, quad.predicate, quad.object, DefaultGraph())
                if is_document or copy in engine:
                    yield copy


def _strays(engine: pyoxigraph.Store) -> Iterator[Quad]:
    """What another program put in the default graph alone. Looking takes a third as long as loading."""
    return (Quad(*solution) for solution in solutions_of(engine.query(_IN_NO_GRAPH)))
