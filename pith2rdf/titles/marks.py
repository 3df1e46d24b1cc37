"""The mark that a publisher puts around the title of a work that it has taken back.

A notice ("Retraction note: …", "Expression of concern: …") is a work of its own, and has no mark.
"""

import re
from typing import Literal

from pith2rdf.titles.patterns import pattern

MarkKind = Literal["retracted", "withdrawn", "removed"]

_KINDS: dict[str, MarkKind] = {
    **dict.fromkeys(("retracted", "retractado", "retratado", "отозвана", "撤稿"), "retracted"),
    "withdrawn": "withdrawn",
    "remov": "removed",
}
CUES = tuple(_KINDS)
"""Every mark holds one of these, in either case. The gravest come first."""

_WORD = r"(?:retracted|retrac?tado|отозвана|已?撤稿|withdrawn|(?-i:REMOVED)|temporary\ removal)"
_NOUN = r"(?:article|paper|chapter|publication|manuscript|abstract|preprint|book|art[ií]culo|artigo|статья)"
_MARK = rf"(?:(?:this\ )?{_NOUN}\ (?:has\ been\ |was\ |is\ )?)?{_WORD}(?:\ {_NOUN})?"
_BRACKETED = rf"""[\[(【]\s*(?:(?:now\ |later\ |since\ )?{_MARK}|removed)
    (?:\s*(?:[.:;,]|\ (?:in|on|by|see|\d+)\b)(?:[^\[\]()]|\([^()]*\))*)? \s*[\])】]"""
# Before the title, after its authors, and in three forms after it. A mark that is only quoted is none.
_AROUND = pattern(
    rf"""(?: ^\s* | (?<=^["“‘'`]) | (?<=^``) )
      (?: {_BRACKETED}[\s:.–—-]* | \*+\s*{_MARK}\s*\*+[\s:]* | {_MARK}\s*(?:[:：.|–—](?![’”"']\W)|-+\s)\s*
        | (?-i:(?:RETRACTED|WITHDRAWN)(?:\ ARTICLE)?\ (?=\S*[a-z]|A\ \S*[a-z])) )
    | (?: (?<=[.)]\ ) | (?<=[.,:)]\ ["“]) ) (?:(?-i:(?=[A-Z])){_MARK}\s*:|{_BRACKETED})\s*(?=\w)
    | \s*{_BRACKETED}(?=\s*(?:[.,;"”]|$))
    | \.\ retracted\ in\s*:.*
    | (?: (?:\s*[:.|–—]|\ -+)\s*{_MARK} | (?-i:(?<=[a-z])\ (?:RETRACTED|WITHDRAWN)) )[\s.]*$""",
    re.IGNORECASE | re.VERBOSE,
)


def split_mark(title: str) -> tuple[str, MarkKind | None]:
    """The title without its marks, and the gravest of them. Give it plain text.

    >>> split_mark("RETRACTED ARTICLE: Cold fusion"), split_mark("Retracted papers in oncology")
    (('Cold fusion', 'retracted'), ('Retracted papers in oncology', None))
    """
    lower = title.lower()
    for cue in CUES:
        if cue in lower:
            break
    else:
        return title, None
    marks = ""
    while (mark := _AROUND.search(title)) and mark[0] != title:
        marks += mark[0].lower()
        title = title[: mark.start()] + title[mark.end() :]
    return title, next((kind for word, kind in _KINDS.items() if word in marks), None)
