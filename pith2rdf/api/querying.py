"""The stock questions, and any SPARQL query."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, Unpack, cast

from pyoxigraph import QueryBoolean, QuerySolutions, RdfFormat

from pith2rdf.api.sources import Source, open_source
from pith2rdf.documents.files import each_input
from pith2rdf.errors import HttpError, QueryError, UsageError
from pith2rdf.interrupts import interruptibly
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.output import Destination, open_output
from pith2rdf.pipeline.advice import paths_in
from pith2rdf.pipeline.inputs import refuse_overwriting
from pith2rdf.questions.answering import answer, arguments_for, bind, bind_without_data, needs_facts
from pith2rdf.questions.catalogue import QUESTIONS, Question, question_named
from pith2rdf.questions.proofreading import unknown_terms, uses_facts, uses_links
from pith2rdf.questions.upgrading import HOW_TO_UPGRADE, lacks_facts, with_facts
from pith2rdf.reporting import log
from pith2rdf.stores.embedded import EmbeddedStore
from pith2rdf.stores.results import write_result
from pith2rdf.stores.sparql_text import syntax_fault
from pith2rdf.stores.store import Result, Store, columns_of, rows_of
from pith2rdf.stores.summary import PARTIAL
from pith2rdf.writers.rdflib_graphs import graph_from
from pith2rdf.writers.tables import Table
from pith2rdf.writers.turtle import prefixes_for

if TYPE_CHECKING:
    from rdflib import Graph

_Use = Callable[[Result, dict[str, str]], object]


def list_questions() -> Table:
    """The questions that `ask` takes."""
    return Table(
        ("question", "answer"), [(question.usage, question.summary) for question in QUESTIONS.values()]
    )


def _prepare(
    question: str, arguments: Sequence[str], limit: int | None, least: int | None
) -> tuple[Question, list[str]]:
    asked = question_named(question)
    if limit is not None and limit < 0:
        raise UsageError("the limit must be 0 or more")
    if least is not None and not asked.takes_min:
        ranked = ", ".join(name for name, other in QUESTIONS.items() if other.takes_min)
        raise UsageError(f"--min is for the questions that rank by a count: {ranked}")
    if least is not None and least < 1:
        raise UsageError("--min must be 1 or more")
    return asked, arguments_for(asked, arguments)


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
    asked, texts = _prepare(question, arguments, limit, min)
    with (
        open_source(links=links, graphs=False, **source) as store,
        with_facts(store, links and needs_facts(asked, texts)) as facts,
    ):
        return interruptibly(lambda: answer(store, asked, texts, links, limit, min or 1, facts))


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
    asked, texts = _prepare(question, arguments, limit, min)
    if any(source.get(key) for key in ("data", "store", "endpoint")):
        with open_source(links=links, graphs=False, **source) as store:
            bound = interruptibly(lambda: bind(store, asked, texts, links))
            text = asked.text(store.iris, bound, links=links, min=min or 1)
            if uses_facts(text) and lacks_facts(store):
                log.warning("this query needs facts that the store lacks: %s", HOW_TO_UPGRADE)
    else:
        iris = Iris(source.get("base") or DEFAULT_BASE)
        text = asked.text(iris, bind_without_data(iris, asked, texts), links=links, min=min or 1)
    return text if limit is None else f"{text}LIMIT {limit}\n"


@contextmanager
def _evaluation(text: str, links: bool, source: Source) -> Iterator[Callable[[_Use], Any]]:
    """Gives a function that runs the query, and hands its result and the prefixes to another."""
    fault = syntax_fault(text, prefixes_for(Iris()))
    # A server may speak more than SPARQL 1.1, so it is asked all the same.
    if fault and not source.get("endpoint"):
        raise QueryError(str(fault))
    for warning in unknown_terms(text):
        log.warning("%s", warning)
    with open_source(links=links, **source) as store, _ready_for(text, store, links) as ready:
        try:
            yield lambda use: interruptibly(lambda: use(ready.query(text, links), store.prefixes))
        except (RuntimeError, SyntaxError) as error:
            # Rows are computed, or parsed, as they are read.
            raise QueryError(f"the query failed: {error}") from error
        except HttpError as error:
            if fault and getattr(error, "status", None) == HTTPStatus.BAD_REQUEST:
                raise HttpError(f"{fault}; {error}") from error
            raise


def _ready_for(text: str, store: Store, links: bool) -> AbstractContextManager[Store]:
    """The store that can answer `text`, after a word on anything that it lacks."""
    if hindrance := store.hindrance():
        if not re.search(r"\b(GRAPH|FROM)\b", text, re.IGNORECASE):
            raise QueryError(hindrance)
        log.warning("%s", hindrance)
    if store.may_be_partial():
        log.warning("%s", PARTIAL)
    if uses_links(text):
        if not links:
            log.warning("this query reads the links graph, which --no-links leaves out")
        elif (summary := store.summary()).documents and summary.links != "current":
            log.warning("the links are %s; run `pith2rdf load` again to bring them up to date", summary.links)
        elif uses_facts(text) and lacks_facts(store):
            log.warning("%s", HOW_TO_UPGRADE)
            if isinstance(store, EmbeddedStore):
                return with_facts(store)
    return nullcontext(store)


def query(text: str, /, *, links: bool = True, **source: Unpack[Source]) -> "Table | bool | Graph":
    """Run SPARQL over the union of the graphs, with our prefixes declared.

    SELECT gives a `Table`, ASK a bool, and CONSTRUCT and DESCRIBE an rdflib Graph.
    """
    with _evaluation(text, links, source) as evaluate:
        return cast("Table | bool | Graph", evaluate(lambda result, prefixes: _value_of(result)))


def _value_of(result: Result) -> "Table | bool | Graph":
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
    with _evaluation(text, links, source) as evaluate, open_output(output) as stream:
        evaluate(partial(write_result, stream=stream, output=output, format=format))
