"""A dump's RDF files as tables for DuckDB. Our writer spells each statement in one way, and with no tab."""

import glob
from collections.abc import Iterable
from pathlib import Path

from pith2rdf.mapping.vocabulary import PROPERTIES, expand

# The parser that reads a dump allows a term of 16 MiB.
LONGEST_LINE = 2**24


def sql_text(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))


def term_of(name: str) -> str:
    """A property of the context, as it stands in a file."""
    return f"<{expand(PROPERTIES[name].curie)}>"


def triples_in(files: Iterable[Path], longest_line: int = LONGEST_LINE, has_graphs: bool = True) -> str:
    """A table `(triple, subject, predicate, object)` of text as it stands in the files, for a FROM clause."""
    paths = ", ".join(sql_text(glob.escape(str(path))) for path in files)
    room, graph = max(longest_line, 2**22), "length(split_part(line, ' ', -2)) + 1" if has_graphs else 0
    return f"""(
        SELECT left(line, -({graph}) - 2) AS triple, split_part(line, ' ', 1) AS subject,
               split_part(line, ' ', 2) AS predicate,
               triple[length(subject) + length(predicate) + 3:] AS object
        FROM read_csv([{paths}], columns = {{line: 'VARCHAR'}}, delim = '\t', quote = '', escape = '',
            header = false, auto_detect = false, hive_partitioning = false,
            max_line_size = {room}, buffer_size = {room}))"""


def statements_in(triples: str, names: Iterable[str]) -> str:
    """A table `(subject, name, value)` of those triples whose properties have these names in the context."""
    terms = ", ".join(f"('{name}', '{term_of(name)}')" for name in names)
    return f"""(
        SELECT subject[2:-2] AS subject, name,
               if(object ^@ '<', object[2:-2], regexp_extract(object, '^".*"') ->> '$') AS value
        FROM {triples} JOIN (VALUES {terms}) AS terms (name, predicate) USING (predicate))"""
