"""The formats of `export`, and choosing one."""

from collections.abc import Callable
from functools import partial
from typing import BinaryIO, NamedTuple

from pith2rdf.compression import content_suffix
from pith2rdf.errors import UsageError
from pith2rdf.exporting.bibliographies import write_bibtex, write_csl_json
from pith2rdf.exporting.graph_xml import write_gexf, write_graphml
from pith2rdf.exporting.lean import write_lean
from pith2rdf.exporting.networks import Network, Selection
from pith2rdf.exporting.sheets import write_edges, write_vertices
from pith2rdf.exporting.vosviewer import write_vosviewer
from pith2rdf.output import Destination, format_by_extension, path_of
from pith2rdf.reporting import log
from pith2rdf.writers import WRITERS

Write = Callable[[Network, BinaryIO], object]
_SHEETS = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


class ExportFormat(NamedTuple):
    suffix: str
    media_type: str
    write: Write


FORMATS = {
    **{
        name: ExportFormat(one.suffix, one.media_type, partial(write_lean, name))
        for name, one in WRITERS.items()
    },
    "graphml": ExportFormat(".graphml", "application/graphml+xml", write_graphml),
    "gexf": ExportFormat(".gexf", "application/gexf+xml", write_gexf),
    "vosviewer": ExportFormat(".vosviewer.json", "application/json", write_vosviewer),
    **{name: ExportFormat(f".{name}", kind, partial(write_edges, name)) for name, kind in _SHEETS.items()},
    "bibtex": ExportFormat(".bib", "application/x-bibtex", write_bibtex),
    "csl-json": ExportFormat(".csl.json", "application/vnd.citationstyles.csl+json", write_csl_json),
}
_BY_SUFFIX = {one.suffix: name for name, one in FORMATS.items()}


def format_of(output: Destination, selection: Selection, nodes: bool) -> str:
    """By the extension. Three formats are JSON, so a bare .json is a guess."""
    path = path_of(output)
    if path and content_suffix(path) == ".json":
        if found := next((name for end, name in _BY_SUFFIX.items() if end in path.name.lower()), None):
            return found
        guess = "jsonld" if selection.is_directed else "vosviewer"
        log.warning("%s: the format is %s; choose among jsonld, vosviewer and csl-json with -f", path, guess)
        return guess
    return format_by_extension(output, _BY_SUFFIX, "turtle" if selection.is_directed and not nodes else "csv")


def writer_of(format: str, selection: Selection, nodes: bool = False) -> Write:
    if format not in FORMATS:
        raise UsageError(f"there is no format {format!r} to export; choose from {', '.join(FORMATS)}")
    if format in WRITERS and not selection.is_directed:
        raise UsageError(
            f"RDF holds the citation network only; write the {selection.network} network "
            "as graphml, gexf, vosviewer or csv"
        )
    if nodes and format not in _SHEETS:
        raise UsageError(f"--nodes is for {' and '.join(_SHEETS)}; {format} holds the works in any case")
    return partial(write_vertices, format) if nodes else FORMATS[format].write
