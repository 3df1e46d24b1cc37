"""The release's version, and the ontology and shapes that ship with it."""

import re
from pathlib import Path

VERSION = "0.3.0"

_PACKAGE = Path(__file__).parent
# A wheel carries copies; a checkout keeps the originals beside the package.
_ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

ONTOLOGY = _ROOT / "ontology" / "pith2rdf.ttl"
CONTEXT = _ROOT / "ontology" / "context.jsonld"
SHAPES = _ROOT / "shapes" / "pith2rdf.ttl"


def ordinal(release: str) -> tuple[int, ...]:
    """A key to order releases by.

    >>> ordinal("0.10.0") > ordinal("0.9.1")
    True
    """
    return tuple(map(int, re.findall(r"\d+", release)))


def is_of_format_1(release: str | None = None) -> bool:
    """Whether the links that a release made also hold what users brought. 0.1.0 left no word of itself."""
    return ordinal(release or "") < (0, 3)
