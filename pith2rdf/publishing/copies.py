"""The other places where a dump states things, against its shards. A reader may load any of them."""

from collections.abc import Iterable, Iterator
from hashlib import file_digest, sha256
from pathlib import Path, PurePosixPath
from types import SimpleNamespace
from typing import Any, BinaryIO, cast

from pyoxigraph import NamedNode

from pith2rdf.compression import DAMAGE, compression_of, decompressing
from pith2rdf.dumps import layout
from pith2rdf.dumps.tables import triples_in
from pith2rdf.errors import Problem
from pith2rdf.linking.workspace import open_workspace
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import expand
from pith2rdf.pipeline.candidates import Dumped, from_dump
from pith2rdf.publishing.counting import citations, count
from pith2rdf.scratch import Scratch
from pith2rdf.writers import writer_for

_FORMATS = {folder: format for format, folder in layout.FOLDERS.items()}


def unfaithful_files(dump: layout.Dump, shards: list[list[Dumped]], scratch: Scratch) -> Iterator[Problem]:
    """`shards` are the graphs of each of the dump's."""
    iris, paths = Iris(dump.base), [Path(shard.file.path) for shard in dump.shards]
    by_stem = {_stem(path): graphs for path, graphs in zip(paths, shards, strict=True)}
    read = {*paths, *(Path(one.file.path) for one in (dump.links, *dump.brought_files))}
    for name in sorted(dump.digests):
        path, format = dump.folder / name, _FORMATS.get(PurePosixPath(name).parts[0])
        shown = f"{dump.name}/{name}"
        if format and not (
            layout.DATA_FILE.fullmatch(name) and (format != "nquads" or path.absolute() in read)
        ):
            yield Problem(shown, "is none of a dump's data files, but a loader would take it")
        elif format and format != "nquads" and _stem(path) not in (layout.LINKS, layout.BROUGHT):
            if _unpacked_digest(path) != _rewritten(by_stem.get(_stem(path), ()), format, iris):
                yield Problem(shown, "does not say what its shard in data/ says")
        elif name.startswith(layout.CITATIONS):
            digest, longest = sha256(), max((graph.size for shard in shards for graph in shard), default=0)
            with open_workspace(scratch.folder) as space:
                count(space, triples_in(paths, 2 * longest))
                for line in citations(space):
                    digest.update(line)
            if _unpacked_digest(path) != digest.hexdigest():
                yield Problem(shown, "does not hold just the citations that the shards state")

    cites = NamedNode(expand("cito:cites"))
    for file, name in (
        (dump.links, iris.links_graph),
        *((one, iris.brought_graph) for one in dump.brought_files),
    ):
        if stray := next(
            (q for q in file.quads() if q.graph_name != NamedNode(name) or q.predicate == cites), None
        ):
            yield Problem(file.file.name, f"holds a statement that would pass for Pith's: {str(stray)[:500]}")


def _stem(path: Path) -> str:
    return path.name.partition(".")[0]


def _unpacked_digest(path: Path) -> str | None:
    try:
        with path.open("rb") as packed, decompressing(packed, compression_of(path)) as stream:
            return file_digest(cast(Any, stream), "sha256").hexdigest()
    except DAMAGE:
        return None


def _rewritten(graphs: Iterable[Dumped], format: str, iris: Iris) -> str:
    writer, digest = writer_for(format, iris), sha256()
    mapped = (from_dump(graph, iris) for graph in graphs)
    chunks = (writer.graph(one.nodes, one.name) for one in mapped if not isinstance(one, Problem))
    writer.write(cast(BinaryIO, SimpleNamespace(write=digest.update)), chunks)
    return digest.hexdigest()
