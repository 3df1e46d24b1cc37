"""Two words that are one word: in another spelling or form, or with a slip of the hand or of a PDF."""

from functools import lru_cache

from rapidfuzz.distance import OSA

from pith2rdf.titles.patterns import listed, pattern

SHORTEST_MISTYPED_WORD = 8
"""Shorter words are too often one letter from another word: neuron and neutron, patent and patient."""

_ROMAN_NUMERAL = pattern(r"[ivxlc]+")
_LIGATURE = pattern(r"ff[il]?|f[il]")
_DOUBLED_LETTER = pattern(r"(.)\1")
_SPELLINGS = [
    (pattern(source), american)
    for source, american in [
        (r"(?<=\w{3}[iy])s(?=e[drs]?$|ing$|ations?$)", "z"),
        (r"(?<=\w{3})our(?=s?$|al|hood|ing|ed)", "or"),
        (r"(?<=\w{2}[tb])re(?=s?$)", "er"),
        (r"(?<=\w{3})ll(?=ing|ed|er)", "l"),
        (r"(?<=\w)(?:ae|oe)(?=\w{3})", "e"),
        (r"sulph", "sulf"),
        (r"(?<=\w{3})ies$", "y"),
        (r"(?<=\w{3}[^s])s$", ""),
    ]
]
_FORM = pattern(r"(?<=\w{5})(?:ing|e|(?<=at)ion)$")
_LOOK_ALIKES = frozenset(frozenset(pair.split("/")) for pair in listed("look-alikes"))


def is_slip(one: str, other: str, names: set[str]) -> bool:
    """Whether the two are one word. `names` are the words in which every letter counts."""
    if not (one.isalpha() and other.isalpha()) or OSA.distance(one, other) > 4:
        return False
    if one_spelling(one) == one_spelling(other):
        return True
    shorter, longer = sorted((one, other), key=len)
    if one in names or other in names or _ROMAN_NUMERAL.fullmatch(longer):
        return False
    if frozenset((one_spelling(one), one_spelling(other))) in _LOOK_ALIKES:
        return False
    return _is_other_form(one, other) or _lost_a_ligature(shorter, longer) or _is_mistyped(shorter, longer)


@lru_cache(maxsize=65536)
def one_spelling(word: str) -> str:
    for british, american in _SPELLINGS:
        word = british.sub(american, word)
    return word


def _is_other_form(one: str, other: str) -> bool:
    one, other = one_spelling(one), one_spelling(other)
    # A final e alone makes another word: silicon and silicone.
    return _FORM.sub("", one) == _FORM.sub("", other) and one.rstrip("e") != other.rstrip("e")


def _lost_a_ligature(shorter: str, longer: str) -> bool:
    return len(shorter) > 1 and _LIGATURE.sub("", longer) == shorter and ("fi" in longer or len(longer) > 6)


def _is_mistyped(shorter: str, longer: str) -> bool:
    """A word's ends carry its meaning, and a changed letter often makes another word, so neither passes."""
    singled = (
        longer[: pair.start()] + longer[pair.start() + 1 :] for pair in _DOUBLED_LETTER.finditer(longer)
    )
    if len(shorter) > 4 and shorter in singled:
        return True
    if len(longer) < SHORTEST_MISTYPED_WORD or OSA.distance(shorter, longer) != 1:
        return False
    if shorter[:3] != longer[:3] or longer.startswith(shorter):
        return False
    return len(shorter) != len(longer) or sorted(shorter) == sorted(longer)
