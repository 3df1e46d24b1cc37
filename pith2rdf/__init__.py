"""Verified, validated linked data from Pith's citation records and bundles."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pith2rdf.errors import (
    HttpError,
    InputError,
    OutputError,
    Pith2RdfError,
    Problem,
    QueryError,
    ShapeError,
    StoreError,
    UsageError,
)
from pith2rdf.resources import VERSION as __version__

if TYPE_CHECKING:
    from pith2rdf.api.changes import diff
    from pith2rdf.api.conversion import Conversion, convert, to_dataset, to_graph
    from pith2rdf.api.downloads import fetch
    from pith2rdf.api.exporting import Export, export
    from pith2rdf.api.linking import link
    from pith2rdf.api.loading import load
    from pith2rdf.api.publishing import KeyPair, Release, dump, keygen
    from pith2rdf.api.querying import ask, list_questions, query, sparql_for, write_query
    from pith2rdf.api.serving import serve
    from pith2rdf.api.validation import validate
    from pith2rdf.api.verification import Verdict, verify
    from pith2rdf.downloads.fetching import Fetched
    from pith2rdf.pipeline.loading import Loading
    from pith2rdf.validation.report import Fault, ValidationReport
    from pith2rdf.writers.tables import Table

# Imported on first use, so that `--help` loads no RDF library.
_LAZY = {
    "api.changes": ("diff",),
    "api.conversion": ("Conversion", "convert", "to_dataset", "to_graph"),
    "api.downloads": ("fetch",),
    "api.exporting": ("Export", "export"),
    "api.linking": ("link",),
    "api.loading": ("load",),
    "api.publishing": ("KeyPair", "Release", "dump", "keygen"),
    "api.querying": ("ask", "list_questions", "query", "sparql_for", "write_query"),
    "api.serving": ("serve",),
    "api.validation": ("validate",),
    "api.verification": ("Verdict", "verify"),
    "downloads.fetching": ("Fetched",),
    "pipeline.loading": ("Loading",),
    "validation.report": ("Fault", "ValidationReport"),
    "writers.tables": ("Table",),
}

__all__ = [
    "Conversion",
    "Export",
    "Fault",
    "Fetched",
    "HttpError",
    "InputError",
    "KeyPair",
    "Loading",
    "OutputError",
    "Pith2RdfError",
    "Problem",
    "QueryError",
    "Release",
    "ShapeError",
    "StoreError",
    "Table",
    "UsageError",
    "ValidationReport",
    "Verdict",
    "__version__",
    "ask",
    "convert",
    "diff",
    "dump",
    "export",
    "fetch",
    "keygen",
    "link",
    "list_questions",
    "load",
    "query",
    "serve",
    "sparql_for",
    "to_dataset",
    "to_graph",
    "validate",
    "verify",
    "write_query",
]


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"pith2rdf.{module}"), name)
    raise AttributeError(f"module 'pith2rdf' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
