"""The links graph of a corpus, from evidence that waits on disk while the documents are read."""

from collections.abc import Iterable, Iterator, Sequence
from tempfile import TemporaryFile

import msgspec

from pith2rdf.linking import Decision, Evidence, Links, find_links
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node

pack_evidence = msgspec.json.Encoder().encode
unpack_evidence = msgspec.json.Decoder(Evidence).decode


class EvidenceLog:
    """A temporary file of packed evidence. Use as a context manager."""

    def __enter__(self) -> "EvidenceLog":
        self._file = TemporaryFile()
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def extend(self, packed: Iterable[bytes]) -> None:
        self._file.writelines(line + b"\n" for line in packed)

    def __iter__(self) -> Iterator[Evidence]:
        self._file.seek(0)
        return map(unpack_evidence, self._file)


def graph_of(links: Links, iris: Iris) -> Iterator[list[Node]]:
    """Batches of nodes. The count of documents comes last and alone: a store takes it to mean "whole"."""
    documents = 0
    for nodes in links.nodes():
        documents += sum(len(node.get("derivedFrom") or ()) for node in nodes)
        yield nodes
    yield [{"id": iris.link_set, "count": documents}]


def links_graph(
    evidence: Iterable[Evidence], iris: Iris, decisions: Sequence[Decision] = ()
) -> Iterator[list[Node]]:
    with find_links(evidence, iris, decisions) as links:
        yield from graph_of(links, iris)
