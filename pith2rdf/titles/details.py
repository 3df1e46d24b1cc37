"""What a title's key leaves out, and may still tell two works apart. Each detail is a kind and a value.

Two titles clash if both have details of one kind and share none of them. A title with none fits either.
"""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from pith2rdf.titles.glued import MONTH, YEAR
from pith2rdf.titles.rules import rule

_SIGNS = re.compile(r"[\W_]+")
_ORDINAL = r"\b(\d+)(?:st|nd|rd|th)\ "
# In lower case. The value is whichever group matches.
_IN_A_TAIL = {
    kind: re.compile(pattern, re.VERBOSE)
    for kind, pattern in {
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

_TELLING_CASE = re.compile(r"[ΩωΣσΔδ](?![α-ωά-ώΑ-Ω])|\b(?:C[Oo]|H[Ff]|[Mm]eV)(?![a-zA-Z]|-[a-zA-Z]{3})")
_TONED_LETTER = re.compile("[\u1ea0-\u1ef9]")
_FEWEST_TONED_LETTERS = 3


@lru_cache(maxsize=4096)
def details_of_tail(tail: str) -> tuple[str, ...]:
    """Those in the venue or date that was cut.

    >>> details_of_tail(", March 2020, 2nd edition, pp. 12-30")
    ('month:mar', 'edition:2', 'page:12')
    """
    tail = tail.lower()
    return tuple(
        f"{kind}:{_SIGNS.sub('', found[found.lastindex or 0])}"
        for kind, pattern in _IN_A_TAIL.items()
        for found in pattern.finditer(tail)
    )


@rule(
    "Telling spelling",
    "Case tells CO from Co, MeV from meV and Ω from ω, and tone marks tell Vietnamese words apart. A title "
    "in one case, or without the marks, fits either.",
    same=[("Oxidation of CO on gold clusters", "Oxidation of co on gold clusters")],
    different=[
        ("Oxidation of CO on gold clusters", "Oxidation of Co on gold clusters"),
        ("Production of Ω in pp collisions", "Production of ω in pp collisions"),
        ("Nghiên cứu về lúa ở miền bắc Việt Nam", "Nghiên cứu về lụa ở miền bắc Việt Nam"),
    ],
)
def details_of_spelling(title: str) -> list[str]:
    is_ascii = title.isascii()
    if is_ascii and not ("CO" in title or "Co " in title or "HF" in title or "Hf" in title or "eV" in title):
        return []
    symbols = [] if title.isupper() or title.islower() else _TELLING_CASE.findall(title)
    details = [f"{symbol.lower()}:{symbol}" for symbol in symbols]
    if not is_ascii and len(_TONED_LETTER.findall(title)) >= _FEWEST_TONED_LETTERS:
        # Which vowel of a syllable bears the mark depends on the typist.
        marks = filter(unicodedata.combining, unicodedata.normalize("NFD", title))
        details.append(f"tones:{''.join(sorted(marks))}")
    return details


def details_clash(one: Collection[str], other: Collection[str]) -> bool:
    kinds = [{detail.partition(":")[0] for detail in side} for side in (one, other, {*one} & {*other})]
    return kinds[0] & kinds[1] != kinds[2]
