"""The mark that a publisher puts around the title of a work that it has taken back.

A notice ("Retraction note: …", "Expression of concern: …") is a work of its own, and has no mark.
"""

import re
from typing import Literal

from pith2rdf.linking.rules import rule

MarkKind = Literal["retracted", "withdrawn", "removed"]

_WORD = r"(?:retracted|withdrawn|(?-i:REMOVED)|temporary\ removal)"
_NOUN = r"(?:article|paper|chapter|publication|manuscript|abstract|preprint|book)"
_MARK = rf"(?:(?:this\ )?{_NOUN}\ (?:has\ been\ |was\ |is\ )?)?{_WORD}(?:\ {_NOUN})?"
_BRACKETED = rf"""[\[(【]\s*(?:{_MARK}|removed)
    (?:\s*(?:[.:;,]|\ (?:in|on|by|see)\b)(?:[^\[\]()]|\([^()]*\))*)? \s*[\])】]"""
_AROUND = re.compile(
    rf"""^\s*(?: {_BRACKETED}[\s:.–—-]* | \*+\s*{_MARK}\s*\*+[\s:]* | {_MARK}\s*(?:[:：.|–—]|-+\s)\s*
               | (?-i:(?:RETRACTED|WITHDRAWN)(?:\ ARTICLE)?\ (?=\S*[a-z]|A\ \S*[a-z])) )
    | \s*{_BRACKETED}(?=\s*(?:[.,;]|$))
    | (?: (?:\s*[:.|–—]|\ -+)\s*{_MARK} | (?-i:(?<=[a-z])\ (?:RETRACTED|WITHDRAWN)) )[\s.]*$""",
    re.IGNORECASE | re.VERBOSE,
)
_KINDS: dict[str, MarkKind] = {"retracted": "retracted", "withdrawn": "withdrawn", "remov": "removed"}


@rule(
    "Retraction mark",
    "`RETRACTED:` and its like stand around the work's own title. A notice about it is another work.",
    same=[("Herbs shorten recovery from surgery", "[Retracted] Herbs shorten recovery from surgery")],
    different=[("Herbs shorten recovery from surgery", "Retraction: Herbs shorten recovery from surgery")],
)
def split_mark(title: str) -> tuple[str, MarkKind | None]:
    """The title without its marks, and the gravest of them. Give it plain text.

    >>> split_mark("RETRACTED ARTICLE: Cold fusion"), split_mark("Retracted papers in oncology")
    (('Cold fusion', 'retracted'), ('Retracted papers in oncology', None))
    """
    lower = title.lower()
    if "retracted" not in lower and "withdrawn" not in lower and "remov" not in lower:
        return title, None
    marks = ""
    while (mark := _AROUND.search(title)) and mark[0] != title:
        marks += mark[0].lower()
        title = title[: mark.start()] + title[mark.end() :]
    return title, next((kind for word, kind in _KINDS.items() if word in marks), None)
