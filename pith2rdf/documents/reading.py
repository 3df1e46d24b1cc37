"""Parsing and verifying the pieces that a scan found, and choosing one document for each graph."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct, field

from pith2rdf.compression import DAMAGE
from pith2rdf.documents.checks import Caution, Checks
from pith2rdf.documents.decoding import Unreadable
from pith2rdf.documents.kinds import parse
from pith2rdf.documents.parsing import Document
from pith2rdf.documents.scanning import Piece
from pith2rdf.errors import Problem


class Checked(NamedTuple):
    """A document with its verdict. Mapping it may add to its cautions."""

    document: Document
    checks: Checks

    @property
    def cautions(self) -> list[Caution]:
        return self.document.cautions + self.checks.cautions


def check(data: bytes, trusted: Sequence[bytes]) -> Checked:
    """Raises `Unreadable` for what is no document; a failed verification is in the result."""
    document = parse(data)
    return Checked(document, document.check(trusted))


def check_piece(piece: Piece, trusted: Sequence[bytes]) -> Checked | Problem:
    try:
        checked = check(piece.read(), trusted)
    except Unreadable as error:
        return piece.problem(error.message, error.path, error.line)
    except (OSError, *DAMAGE) as error:
        return piece.problem(f"cannot be read: {error}")
    if checked.document.slot != piece.slot:
        return piece.problem("changed while it was being read; run again")
    return checked


def _rank(checked: Checked) -> tuple[object, ...]:
    """The newer wins, then the greater digest. The rest orders what no digest covers."""
    document = checked.document
    return document.as_of, document.digest, not checked.checks.failures, document.uncovered


class Tally(Struct):
    """What reading met. Tallies from several processes add up."""

    counts: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = []
    cautions: dict[str, Problem] = {}
    """The first place where each kind was seen."""

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        self.problems += other.problems
        self.cautions = self.cautions | {k: v for k, v in other.cautions.items() if k not in self.cautions}


class Batch(NamedTuple):
    """The candidates for some graphs, in the order of the graphs' names. It can be read in any process."""

    slots: list[list[Piece]]
    trusted: tuple[bytes, ...]
    keep_unverified: bool

    def winners(self, tally: Tally) -> Iterator[Checked]:
        for candidates in self.slots:
            best: tuple[Checked, Piece] | None = None
            for piece in candidates:
                tally.counts["read"] += 1
                if checked := self._accept(piece, tally):
                    if best:
                        same = _rank(best[0])[:2] == _rank(checked)[:2]
                        tally.counts["repeated" if same else "superseded"] += 1
                    if best is None or _rank(checked) > _rank(best[0]):
                        best = checked, piece
            if best:
                checked, piece = best
                yield checked
                tally.counts[f"{checked.document.kind}s"] += 1
                tally.counts["unverified"] += bool(checked.checks.failures)
                for kind, path in checked.cautions:
                    tally.cautions.setdefault(kind, piece.problem(kind, path))

    def _accept(self, piece: Piece, tally: Tally) -> Checked | None:
        checked = check_piece(piece, self.trusted)
        if isinstance(checked, Problem):
            tally.problems.append(checked)
        elif checked.checks.failures and not self.keep_unverified:
            tally.problems += [piece.problem(message, path) for path, message in checked.checks.failures]
            tally.counts["failed"] += 1
        else:
            return checked
        return None
