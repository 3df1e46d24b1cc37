"""Verified, validated linked data from Pith's citation records and bundles."""

import lazy_loader

from pith2rdf.resources import VERSION as __version__

# The names are in __init__.pyi. Each is imported on first use, so that `--help` loads no RDF library.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [*_names, "__version__"]
