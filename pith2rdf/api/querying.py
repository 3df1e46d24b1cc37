"""The stock questions, and any SPARQL query."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Unpack

from pyoxigraph import QueryBoolean, QuerySolutions, RdfFormat

from pith2rdf.api.sources import Source, open_source
from pith2rdf.documents.files import each_input
from pith2rdf.errors import QueryError, UsageError
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.output import Destination, open_output
from pith2rdf.pipeline.advice import paths_in
from pith2rdf.pipeline.inputs import refuse_overwriting
from pith2rdf.questions.answering import answer, arguments_for, bind, bind_without_data
from pith2rdf.questions.catalogue import QUESTIONS, question_named
from pith2rdf.reporting import log
from pith2rdf.stores.results import format_by_extension, write_result
from pith2rdf.stores.store import Result, columns_of, rows_of
from pith2rdf.writers.rdflib_graphs import graph_from
from pith2rdf.writers.tables import Table

if TYPE_CHECKING:
    from rdflib import Graph


def list_questions() -> Table:
    """The questions that `ask` takes."""
    return Table(
        ("question", "answer"), [(question.usage, question.summary) for question in QUESTIONS.values()]
    )


def _check_limit(limit: int | None) -> None:
    if limit is not None and limit < 0:
        raise UsageError("the limit must be 0 or more")


def ask(
    question: str, /, *arguments: str, links: bool = True, limit: int | None = None, **source: Unpack[Source]
) -> Table:
    """Answer a stock question. With `links=False`, use only what Pith states."""
    asked = question_named(question)
    texts = arguments_for(asked, arguments)
    _check_limit(limit)
    with open_source(links=links, graphs=False, **source) as store:
        return answer(store, asked, texts, links, limit)


def sparql_for(
    question: str, /, *arguments: str, links: bool = True, limit: int | None = None, **source: Unpack[Source]
) -> str:
    """A question's query, with its arguments bound. Identifiers need no source; title words do."""
    asked = question_named(question)
    texts = arguments_for(asked, arguments)
    _check_limit(limit)
    if any(source.get(key) for key in ("data", "store", "endpoint")):
        with open_source(links=links, graphs=False, **source) as store:
            text = asked.text(store.iris, bind(store, asked, texts, links), links=links)
    else:
        iris = Iris(source.get("base") or DEFAULT_BASE)
        text = asked.text(iris, bind_without_data(iris, asked, texts), links=links)
    return text if limit is None else f"{text}LIMIT {limit}\n"


@contextmanager
def _result(text: str, links: bool, source: Source) -> Iterator[tuple[Result, dict[str, str]]]:
    with open_source(links=links, **source) as store:
        if hindrance := store.hindrance():
            if not re.search(r"\b(GRAPH|FROM)\b", text, re.IGNORECASE):
                raise QueryError(hindrance)
            log.warning("%s", hindrance)
        if (
            re.search(r"citesWork|sameWorkAs", text)
            and links
            and (summary := store.summary()).documents
            and summary.links != "current"
        ):
            log.warning("the links are %s; run `pith2rdf load` again to bring them up to date", summary.links)
        try:
            yield store.query(text, links), store.prefixes
        except (RuntimeError, SyntaxError) as error:
            # Rows are computed, or parsed, as they are read.
            raise QueryError(f"the query failed: {error}") from error


def query(text: str, /, *, links: bool = True, **source: Unpack[Source]) -> "Table | bool | Graph":
    """Run SPARQL over the union of the graphs, with our prefixes declared.

    SELECT gives a `Table`, ASK a bool, and CONSTRUCT and DESCRIBE an rdflib Graph.
    """
    with _result(text, links, source) as (result, _):
        if isinstance(result, QuerySolutions):
            return Table(columns_of(result), list(rows_of(result)))
        if isinstance(result, QueryBoolean):
            return bool(result)
        return graph_from(result.serialize(format=RdfFormat.N_TRIPLES) or b"")


def write_query(
    text: str,
    /,
    output: Destination = None,
    *,
    format: str | None = None,
    links: bool = True,
    **source: Unpack[Source],
) -> None:
    """Like `query`, but streams the result to a path, a binary stream or standard output."""
    if data := source.get("data"):
        source["data"] = named = each_input(data)
        source["catalogs"] = catalogs = paths_in(source.get("catalogs"))
        source["notices"] = notices = paths_in(source.get("notices"))
        refuse_overwriting(output, [*named, *paths_in(source.get("overrides"), catalogs, notices)])
    with _result(text, links, source) as (result, prefixes), open_output(output) as stream:
        write_result(result, stream, format or format_by_extension(output), prefixes)
