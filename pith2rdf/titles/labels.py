"""A cited title made fit to show, with the debris taken off."""

import re
from collections.abc import Container
from unicodedata import normalize

from pith2rdf.titles.fronts import without_authors
from pith2rdf.titles.glued import without_venue
from pith2rdf.titles.marks import split_mark
from pith2rdf.titles.markup import plain_text
from pith2rdf.titles.patterns import pattern

# A formula without braces stays as it is, as in arXiv's own titles.
_UNREADABLE_MARKUP = pattern(
    r"""\\[^{}\s]*[{}]|[$^_]\{|\{\$|\{\\|<(?:\w+:)?math\b|\\["'`^~][a-zA-Z]|&#?\w+;"""
    r"|</(?:[ib]|em|su[bp]|scp|inf|italic)>"
)
# From PDFs: ligatures, soft hyphens, and an accent that stands before its letter (Schr¨odinger)
_LIGATURE = pattern("[ﬀ-ﬆ]")
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_LOOSE_ACCENT = pattern(r"(?<=[^\W\d])([¨´ˆ˜ˇ])([aeiouı]|(?<=ˇ)[crsz]|(?<=˜)n)")
# BibTeX's braces protect letters; others are text.
_PROTECTED = pattern(r"\{(?=[^{}]*[^\W\d_{}]) ?([^{}]*?) ?\}")
_QUOTED = pattern(r"""(?:["“‘]|``)([^"“”‘]+)(?:["”’]|'')""")
# The full stop of an abbreviation or an ellipsis stays.
_TRAILING = pattern(r"(?:[,;:]|(?<![.\s][\w.])(?<!\betc)(?<!\bal)(?<!\.)\.)$")
_BREAK = pattern(r"\b([^\W\d_]+)- (?=([^\W\d_]+)|\d)")
# A hyphen before one of these is suspended, as in "pre- and post-training", or is a dash.
_STAND_APART = frozenset({"and", "or", "nor", "to", "versus", "vs", "und", "A", "An", "The"})


def tidy(title: str, cut_mark: bool = True) -> str:
    """A cited title without its markup, mark, authors, venue, quotation marks and closing punctuation.

    >>> tidy("RETRACTED: Are {GPUs} fast? In Proc. OSDI, 2018"), tidy("“Made in the U.S.,”")
    ('Are GPUs fast?', 'Made in the U.S.')
    """
    plain = plain_text(title) if _UNREADABLE_MARKUP.search(title) else " ".join(title.split())
    if not plain.isascii():
        plain = _retyped(plain)
    while "{" in plain and (freed := _PROTECTED.sub(r"\1", plain)) != plain:
        plain = freed
    whole = without_authors(split_mark(plain)[0] if cut_mark else plain)
    text = without_venue(whole)[0] or whole
    if whole.startswith(("?", "!"), len(text)):
        text += whole[len(text)]
    text = _unclosed(text)
    if quoted := _QUOTED.fullmatch(text) or _QUOTED.fullmatch(text + '"'):
        text = _unclosed(quoted[1])
    return text or plain or title.strip()


def _retyped(text: str) -> str:
    """
    >>> _retyped("Eﬃcient Schr¨odinger solv\\xaders")
    'Efficient Schrödinger solvers'
    """
    text = _LIGATURE.sub(lambda found: normalize("NFKC", found[0]), text.replace("\N{SOFT HYPHEN}", ""))
    return _LOOSE_ACCENT.sub(
        lambda found: normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]]), text
    )


def _unclosed(text: str) -> str:
    text = text.strip(" ,;:")
    return text if text[-1:].isalnum() else _TRAILING.sub("", text).strip(" ,;:")


def mend(title: str, in_group: str, in_corpus: Container[str]) -> str:
    """`title` without the breaks of its lines. A hyphen goes only where the word is seen whole.

    >>> mend("Pre- and post- hoc learn- ing", "", {"learning"})
    'Pre- and post-hoc learning'
    """

    def mended(found: re.Match[str]) -> str:
        start, end = found[1], found[2] or ""
        if f"{start}-{end}".lower() in in_group.replace("- ", "\n"):
            return f"{start}-"
        if end and (start + end).lower() in in_corpus:
            return start
        return found[0] if end in _STAND_APART else f"{start}-"

    return _BREAK.sub(mended, title)
