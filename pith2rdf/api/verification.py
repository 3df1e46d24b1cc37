"""What can be proved about each document or dump."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path

from pith2rdf.batches import batched
from pith2rdf.documents.checks import Outcome
from pith2rdf.documents.files import Input, Inputs, find_files
from pith2rdf.documents.indexing import scan_files
from pith2rdf.documents.keys import read_key_file, trusted_keys
from pith2rdf.documents.reading import check_piece
from pith2rdf.documents.scanning import Piece
from pith2rdf.dumps.checksums import CHECKSUMS, SIGNATURE, read_checksums
from pith2rdf.dumps.layout import open_dump
from pith2rdf.dumps.signing import PublicKey, read_public_key
from pith2rdf.errors import InputError, Problem
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris
from pith2rdf.pipeline.inputs import split_dumps
from pith2rdf.pipeline.stage import LARGE_BYTES
from pith2rdf.reporting import progress
from pith2rdf.scratch import Shelf, open_scratch
from pith2rdf.workers import Workers


@dataclass(frozen=True)
class Verdict:
    """The result for a document or a dump. A file that holds no document fails, and has no `subject`."""

    file: str
    line: int | None
    subject: str | None
    outcome: Outcome
    proved: list[str] = field(default_factory=list)
    not_proved: list[str] = field(default_factory=list)
    failures: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return self.outcome != "failed"


def _unreadable(problem: Problem) -> Verdict:
    return Verdict(problem.file, problem.line, None, "failed", failures=[problem])


def _verdict(piece: Piece, trusted: Sequence[bytes]) -> Verdict:
    checked = check_piece(piece, trusted)
    if isinstance(checked, Problem):
        return _unreadable(checked)
    document, checks = checked
    # Unknown keys, states and the like are met while mapping.
    describe(checked, Iris())
    first = {caution.kind: caution for caution in reversed(document.cautions)}
    return Verdict(
        piece.name,
        piece.line,
        f"{document.noun} of {document.arxiv_id}",
        checks.outcome(),
        proved=[] if checks.failures else checks.proved,
        not_proved=[] if checks.failures else checks.not_proved,
        failures=[piece.problem(message, path) for path, message in checks.failures],
        warnings=[piece.problem(kind, path) for kind, path in [*sorted(first.values()), *checks.cautions]],
    )


def _verdicts(trusted: Sequence[bytes], pieces: list[Piece]) -> list[Verdict]:
    return [_verdict(piece, trusted) for piece in pieces]


def _dump_verdict(folder: Path, key: PublicKey | None) -> Verdict:
    signature = folder / SIGNATURE
    try:
        checksums = read_checksums(folder)
        if key and not signature.is_file():
            raise InputError([Problem(str(signature), "is missing, so the dump is not signed")])
        if key:
            key.check(checksums, signature)
        files = len(open_dump(folder, checksums).digests)
    except InputError as error:
        return Verdict(str(folder), None, "dump", "failed", failures=error.problems)
    proved, not_proved = [f"its {files} files match {CHECKSUMS}, and none was added"], []
    if key:
        proved.append(f"the publisher's key {key} signed {CHECKSUMS}")
    elif signature.exists():
        not_proved.append("who published it: check its signature with --public-key")
    else:
        not_proved.append("who published it: it is not signed, so checksums show damage, not forgery")
    not_proved.append("that Pith issued the documents: a dump's signature is its publisher's, not Pith's")
    return Verdict(str(folder), None, "dump", "signed" if key else "digests_only", proved, not_proved)


def each_verdict(
    inputs: Inputs,
    *,
    public_key: str | PathLike[str] | None = None,
    trust_keys: Iterable[str] = (),
    jobs: int | None = 1,
) -> Iterator[Verdict]:
    documents, dumps = split_dumps(inputs)
    # A publisher's key is never trusted to speak for Pith.
    key = read_public_key(public_key) if public_key is not None and dumps else None
    if public_key is not None and not dumps:
        others = [trust_keys] if isinstance(trust_keys, str) else trust_keys
        trust_keys = [*others, read_key_file(public_key)]
    yield from (_dump_verdict(folder, key) for folder in dumps)
    if documents:
        yield from _document_verdicts(documents, trust_keys, jobs)


def _document_verdicts(
    documents: list[Input], trust_keys: Iterable[str], jobs: int | None
) -> Iterator[Verdict]:
    check = partial(_verdicts, trusted_keys(trust_keys))
    with open_scratch() as scratch, closing(Workers(jobs, scratch.folder)) as workers:
        # Not on the stage: each document gets a verdict, in the order of the inputs, and none has to win.
        pieces: Shelf[Piece] = scratch.shelf()
        problems: list[Problem] = []
        count = size = 0
        files = find_files(documents, scratch.folder, problems.append)
        for found in scan_files(files, scratch.folder, workers):
            if isinstance(found, Problem):
                problems.append(found)
            else:
                pieces.extend([("", found)])
                count, size = count + 1, size + found.length
        yield from map(_unreadable, problems)
        with progress("Verifying", count) as advance:
            for verdicts in workers.map(check, batched(pieces, 32), large=size > LARGE_BYTES):
                advance(len(verdicts))
                yield from verdicts


def verify(
    inputs: Inputs,
    *,
    public_key: str | PathLike[str] | None = None,
    trust_keys: Iterable[str] = (),
    jobs: int | None = 1,
) -> list[Verdict]:
    """Check every digest, signature and Pith Number, and a dump's files. A failure is in its verdict.

    `public_key` is the publisher's if an input is a dump, and otherwise one to trust for bundles.
    """
    return list(each_verdict(inputs, public_key=public_key, trust_keys=trust_keys, jobs=jobs))
