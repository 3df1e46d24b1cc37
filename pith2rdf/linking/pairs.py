"""The rules for titles, applied to one pair. What only a corpus shows, such as a rival, is left out."""

from itertools import product

from pith2rdf.linking.groups import Basis
from pith2rdf.linking.vetoes import Profile, anything_clashes
from pith2rdf.titles.near import Candidate, completes, is_near, is_reordered, sort_keys
from pith2rdf.titles.reading import Title, read_title


def match_titles(text: str, other_text: str) -> Basis | None:
    """
    >>> match_titles("Tidal heating of icy moons", "The tidal heating of icy moons").name
    'by_near_title'
    """
    one, other = read_title(text), read_title(other_text)
    if not (one and other) or anything_clashes(_profile(one), _profile(other)):
        return None
    if one.key == other.key:
        return Basis.by_title
    for first, second in product(_candidates(0, one), _candidates(1, other)):
        if first.numbers == second.numbers and is_near(first, second):
            return Basis.by_near_title
        if is_reordered(first, second) or completes(first, second) or completes(second, first):
            return Basis.by_near_title
    return None


def _profile(title: Title) -> Profile:
    return Profile(edition=title.edition or 0, details=tuple(title.details))


def _candidates(number: int, title: Title) -> list[Candidate]:
    return [Candidate._make((number, *sort_keys(each.words), *each, title.key)) for each in title.wordings]
