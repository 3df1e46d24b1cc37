"""A title reduced to the words that identify a work."""

import re
from typing import NamedTuple

from pith2rdf.linking.glued import (
    is_venue_or_authors,
    without_authors,
    without_likely_authors,
    without_remark,
    without_venue,
)
from pith2rdf.linking.marks import split_mark
from pith2rdf.linking.markup import plain_text
from pith2rdf.linking.words import folded_words

SHORTEST_KEY = 20
LONGEST_NAME = 2
LONGEST_TITLE = 1000
"""Text this long is a passage of the paper. Only its start is kept, and it matches nothing."""

# Quotation marks and dashes in UTF-8 that was read as Latin-1, often with the unprintable bytes as "?"
_MISREAD_PUNCTUATION = re.compile(r"â[€\x80].?|(?:ã ?(?:¢|cents) ?)?[âãå] ?[?‚][?¬ ]*", re.IGNORECASE)

_GENERIC = re.compile(
    r"(?:(?:a|about|abstract|accessed|acknowledge?ment|address|an|and|annual|appendix|appear|article|at|author"
    r"|available|board|book|chair|chapter|chief|closing|column|comment|committee|communication|concluding"
    r"|conclusion|conference|content|correction|corrigendum|data|direction|discussion|documentation|edition"
    r"|editor|editorial|erratum|extended|final|for|foreword|from|front|further|future|general|guest|guide|in"
    r"|information|international|introduction|introductory|invited|issue|keynote|last|letter|literature"
    r"|manual|manuscript|material|matter|message|method|note|of|on|online|opening|overview|panel|paper|personal"
    r"|preface|preliminary|preparation|preprint|press|private|program|publication|published|reference|related"
    r"|remark|reply|report|research|response|result|retraction|review|reviewer|section|see|special|submission"
    r"|submitted|summary|supplemental|supplementary|supporting|survey|systematic|table|talk|technical|the|this"
    r"|title|to|under|unpublished|untitled|user|volume|welcome|with|work|workshop|s|[\d.]+)s? )+"
)
_INNER_CAPITAL = re.compile(r"\b[A-Z]*[a-z]+[A-Z]\w*")
_LAST_WORD_SET_OFF = re.compile(r"[:;,.?!(\[–—-](?<![^\s-]-)\s*\w+\W*$")


class Wording(NamedTuple):
    words: str
    names: str
    """The words in which every letter counts: those before a colon, or with a capital inside (ConvNeXt)."""
    ends_in_subtitle: bool
    """Punctuation sets the last word off, as in "Title: Reloaded"."""
    trimmed: bool


class Title(NamedTuple):
    key: str
    """Letters and digits only: two titles match exactly when their keys are equal."""
    edition: int | None
    """A year that ended the title, and was cut."""
    wordings: list[Wording]
    """For near matching: the title and, if there is more that may not belong to it, the rest."""


def read_title(text: str) -> Title | None:
    """What `text` can be matched on, or None if it is too short or too common to identify a work.

    >>> read_title("{TVM}: An optimizing com- piler. In Proc. OSDI, 2018").key
    'tvmanoptimizingcompiler'
    """
    if not SHORTEST_KEY <= len(text) < LONGEST_TITLE:
        return None
    text = split_mark(plain_text(text))[0]
    if not text.isascii():
        text = _MISREAD_PUNCTUATION.sub(' " ', text)
    text = without_authors(" ".join(text.split()))
    if is_venue_or_authors(text):
        return None
    text, edition = without_venue(text)
    if not (whole := _wording(text, trimmed=False)):
        return None
    rest = without_remark(without_likely_authors(text))
    trimmed = _wording(rest, trimmed=True) if rest != text else None
    return Title(whole.words.replace(" ", ""), edition, [whole, trimmed] if trimmed else [whole])


def _wording(text: str, trimmed: bool) -> Wording | None:
    words = folded_words(text)
    spaced = " ".join(words)
    if sum(map(len, words)) < SHORTEST_KEY or _GENERIC.fullmatch(spaced + " "):
        return None
    name, colon, _ = text.partition(":")
    opening = folded_words(name) if colon else []
    names = [*(opening if len(opening) <= LONGEST_NAME else ()), *_INNER_CAPITAL.findall(text)]
    return Wording(spaced, " ".join(names).casefold(), bool(_LAST_WORD_SET_OFF.search(text)), trimmed)
