"""What can be proved about each document or dump."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from os import PathLike, fspath
from pathlib import Path

from pith2rdf.documents.checks import Outcome
from pith2rdf.documents.files import Inputs, StrPath
from pith2rdf.documents.keys import read_key_file, trusted_keys
from pith2rdf.documents.reading import check_piece
from pith2rdf.documents.scanning import Piece
from pith2rdf.dumps.checksums import CHECKSUMS, SIGNATURE, is_litter
from pith2rdf.dumps.layout import Dump
from pith2rdf.dumps.obtaining import obtain_dump
from pith2rdf.dumps.signing import PublicKey, read_public_key
from pith2rdf.errors import InputError, Problem, UsageError
from pith2rdf.mapping import describe
from pith2rdf.mapping.iris import Iris
from pith2rdf.pipeline.inputs import split_dumps
from pith2rdf.pipeline.pieces import map_pieces
from pith2rdf.publishing.auditing import Audit, audit
from pith2rdf.scratch import open_scratch
from pith2rdf.workers import Workers

_UNAUDITED = (
    "that Pith issued the documents: a dump's signature is its publisher's, not Pith's; "
    "--against compares the dump with your own downloads"
)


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


def _dump_verdict(
    named: StrPath, scratch: Path, key: PublicKey | None, auditor: Callable[[Dump], Audit] | None
) -> Verdict:
    try:
        dump = obtain_dump(named, scratch, key)
        found = auditor(dump) if auditor else Audit([], [_UNAUDITED], [], [])
    except InputError as error:
        return Verdict(fspath(named), None, "dump", "failed", failures=error.problems)
    warnings = dump.litter + found.warnings
    if found.failures:
        return Verdict(dump.name, None, "dump", "failed", failures=found.failures, warnings=warnings)
    files = sum(not is_litter(name) for name in dump.digests)
    proved, not_proved = [f"its {files} files match {CHECKSUMS}, and no data was added"], []
    if key:
        proved.append(f"the publisher's key {key} signed {CHECKSUMS}")
    elif (dump.folder / SIGNATURE).exists():
        not_proved.append("who published it: check its signature with --public-key")
    else:
        not_proved.append("who published it: it is not signed, so checksums show damage, not forgery")
    claims = proved + found.proved, not_proved + found.not_proved
    return Verdict(dump.name, None, "dump", "signed" if key else "digests_only", *claims, [], warnings)


def each_verdict(
    inputs: Inputs,
    *,
    public_key: str | PathLike[str] | None = None,
    against: Inputs | None = None,
    trust_keys: Iterable[str] = (),
    jobs: int | None = 1,
) -> Iterator[Verdict]:
    documents, dumps = split_dumps(inputs)
    # A publisher's key is never trusted to speak for Pith.
    key = read_public_key(public_key) if public_key is not None and dumps else None
    if public_key is not None and not dumps:
        others = [trust_keys] if isinstance(trust_keys, str) else trust_keys
        trust_keys = [*others, read_key_file(public_key)]
    trusted = trusted_keys(trust_keys)
    with open_scratch() as scratch, closing(Workers(jobs, scratch.folder)) as workers:
        auditor = None
        if against is not None:
            originals, others_dumps = split_dumps(against)
            if others_dumps or not dumps:
                raise UsageError(
                    "--against compares a dump with Pith's own files: verify DUMP --against FILES"
                )
            auditor = partial(audit, documents=originals, trusted=trusted, scratch=scratch, workers=workers)
        yield from (_dump_verdict(named, scratch.folder, key, auditor) for named in dumps)
        for found in (
            map_pieces(partial(_verdict, trusted=trusted), documents, scratch, workers) if documents else ()
        ):
            yield _unreadable(found) if isinstance(found, Problem) else found


def verify(
    inputs: Inputs,
    *,
    public_key: str | PathLike[str] | None = None,
    against: Inputs | None = None,
    trust_keys: Iterable[str] = (),
    jobs: int | None = 1,
) -> list[Verdict]:
    """Check every digest, signature and Pith Number, and a dump's files. A failure is in its verdict.

    `public_key` is the publisher's if an input is a dump, and otherwise one to trust for bundles.
    `against` are Pith's files, from which a dump's stated graphs are rebuilt and compared.
    """
    return list(
        each_verdict(inputs, public_key=public_key, against=against, trust_keys=trust_keys, jobs=jobs)
    )
