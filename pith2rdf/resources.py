"""The release's version, and the ontology and shapes that ship with it."""

from pathlib import Path

VERSION = "0.2.0"

_PACKAGE = Path(__file__).parent
# A wheel carries copies; a checkout keeps the originals beside the package.
_ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

ONTOLOGY = _ROOT / "ontology" / "pith2rdf.ttl"
CONTEXT = _ROOT / "ontology" / "context.jsonld"
SHAPES = _ROOT / "shapes" / "pith2rdf.ttl"
