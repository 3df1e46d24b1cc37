"""Two words that are one word: in another spelling or form, or with a slip of the hand or the scanner."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from pith2rdf.titles.rules import rule

SHORTEST_MISTYPED_WORD = 8
"""Shorter words are too often one letter from another word: neuron and neutron, patent and patient."""

_ROMAN_NUMERAL = re.compile(r"[ivxlc]+")
_LIGATURE = re.compile(r"ff[il]?|f[il]")
_DOUBLED_LETTER = re.compile(r"(.)\1")
_SPELLINGS = [
    (re.compile(pattern), american)
    for pattern, american in [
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
_FORM = re.compile(r"(?<=\w{5})(?:ing|e|(?<=at)ion)$")
# As in "seperation" and "independant", but not in cyclohexene and cyclohexane.
_WEAK_E = re.compile(r"e(?!n[aeoy]|s?$)")
_MISREADINGS = [("rn", "m"), ("ii", "u"), ("ri", "n"), ("cl", "d"), ("li", "h"), ("vv", "w")]
# Words that look like a slip of each other.
_DISTINCT = """
isotopic/isotropic isotopy/isotropy homotopic/homotropic prostate/prostrate infection/inflection
addition/addiction immoral/immortal immorality/immortality morality/mortality contact/contract
complied/compiled exiting/existing
uniformed/uninformed lightning/lightening salvation/salivation stationary/stationery cysteine/cystine
inflaton/inflation dilaton/dilation fracton/fraction infarction/infraction homomorphism/homeomorphism
homomorphic/homeomorphic carbonate/carbonation sulfonate/sulfonation
"""
_LOOK_ALIKES = frozenset(frozenset(pair.split("/")) for pair in _DISTINCT.split())


def _in_a_title(one: str, other: str) -> tuple[str, str]:
    return f"A framework for {one} in large networks", f"A framework for {other} in large networks"


def is_slip(one: str, other: str, names: set[str]) -> bool:
    """`names` are the words in which every letter counts."""
    if not (one.isalpha() and other.isalpha()) or OSA.distance(one, other) > 4:
        return False
    if one_spelling(one) == one_spelling(other):
        return True
    shorter, longer = sorted((one, other), key=len)
    if one in names or other in names or _ROMAN_NUMERAL.fullmatch(longer):
        return False
    if frozenset((one_spelling(one), one_spelling(other))) in _LOOK_ALIKES:
        return False
    return _is_other_form(one, other) or _is_misread(shorter, longer) or _is_mistyped(shorter, longer)


@rule(
    "Spelling",
    "A plural or a British spelling is the same word.",
    same=[_in_a_title("optimising behaviour", "optimizing behaviors")],
)
@lru_cache(maxsize=65536)
def one_spelling(word: str) -> str:
    for pattern, american in _SPELLINGS:
        word = pattern.sub(american, word)
    return word


@rule(
    "Word form",
    "Citers confuse a verb with its forms in -ing and -ation. Other endings change the meaning.",
    same=[_in_a_title("aggregate queries", "aggregation queries")],
    different=[_in_a_title("infected hosts", "infecting hosts")],
)
def _is_other_form(one: str, other: str) -> bool:
    one, other = one_spelling(one), one_spelling(other)
    # A final e alone makes another word: silicon and silicone.
    return _FORM.sub("", one) == _FORM.sub("", other) and one.rstrip("e") != other.rstrip("e")


@rule(
    "Misread letters",
    "PDFs lose ligatures, and scanners take rn for m.",
    same=[_in_a_title("efficient algorithms", "ecient algorithrns")],
)
def _is_misread(shorter: str, longer: str) -> bool:
    if len(shorter) > 1 and _LIGATURE.sub("", longer) == shorter and ("fi" in longer or len(longer) > 6):
        return True
    if len(shorter) < SHORTEST_MISTYPED_WORD or not 0 < len(longer) - len(shorter) <= 2:
        return False
    for seen, meant in _MISREADINGS:
        shorter, longer = shorter.replace(seen, meant), longer.replace(seen, meant)
    return shorter == longer


@rule(
    "Typo",
    f"A letter is doubled, or is dropped, added or swapped inside a word of {SHORTEST_MISTYPED_WORD} letters "
    "or more that is not a name. A word's ends carry its meaning, and a changed letter, other than a for e, "
    "often makes another word.",
    same=[_in_a_title("performance", "perfomance")],
    different=[
        _in_a_title("supervised learning", "unsupervised learning"),
        _in_a_title("absorption", "adsorption"),
        _in_a_title("ConvNet", "ConvNeXt"),
    ],
)
def _is_mistyped(shorter: str, longer: str) -> bool:
    singled = (
        longer[: pair.start()] + longer[pair.start() + 1 :] for pair in _DOUBLED_LETTER.finditer(longer)
    )
    if len(shorter) > 4 and shorter in singled:
        return True
    if len(longer) < SHORTEST_MISTYPED_WORD or OSA.distance(shorter, longer) != 1:
        return False
    if shorter[:3] != longer[:3] or longer.startswith(shorter):
        return False
    if len(shorter) != len(longer) or sorted(shorter) == sorted(longer):
        return True
    return len(longer) > SHORTEST_MISTYPED_WORD and _WEAK_E.sub("a", shorter) == _WEAK_E.sub("a", longer)
