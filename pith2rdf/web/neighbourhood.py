"""The layout of a work's citers and references. The first few of each are named, and the rest are dots."""

from collections.abc import Sequence
from typing import NamedTuple

from pith2rdf.web.model.citations import ListedCiter, ListedReference

_MOST_NAMED = 14
_NAMED_BESIDE_DOTS = 8
_MOST_DOTS = 300
# The least target for a finger that WCAG 2.2 allows.
_PITCH = 24
_ROW = 26
_HEADING = 44

Neighbour = ListedCiter | ListedReference


class Mark(NamedTuple):
    neighbour: Neighbour
    x: float
    y: float
    is_named: bool


class Side(NamedTuple):
    """`x` is the column of the named marks, and `direction` is 1 if their names run right of it, else -1."""

    name: str
    total: int
    x: float
    top: float
    direction: int
    marks: list[Mark]
    more: int
    """How many have no name. A row at `more_y` says so, and their dots follow it."""
    more_y: float
    bottom: float
    room: int
    """The width of a name, past which the browser cuts it short."""


class Picture(NamedTuple):
    name: str
    width: int
    height: float
    x: float
    y: float
    sides: tuple[Side, Side]


def _has_name(neighbour: Neighbour) -> bool:
    label = neighbour.label
    return bool(label.title or label.identifier) and not label.is_body_text


def _in_order(neighbours: Sequence[Neighbour]) -> list[Neighbour]:
    """Each work once, by a stated citation if there is one. Those with a notice lead, then the most cited."""
    by_work: dict[str, Neighbour] = {}
    for neighbour in sorted(neighbours, key=lambda one: one.basis != "stated"):
        by_work.setdefault(neighbour.label.iri, neighbour)
    return sorted(
        by_work.values(),
        key=lambda one: (not _has_name(one), not one.label.notices, -one.label.citers, not one.label.title),
    )


def _side(name: str, listed: Sequence[Neighbour], x: float, top: float, direction: int, room: int) -> Side:
    neighbours = _in_order(listed)
    most = _MOST_NAMED if len(neighbours) <= _MOST_NAMED else _NAMED_BESIDE_DOTS
    named, first = sum(map(_has_name, neighbours[:most])), top + _HEADING
    marks = [Mark(neighbour, x, first + _ROW * row, True) for row, neighbour in enumerate(neighbours[:named])]
    more, more_y = len(neighbours) - named, first + _ROW * named
    for place, neighbour in enumerate(neighbours[named : named + _MOST_DOTS]):
        row, column = divmod(place, room // _PITCH)
        marks.append(
            Mark(neighbour, x + direction * (20 + _PITCH * column), more_y + _PITCH * (row + 1), False)
        )
    bottom = (marks[-1].y if marks else top + 20) + _PITCH / 2
    return Side(name, len(neighbours), x, top, direction, marks, more, more_y, bottom, room)


def wide(citers: Sequence[Neighbour], references: Sequence[Neighbour]) -> Picture:
    """Citations run from left to right."""

    def sides(left: float, right: float) -> tuple[Side, Side]:
        citing = _side("citers", citers, 390, left, -1, 370)
        return citing, _side("references", references, 630, right, 1, 370)

    heights = [side.bottom for side in sides(0, 0)]
    height = max(*heights, 70) + 8
    left, right = sides(*((height - own) / 2 for own in heights))
    return Picture("wide", 1020, height, 510, (height + _HEADING - _PITCH / 2) / 2, (left, right))


def narrow(citers: Sequence[Neighbour], references: Sequence[Neighbour]) -> Picture:
    """Citations run from top to bottom."""
    above = _side("citers", citers, 44, 0, 1, 264)
    y = above.bottom + 26
    below = _side("references", references, 44, y + 16, 1, 264)
    return Picture("narrow", 324, below.bottom + 4, 13, y, (above, below))
