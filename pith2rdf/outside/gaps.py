"""The DOIs whose absence from a list means nothing, because a part of it could not be read."""

import re

from pith2rdf.documents.identifiers import clean_doi, names_a_volume
from pith2rdf.outside.entries import doi_words, dois_in

MOST_DAMAGED = 1000
"""A list with more damaged DOIs than this clears no work."""

# The "10." may itself be damaged.
_DOI_IN_TEXT = re.compile(r"\d{4,9}/[^\s,\"|]+")
_NOT_LETTERS = re.compile(r"[\W_]+")
_ADDRESS = re.compile(r"^(?:https?)?(?:dx|www)?doi(?:org)?")
# What a spreadsheet leaves of a value that it failed to compute, or took for a number
_DESTROYED = re.compile(r"#(?!N/A)[A-Z/0]*[!?]?|#+|Err:\d+|[\d.,]+E[+-]\d+")
_NAMES_NOTHING = re.compile(r"[\D0]*")


def is_damaged(cell: str) -> bool:
    """Whether a cell for DOIs holds more than whole DOIs, or words such as "unavailable".

    >>> [is_damaged(cell) for cell in ("doi: 10.1000/a1", "n/a", "0.1000/a1", "10.1000/a .1", "#REF!")]
    [False, False, True, True, True]
    """
    return bool(_DESTROYED.fullmatch(cell)) or any(
        not (doi := clean_doi(word)) or names_a_volume(doi) or word.endswith(("...", "…"))
        for word in doi_words(cell)
        if not _NAMES_NOTHING.fullmatch(word)
    )


class Gaps:
    def __init__(self) -> None:
        self.is_total = False
        """Whether a part was lost without a trace, so that it may have named any work."""
        self._dois: set[str] = set()
        self._remains: set[str] = set()
        """The letters and digits of damaged cells."""

    def add_text(self, text: str) -> None:
        """Note the DOIs in text that was not read as the name of a work."""
        for found in _DOI_IN_TEXT.findall(text):
            self._dois.update(dois_in(f"10.{found} 10.{found.replace(';', ' ')}"))

    def add_damaged(self, cell: str) -> None:
        self.add_text(cell)
        self._remains.add(_ADDRESS.sub("", _letters(cell)))
        self.is_total |= bool(_DESTROYED.fullmatch(cell)) or len(self._remains) > MOST_DAMAGED

    def may_hide(self, doi: str) -> bool:
        """Whether the DOI stands in a gap, or a damaged cell has a piece of it or all of its suffix."""
        if self.is_total or doi in self._dois:
            return True
        whole, suffix = _letters(doi), _letters(doi.partition("/")[2])
        return any(remains in whole or suffix in remains for remains in self._remains)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text.lower())
