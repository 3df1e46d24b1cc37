"""What can be proved about each document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from os import PathLike

from pith2rdf.api.inputs import documents_only
from pith2rdf.documents.checks import Outcome
from pith2rdf.documents.corpus import Corpus
from pith2rdf.documents.files import Inputs
from pith2rdf.documents.keys import read_key_file
from pith2rdf.documents.reading import check_piece
from pith2rdf.documents.scanning import Piece
from pith2rdf.errors import Problem
from pith2rdf.reporting import progress


@dataclass(frozen=True)
class Verdict:
    """One document's result. A file that holds no document has a failed verdict without a `subject`."""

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
    kind = "citation record" if piece.slot.startswith("record/") else "bundle"
    return Verdict(
        piece.name,
        piece.line,
        f"{kind} of {document.arxiv_id}",
        checks.outcome(),
        proved=[] if checks.failures else checks.proved,
        not_proved=[] if checks.failures else checks.not_proved,
        failures=[piece.problem(message, path) for path, message in checks.failures],
        warnings=[piece.problem(kind, path) for kind, path in checked.cautions],
    )


def _verdicts(trusted: Sequence[bytes], pieces: list[Piece]) -> list[Verdict]:
    return [_verdict(piece, trusted) for piece in pieces]


def each_verdict(
    inputs: Inputs,
    *,
    public_key: str | PathLike[str] | None = None,
    trust_keys: Iterable[str] = (),
    jobs: int | None = 1,
) -> Iterator[Verdict]:
    if public_key:
        trust_keys = [*trust_keys, read_key_file(public_key)]
    with Corpus(documents_only(inputs), trust_keys=trust_keys, jobs=jobs) as corpus:
        yield from map(_unreadable, corpus.scan_problems)
        pieces = corpus.pieces()
        tasks = iter(lambda: list(islice(pieces, 32)), [])
        with progress("Verifying", corpus.size) as advance:
            for verdicts in corpus.workers.map(
                partial(_verdicts, corpus.trusted), tasks, large=corpus.is_large()
            ):
                advance(len(verdicts))
                yield from verdicts


def verify(
    inputs: Inputs,
    *,
    public_key: str | PathLike[str] | None = None,
    trust_keys: Iterable[str] = (),
    jobs: int | None = 1,
) -> list[Verdict]:
    """Check every digest, signature and Pith Number. A failure is in its verdict, and raises nothing."""
    return list(each_verdict(inputs, public_key=public_key, trust_keys=trust_keys, jobs=jobs))
