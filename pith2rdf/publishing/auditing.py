"""A dump against Pith's own files: whether its stated graphs are exactly what those give."""

from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from typing import NamedTuple

from pith2rdf.documents.files import Input
from pith2rdf.documents.identifiers import doi_as_written, is_placeholder
from pith2rdf.documents.keys import trusted_keys
from pith2rdf.documents.reading import check_piece
from pith2rdf.documents.scanning import Piece
from pith2rdf.dumps.layout import Dump
from pith2rdf.errors import Problem
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris
from pith2rdf.pipeline.candidates import Dumped, from_document, split_shard
from pith2rdf.pipeline.pieces import map_pieces
from pith2rdf.publishing.copies import unfaithful_files
from pith2rdf.reporting import counted
from pith2rdf.scratch import Scratch, Shelf
from pith2rdf.stores.holdings import Snapshot
from pith2rdf.workers import Workers
from pith2rdf.writers.ntriples import NQuads


class Rebuilt(NamedTuple):
    graph: str
    file: str
    snapshot: Snapshot
    digests: set[str]
    """Of each graph that an honest publisher may have made of the document."""
    failure: str | None


class Audit(NamedTuple):
    proved: list[str]
    not_proved: list[str]
    failures: list[Problem]
    warnings: list[Problem]


def _digest(nquads: bytes) -> str:
    return sha256(b"\n".join(sorted(set(nquads.split(b"\n"))))).hexdigest()


def _rebuild(iris: Iris, trusted: Sequence[bytes], piece: Piece) -> Rebuilt | Problem:
    if isinstance(checked := check_piece(piece, trusted), Problem):
        return checked
    name, snapshot, nodes, *_ = from_document(checked, iris)
    variants = [nodes]
    # Release 0.1.0 named a work by a placeholder DOI too.
    if any(is_placeholder(doi_as_written(node["citedDoi"]) or "") for node in nodes if node.get("citedDoi")):
        variants.append(describe(checked, iris, doi_as_written))
    # The publisher need not have trusted a key that the reader does.
    if checked.checks.outcome() == "signed" and not isinstance(
        doubted := check_piece(piece, trusted_keys()), Problem
    ):
        variants.append(describe(doubted, iris))
    digests = {_digest(NQuads(iris).graph(variant, name)) for variant in variants}
    failure = next((message for _, message in checked.checks.failures), None)
    return Rebuilt(name, piece.name, snapshot, digests, failure)


def audit(
    dump: Dump, documents: list[Input], trusted: Sequence[bytes], scratch: Scratch, workers: Workers
) -> Audit:
    iris, found = Iris(dump.base), Audit([], [], [], [])
    sides: Shelf[Rebuilt | Dumped] = scratch.shelf()
    for rebuilt in map_pieces(partial(_rebuild, iris, trusted), documents, scratch, workers):
        if isinstance(rebuilt, Problem):
            found.warnings.append(rebuilt)
        else:
            sides.extend([(rebuilt.graph, rebuilt)])
    files = [shard.file for shard in dump.shards]
    shards = list(workers.map(partial(split_shard, scratch.folder), files, large=len(files) > 1))
    sides.extend((graph.graph, graph) for shard in shards for graph in shard)

    unverified = 0
    for _, both in sides.groups():
        dumped, offered = ([one for one in both if isinstance(one, kind)] for kind in (Dumped, Rebuilt))
        unverified += _compare(dump, dumped, offered, found)  # type: ignore[arg-type]
    if not found.failures:
        found.failures.extend(unfaithful_files(dump, shards, scratch))

    graphs = counted(sum(map(len, shards)), "stated graph")
    found.proved.append(f"its {graphs} and their copies say exactly what the given files of Pith's say")
    if unverified:
        found.not_proved.append(
            f"{counted(unverified, 'document')} that failed verification, marked as failed"
        )
    if found.warnings:
        found.not_proved.append(
            f"that it lacks nothing: {counted(len(found.warnings), 'input')} could not be used"
        )
    found.not_proved.append("that Pith issued those files: `verify` on them says what each proves")
    found.not_proved.append(
        "the links and the lean graph, which are inferred; `link` and `export` make them afresh"
    )
    return found


def _compare(dump: Dump, dumped: list[Dumped], offered: list[Rebuilt], found: Audit) -> bool:
    """Adds what is wrong with one graph. Returns whether it is rightly marked as failed."""
    newest = max((one.snapshot for one in offered if not one.failure), default=None)
    if not dumped:
        best = max(offered, key=lambda one: (not one.failure, one.snapshot))
        if best.failure:
            found.warnings.append(
                Problem(best.file, f"is not in the dump, and fails verification: {best.failure}")
            )
        else:
            found.failures.append(Problem(dump.name, f"lacks the graph {best.graph}, from {best.file}"))
        return False
    graph, text = dumped[-1], dumped[-1].nquads.read()
    digest = _digest(text)
    if len(dumped) > 1:
        found.failures.append(graph.problem("stands in more than one place"))
    elif not (matching := [one for one in offered if digest in one.digests]):
        found.failures.append(graph.problem(_difference(text, offered)))
    elif newest and max(one.snapshot for one in matching) < newest:
        found.failures.append(
            graph.problem(f"is from {matching[0].file}, but a newer snapshot was given too")
        )
    else:
        return all(one.failure for one in matching)
    return False


def _difference(text: bytes, offered: list[Rebuilt]) -> str:
    if not offered:
        return "comes from none of the given files"
    same = next((one for one in offered if f"<{one.snapshot.document}>".encode() in text), None)
    if same is None:
        return f"is of another snapshot than {offered[0].file}; give the files that the dump was made from"
    if same.failure:
        advice = "if the publisher trusted another key, so can you with --trust-key"
        return f"differs from {same.file}, which fails verification ({same.failure}); {advice}"
    return f"differs from what {same.file} says"
