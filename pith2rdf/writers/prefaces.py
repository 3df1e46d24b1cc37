"""What a page or a workbook says before its rows."""

from collections.abc import Sequence
from typing import NamedTuple


class Preface(NamedTuple):
    title: str = ""
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()

    def other_notes(self) -> list[str]:
        """The notes that are not among the warnings."""
        return [note for note in self.notes if note not in self.warnings]


NO_PREFACE = Preface()
