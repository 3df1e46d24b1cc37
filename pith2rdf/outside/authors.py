"""People's names, as catalogues write them."""

import re
from collections.abc import Iterator

from msgspec import Struct

from pith2rdf.outside.files import one_line

# These split nothing inside braces, which BibTeX puts around the name of a group.
_BRACED = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_AND = re.compile(rf"{_BRACED}|(,? (?:and|AND|&) )")
_SEMICOLON = re.compile(r"&#?\w+;|([;|])")
_COMMA = re.compile(rf"{_BRACED}|(,)")
_SPACE = re.compile(rf"{_BRACED}|\\[a-zA-Z] |\\~|([ ~]+)")
_WHOLLY_BRACED = re.compile(rf"(?!\{{\\){_BRACED}")
_INITIALS = re.compile(r"(?:[A-Z]\.?[ -]?){1,3}")
_GROUP = re.compile(r"\b(?:collaboration|consortium|team|group|committee|organi[sz]ation)\b", re.IGNORECASE)
_ET_AL = re.compile(r",? et\.? al\.?$")


class Author(Struct, frozen=True, omit_defaults=True):
    """As in CSL: a person's two names, or the `literal` name of a group or of a person that is not split."""

    family: str | None = None
    given: str | None = None
    literal: str | None = None


OTHERS = Author(literal="others")
"""Stands last in a list that leaves authors out, as in BibTeX."""


def authors_in(*texts: str) -> tuple[Author, ...]:
    """The authors in one text that lists them all, or in a text for each.

    >>> [one.family or one.literal for one in authors_in("Roy, A. and Jan van Dam and {Moss and Co}")]
    ['Roy', 'van Dam', 'Moss and Co']
    """
    names = _names_in(one_line(texts[0])) if len(texts) == 1 else map(one_line, texts)
    return tuple(author for author in map(_author, names) if author != Author())


def _split(separator: re.Pattern[str], text: str) -> list[str]:
    """Split where the pattern's group matches. Its other matches are stepped over."""
    cuts = [place for found in separator.finditer(text) if found[1] for place in found.span()]
    parts = (text[start:end].strip() for start, end in zip([0, *cuts[1::2]], [*cuts[::2], None], strict=True))
    return list(filter(None, parts))


def _names_in(text: str) -> Iterator[str]:
    text = _ET_AL.sub("; others" if ";" in text else " and others", text)
    if len(names := _split(_SEMICOLON, text)) > 1 and "{" not in text:
        yield from names
        return
    for name in _split(_AND, text):
        parts = _split(_COMMA, name)
        words = [part.split() for part in parts]
        if len(parts) > 2 and len(parts) % 2 == 0 and all(map(_INITIALS.fullmatch, parts[1::2])):
            yield from map(", ".join, zip(parts[::2], parts[1::2], strict=True))
        # "García Márquez, Gabriel José" is one name, and "A. Roy, B. Dam" is two.
        elif all(len(some) > 1 for some in words) and (
            len(parts) > 2 or any(map(_INITIALS.fullmatch, words[0]))
        ):
            yield from parts
        else:
            yield name


def _author(name: str) -> Author:
    if _WHOLLY_BRACED.fullmatch(name):
        return Author(literal=name[1:-1] or None)
    if name == OTHERS.literal or _GROUP.search(name):
        return Author(literal=name)
    if len(parts := _split(_COMMA, name)) > 1:
        # BibTeX writes "Family, Jr., Given".
        return _person(parts[:-1], parts[-1:])
    words = _split(_SPACE, name.strip(", "))
    if len(words) > 1 and _INITIALS.fullmatch(words[-1]) and not _INITIALS.fullmatch(words[0]):
        # PubMed and Scopus write "Roy AB".
        first = next(place for place, word in enumerate(words) if _INITIALS.fullmatch(word))
        return _person(words[:first], words[first:])
    last = len(words) - 1 - (len(words) > 2 and words[-1].rstrip(".") in ("Jr", "Sr"))
    family = next((place for place, word in enumerate(words[:last]) if word[0].islower()), last)
    return _person(words[family:], words[:family])


def _person(family: list[str], given: list[str]) -> Author:
    return Author(" ".join(family) or None, " ".join(given) or None)
