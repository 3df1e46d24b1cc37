"""Writing the result of any query."""

from typing import BinaryIO

from pyoxigraph import QueryBoolean, QueryResultsFormat, QueryTriples, RdfFormat, serialize

from pith2rdf.errors import UsageError
from pith2rdf.output import Destination, format_by_extension
from pith2rdf.stores.store import Result, columns_of, rows_of
from pith2rdf.writers import RDF_BY_SUFFIX, WRITERS
from pith2rdf.writers.prefaces import Preface
from pith2rdf.writers.tables import TABLE_BY_SUFFIX, TABLE_FORMATS, write_rows

_STANDARD = {
    "sparql-json": QueryResultsFormat.JSON,
    "sparql-xml": QueryResultsFormat.XML,
    "tsv": QueryResultsFormat.TSV,
}
_BY_SUFFIX = TABLE_BY_SUFFIX | {".tsv": "tsv", ".srj": "sparql-json", ".srx": "sparql-xml"}


def write_result(
    stream: BinaryIO,
    output: Destination,
    format: str | None,
    prefixes: dict[str, str],
    result: Result,
    preface: Preface,
) -> None:
    """`stream` is the open `output`, whose extension stands in for a missing format."""
    default = "turtle" if isinstance(result, QueryTriples) else "table"
    format = format or format_by_extension(output, RDF_BY_SUFFIX | _BY_SUFFIX, default)
    if isinstance(result, QueryTriples):
        if (writer := WRITERS.get("jsonld" if format == "json" else format)) is None:
            raise UsageError(
                f"this query gives triples, which {format} cannot hold; choose from {', '.join(WRITERS)}"
            )
        serialize(result, stream, RdfFormat.from_media_type(writer.media_type), prefixes=prefixes)
    elif format in _STANDARD:
        result.serialize(stream, _STANDARD[format])
    elif format not in TABLE_FORMATS:
        choices = ", ".join([*TABLE_FORMATS, *_STANDARD])
        raise UsageError(
            f"this query gives no triples, so cannot be written as {format}; choose from {choices}"
        )
    elif isinstance(result, QueryBoolean) and format in ("xlsx", "html"):
        write_rows(["answer"], [[bool(result)]], stream, format, preface)
    elif isinstance(result, QueryBoolean):
        stream.write(b"true\n" if result else b"false\n")
    else:
        write_rows(columns_of(result), rows_of(result), stream, format, preface)
