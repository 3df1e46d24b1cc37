"""When two titles cannot be one work's. Between this and a match lie the pairs that say nothing."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from pith2rdf.titles.patterns import pattern

FUNCTION_WORDS = frozenset(
    {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "s", "the", "to", "via", "with"}
)
_NEGATION = pattern(r"no|not|non|without")
_NEGATING_PREFIXES = ("a", "an", "anti", "de", "dis", "il", "im", "in", "ir", "non", "un")
_NUMERAL = pattern(r"[ivx]+|one|two|three|four|five|first|second|third|.*\d.*")
_SIGNS = "+-*'<>=#"


def clearly_different(one: Sequence[str], other: Sequence[str]) -> bool:
    """Given folded words. A title that is cut short, mistyped or has text glued on is not different.

    >>> clearly_different("gene editing in wheat".split(), "gene editing in maize".split())
    True
    >>> clearly_different("gene editng".split(), "gene editing in maize nature".split())
    False
    """
    if "".join(one).isascii() != "".join(other).isascii() and not set(one) & set(other):
        return False  # One may be a translation.
    one, other = _units(one), _units(other)
    if _opposed(set(one) - set(other), set(other) - set(one), len(one) == len(other) + 1) or _opposed(
        set(other) - set(one), set(one) - set(other), len(other) == len(one) + 1
    ):
        return True
    return min(_share_lacking(one, other), _share_lacking(other, one)) >= 0.3


def _units(words: Sequence[str]) -> list[str]:
    """The words that tell. Scripts without spaces are compared by pairs of characters."""
    units = []
    for word in words:
        if word >= "\u0e00":
            units += [word[place : place + 2] for place in range(max(1, len(word) - 1))]
        elif word not in FUNCTION_WORDS:
            units.append(word)
    return units


def _opposed(own: set[str], others: set[str], is_one_longer: bool) -> bool:
    """Whether the few words that are not shared differ in a number, a sign or a negation."""
    if len(own) > 2 or len(others) > 2 or sorted("".join(own)) == sorted("".join(others)):
        return False
    if is_one_longer and not others:
        return all(map(_NEGATION.fullmatch, own))
    return any(
        (_NUMERAL.fullmatch(word) and _NUMERAL.fullmatch(rival))
        or word.strip(_SIGNS) == rival.strip(_SIGNS)
        or word.removesuffix(rival) in _NEGATING_PREFIXES
        for word in own
        for rival in others
    )


def _share_lacking(words: Sequence[str], other: Sequence[str]) -> float:
    run_together = "".join(other)

    def is_there(word: str) -> bool:
        slips = len(word) // 5
        return word in run_together or any(OSA.distance(word, each) <= slips for each in other)

    return sum(not is_there(word) for word in words) / max(1, len(words))
