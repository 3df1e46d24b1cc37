"""One question or query at a time. Each opens a `Database`, and closes it again."""

from typing import TYPE_CHECKING, Unpack

from pith2rdf.api.database import Bindings, Database
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.output import Destination
from pith2rdf.pipeline.request import Request, Source
from pith2rdf.questions.answering import bind_without_data, prepare
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.writers.tables import Table

if TYPE_CHECKING:
    from rdflib import Graph


def list_questions() -> Table:
    """The questions that `ask` takes."""
    return Table(
        ("question", "answer"), [(question.usage, question.summary) for question in QUESTIONS.values()]
    )


def ask(
    question: str,
    /,
    *arguments: str,
    links: bool = True,
    limit: int | None = None,
    min: int | None = None,
    **source: Unpack[Source],
) -> Table:
    """Answer a stock question. With `links=False`, use only what Pith states.

    `min` is the least count, for a question that ranks by one.
    """
    with Database(Request.of_source(source), links, whole=False) as database:
        return database.ask(question, *arguments, limit=limit, min=min)


def sparql_for(
    question: str,
    /,
    *arguments: str,
    links: bool = True,
    limit: int | None = None,
    min: int | None = None,
    **source: Unpack[Source],
) -> str:
    """A question's query, with its arguments bound. Identifiers need no source; title words do."""
    if (request := Request.of_source(source)).names_data:
        with Database(request, links, whole=False) as database:
            return database.sparql_for(question, *arguments, limit=limit, min=min)
    (asked, texts), iris = prepare(question, arguments, limit, min), Iris(request.base or DEFAULT_BASE)
    return asked.text(iris, bind_without_data(iris, asked, texts), links=links, min=min or 1, limit=limit)


def query(
    text: str, /, *, links: bool = True, bindings: Bindings = None, **source: Unpack[Source]
) -> "Table | bool | Graph":
    """Run SPARQL over the union of the graphs, with our prefixes declared.

    SELECT gives a `Table`, ASK a bool, and CONSTRUCT and DESCRIBE an rdflib Graph.
    """
    with Database(Request.of_source(source), links) as database:
        return database.query(text, bindings=bindings)


def write_query(
    text: str,
    /,
    output: Destination = None,
    *,
    format: str | None = None,
    links: bool = True,
    bindings: Bindings = None,
    **source: Unpack[Source],
) -> None:
    """Like `query`, but streams the result to a path, a binary stream or standard output."""
    with Database(Request.of_source(source), links) as database:
        database.write_query(text, output, format=format, bindings=bindings)
