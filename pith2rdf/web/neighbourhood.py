"""The layout of a work's citers and references. The first few of each are named, and the rest are dots."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple
from unicodedata import east_asian_width

from pith2rdf.web.citations import ListedWork

_MOST_NAMED = 14
_NAMED_BESIDE_DOTS = 8
_MOST_DOTS = 300
# The least target for a finger that WCAG 2.2 allows.
_PITCH = 24
_ROW = 26
_HEADING = 34
_FONT = 13.5
# How much wider than our guess a usual font may set a line.
_WIDEST_FONT = 1.5


class Mark(NamedTuple):
    neighbour: ListedWork
    x: float
    y: float
    text: str = ""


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

    def length_of(self, text: str) -> int | None:
        """The width to which a line is held if some font could take it out of the picture."""
        guess = sum(map(_ems, text)) * _FONT
        return round(min(guess, self.room)) if guess * _WIDEST_FONT > self.room else None


class Picture(NamedTuple):
    name: str
    width: int
    height: float
    x: float
    y: float
    sides: tuple[Side, Side]


def _ems(character: str) -> float:
    if east_asian_width(character) in "WF" or character in "MWmw@":
        return 1.0
    return 0.3 if character in " iljtf.,:;'-" else 0.7 if character.isupper() else 0.56


def _fitted(text: str, room: float) -> str:
    """SVG neither wraps nor elides, and the server cannot know the font."""
    text = " ".join(text[:400].split())
    fitting = sum(ems * _FONT <= room for ems in accumulate(map(_ems, text)))
    return text if fitting == len(text) else text[: fitting - 1].rstrip() + "…"


def _side(
    name: str, neighbours: Sequence[ListedWork], x: float, top: float, direction: int, room: int
) -> Side:
    named = len(neighbours) if len(neighbours) <= _MOST_NAMED else _NAMED_BESIDE_DOTS
    first = top + _HEADING
    marks = [
        Mark(neighbour, x, first + _ROW * row, _fitted(neighbour.label.text, room))
        for row, neighbour in enumerate(neighbours[:named])
    ]
    more_y, across = first + _ROW * named, room // _PITCH
    for place, neighbour in enumerate(neighbours[named : named + _MOST_DOTS]):
        row, column = divmod(place, across)
        marks.append(Mark(neighbour, x + direction * (20 + _PITCH * column), more_y + _PITCH * (row + 1)))
    bottom = (marks[-1].y if marks else top + 8) + _PITCH / 2
    return Side(
        name, len(neighbours), x, top, direction, marks, len(neighbours) - named, more_y, bottom, room
    )


def wide(citers: Sequence[ListedWork], references: Sequence[ListedWork]) -> Picture:
    """Citations run from left to right."""

    def sides(left: float, right: float) -> tuple[Side, Side]:
        return _side("citers", citers, 390, left, -1, 370), _side(
            "references", references, 630, right, 1, 370
        )

    heights = [side.bottom for side in sides(0, 0)]
    height = max(*heights, 70) + 8
    left, right = sides(*((height - own) / 2 for own in heights))
    return Picture("wide", 1020, height, 510, (height + _HEADING - _PITCH / 2) / 2, (left, right))


def narrow(citers: Sequence[ListedWork], references: Sequence[ListedWork]) -> Picture:
    """Citations run from top to bottom."""
    above = _side("citers", citers, 44, 0, 1, 264)
    y = above.bottom + 26
    below = _side("references", references, 44, y + 26, 1, 264)
    return Picture("narrow", 324, below.bottom + 4, 13, y, (above, below))
