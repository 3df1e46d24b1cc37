"""What a title's key leaves out, and may still tell two works apart. Each detail is a kind and a value.

Two titles clash if both have details of one kind and share none of them. A title with none fits either.
"""

import re
from collections import defaultdict
from functools import lru_cache
from unicodedata import is_normalized, normalize

from pith2rdf.titles.glued import MONTH, YEAR
from pith2rdf.titles.markup import LOWERED, RAISED
from pith2rdf.titles.patterns import pattern

_SIGNS = pattern(r"[\W_]+")
_ORDINAL = r"\b(\d+)(?:st|nd|rd|th)\ "
# In lower case. The value is whichever group matches.
_IN_A_TAIL = {
    kind: pattern(source, re.VERBOSE)
    for kind, source in {
        "month": rf"^\W*(?={MONTH}\s*{YEAR})(\w{{3}})",
        "report": r"\brep(?:ort|\.)?\s*(?:no\.?\s*)?[a-z/-]*(\d[\d/-]*)",
        "place": r"\b(?:university|department|dept\.?)\ of\ (\w+(?:\ \w+)?) | (\w+)\ university\b(?!\ press)",
        "degree": r"\b(?:(m)aster'?s?|ph\.?\s?(d)\.?|(d)octoral)\ (?:thesis|dissertation)",
        "edition": rf"{_ORDINAL}ed(?:n|ition)?\b",
        "meeting": rf"{_ORDINAL}(?:\S+\ ){{0,3}}(?:conf|symp|workshop|meeting)",
        "volume": rf"""\bvol(?:ume|\.)?\s*(\d+) | ^\W*{YEAR}[.,;]\s*(\d+)
            | \b(?:rev(?:iew|\.)?(?:\ ?lett(?:ers|\.)?|\ ?[a-ex])?|nature|science)[\s,]*(?!{YEAR})(\d+)""",
        "page": r"\b(?:pp?\s*\.|pp|pages)\s*(\d+) | \d\)?\s*[,:]\s*(\d+)\s*[–-]+\s*\d",
        "arxiv": r"(?:arxiv:\s*|abs/)(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})",
        "doi": r"\b10\.(\d{4,9}/[^\s,;]+)",
        "form": r"^\s*\[\s*([a-z])\s*\]",
        # Without a number or a small word, "Criminal proceedings" may as well be a subtitle.
        "gathering": r"""^\.\s*(?:the\ )?([a-z]{3})[a-z]*
            \ (?:conference|proceedings|symposium|transactions|workshop)\W*$""",
    }.items()
}

_TELLING_CASE = pattern(r"[ΩωΣσΔδ](?![α-ωά-ώΑ-Ω])|\b(?:C[Oo]|[Mm]eV)(?![a-zA-Z]|-[a-zA-Z]{3})")
_SCRIPT = pattern(rf"(?<=(.))(?=[_^]\(?(\S)|([{RAISED}{LOWERED}]))(?:([{RAISED}]+|\^)|[{LOWERED}]+|_)")


@lru_cache(maxsize=4096)
def details_of_tail(tail: str) -> tuple[str, ...]:
    """Those in the venue or date that was cut.

    >>> details_of_tail(", March 2020, 2nd edition, pp. 12-30")
    ('month:mar', 'edition:2', 'page:12')
    """
    tail = tail.lower()
    return tuple(
        f"{kind}:{_SIGNS.sub('', found[found.lastindex or 0])}"
        for kind, detail in _IN_A_TAIL.items()
        for found in detail.finditer(tail)
    )


def details_of_spelling(title: str) -> list[str]:
    """Case that tells symbols apart, and whether a sign is raised or lowered. Plain typing has neither.

    >>> details_of_spelling("CO on x² and T_c"), details_of_spelling("co on x2 and tc")
    (['co:CO', 'script-x2:^', 'script-tc:_'], [])
    """
    details = []
    is_ascii = title.isascii()
    if not is_ascii or "CO" in title or "Co " in title or "eV" in title:
        symbols = [] if title.isupper() or title.islower() else _TELLING_CASE.findall(title)
        details = [f"{symbol.lower()}:{symbol}" for symbol in symbols]
    if "^" in title or "_" in title or not (is_ascii or is_normalized("NFKC", title)):
        heights = defaultdict(list)
        for base, letter, shifted, raised in _SCRIPT.findall(title):
            place = _SIGNS.sub("", normalize("NFKC", base + letter + shifted)).lower()
            heights[place].append("^" if raised else "_")
        details += [f"script-{place}:{''.join(dict.fromkeys(each))}" for place, each in heights.items()]
    return details
