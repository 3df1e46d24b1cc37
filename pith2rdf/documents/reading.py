"""Parsing and verifying the pieces that a scan found."""

from collections.abc import Sequence
from typing import NamedTuple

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
