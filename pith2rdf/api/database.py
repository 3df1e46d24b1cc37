"""Files, a store or a server, opened and linked once for any number of questions, queries and exports."""

import re
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, Self, Unpack, cast

from pyoxigraph import QueryBoolean, QuerySolutions, RdfFormat

from pith2rdf.api.sources import check_source, open_source
from pith2rdf.errors import HttpError, QueryError, UsageError
from pith2rdf.interrupts import interruptibly
from pith2rdf.mapping.iris import Iris
from pith2rdf.output import Destination
from pith2rdf.pipeline.request import Request, Source
from pith2rdf.pipeline.temporary import has_facts, with_facts
from pith2rdf.questions.answering import answer, bind, prepare
from pith2rdf.questions.bindings import with_bindings
from pith2rdf.questions.catalogue import WITHOUT_LINKS
from pith2rdf.questions.notes import notes_on_data, warnings_on
from pith2rdf.questions.proofreading import uses_links
from pith2rdf.questions.remarks import remarks_on
from pith2rdf.reporting import log
from pith2rdf.stores.embedded import EmbeddedStore
from pith2rdf.stores.holdings import stored_snapshots
from pith2rdf.stores.results import write_result
from pith2rdf.stores.sparql_text import syntax_fault
from pith2rdf.stores.store import Result, Store, columns_of, rows_of
from pith2rdf.writers.prefaces import Preface
from pith2rdf.writers.rdflib_graphs import graph_from
from pith2rdf.writers.tables import Table
from pith2rdf.writers.turtle import prefixes_for

if TYPE_CHECKING:
    import networkx
    from rdflib import Graph

    from pith2rdf.api.networks import Export
    from pith2rdf.exporting.networks import Network

Bindings = Mapping[str, object] | None


class Database:
    """What `connect` gives. It is closed by `close`, by the end of a `with` block, or when it is dropped."""

    def __init__(self, request: Request, links: bool, whole: bool = True) -> None:
        """Unless it is `whole`, files give only what our own queries read."""
        self._request, self._links, self._whole = request, links, whole
        self._held = ExitStack()
        self._closing = weakref.finalize(self, self._held.close)
        self._opened: Store | None = None
        self._copies: dict[tuple[bool, bool], tuple[Store, object, ExitStack]] = {}
        """Each with what it was made from, and what removes it."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the store for loads, and remove any temporary files."""
        self._opened, self._copies = None, {}
        self._closing()

    def _store(self) -> Store:
        if not self._closing.alive:
            raise UsageError("this database is closed; connect again")
        if not self._opened:
            self._opened = self._held.enter_context(open_source(self._request, self._links, self._whole))
        return self._opened

    def _with_facts(self, links: bool, whole: bool = False) -> Store:
        store = self._store()
        if (links, whole) in self._copies:
            copy, state, holding = self._copies[links, whole]
            if state == self._state_of(store):
                return copy
            del self._copies[links, whole]
            holding.close()
        if has_facts(store, links):
            return store
        state, holding = self._state_of(store), self._held.enter_context(ExitStack())
        copy = holding.enter_context(with_facts(store, links, whole))
        self._copies[links, whole] = copy, state, holding
        return copy

    def _state_of(self, store: Store) -> object:
        """Only a server can change while it is open."""
        if not self._request.endpoint:
            return None
        return hash(tuple(stored_snapshots(store))), store.brought_digests(), store.summary()

    def ask(
        self, question: str, /, *arguments: str, limit: int | None = None, min: int | None = None
    ) -> Table:
        """Answer a stock question. `min` is the least count, for a question that ranks by one."""
        asked, texts = prepare(question, arguments, limit, min)
        store = self._with_facts(self._links)
        return interruptibly(lambda: answer(store, asked, texts, self._links, limit, min or 1))

    def sparql_for(
        self, question: str, /, *arguments: str, limit: int | None = None, min: int | None = None
    ) -> str:
        """A question's query, with its arguments bound."""
        asked, texts = prepare(question, arguments, limit, min)
        store = self._with_facts(self._links)
        bound = interruptibly(lambda: bind(store, asked, texts))
        return asked.text(store.iris, bound, links=self._links, min=min or 1, limit=limit)

    def query(self, text: str, /, *, bindings: Bindings = None) -> "Table | bool | Graph":
        """Run SPARQL over the union of the graphs, with our prefixes declared.

        SELECT gives a `Table`, ASK a bool, and CONSTRUCT and DESCRIBE an rdflib Graph. `bindings` gives
        variables their values, as rdflib's terms.
        """
        with self._evaluation(text, bindings) as evaluate:
            return cast("Table | bool | Graph", evaluate(_value_of))

    def write_query(
        self,
        text: str,
        /,
        output: Destination = None,
        *,
        format: str | None = None,
        bindings: Bindings = None,
    ) -> None:
        """Like `query`, but streams the result to a path, a binary stream or standard output."""
        with self._request.open(output) as stream, self._evaluation(text, bindings) as evaluate:
            evaluate(partial(write_result, stream, output, format, self._store().prefixes))

    def export(
        self,
        output: Destination = None,
        *,
        format: str | None = None,
        network: str = "citation",
        min: int | None = None,
        around: str | Iterable[str] | None = None,
        hops: int = 1,
        nodes: bool = False,
    ) -> "Export":
        """Write the citation graph, or its "co-citation" or "coupling" network, with a node for each work.

        `min` is the least citers of a cited work, or the least weight of a pair. `around` keeps the works
        within `hops` edges of one work or of several. `nodes` is for "csv" and "xlsx".
        """
        from pith2rdf.api import networks
        from pith2rdf.exporting.formats import format_of, writer_of

        selection = networks.selection_of(network, min, around, hops)
        format = format or format_of(output, selection, nodes)
        write = writer_of(format, selection, nodes)
        check_source(self._request, self._links)
        with self._request.open(output) as stream:
            # A workbook says what the data rests on, which is read from a store.
            if (
                self._opened
                or self._whole
                or format == "xlsx"
                or not networks.needs_no_store(self._request, selection)
            ):
                opening = networks.in_store(self._with_facts(self._links), selection, self._links)
            else:
                opening = networks.in_documents(self._request, selection, self._links)
            with opening as chosen:
                write(chosen, stream)
        return networks.reported(chosen, format)

    def to_networkx(
        self,
        *,
        network: str = "citation",
        min: int | None = None,
        around: str | Iterable[str] | None = None,
        hops: int = 1,
    ) -> "networkx.Graph":
        """The network that `export` would write, keyed by the `work` that `ask` prints. It needs NetworkX."""
        from pith2rdf.exporting.objects import to_networkx

        with self._network(network, min, around, hops) as chosen:
            return to_networkx(chosen)

    def works(self) -> Table:
        """A row for each work."""
        from pith2rdf.exporting.objects import works_table

        with self._network() as chosen:
            return works_table(chosen)

    def citations(self) -> Table:
        """A row for each paper and each work that it cites."""
        from pith2rdf.exporting.objects import citations_table

        with self._network() as chosen:
            return citations_table(chosen)

    def _network(self, *choices: Any) -> AbstractContextManager["Network"]:
        from pith2rdf.api.networks import in_store, selection_of

        selection = selection_of(*choices)
        return in_store(self._with_facts(self._links), selection, self._links)

    @contextmanager
    def _evaluation(
        self, text: str, bindings: Bindings
    ) -> Iterator[Callable[[Callable[[Result, Preface], Any]], Any]]:
        """Gives a function that runs the query, and hands its result and the remarks on it to another."""
        fault = syntax_fault(text, prefixes_for(Iris()))
        # A server may speak more than SPARQL 1.1, so it is asked all the same.
        if fault and not self._request.endpoint:
            raise QueryError(str(fault))
        text = with_bindings(text, bindings) if bindings else text
        store, sees_links, preface = self._ready_for(text)
        try:
            yield lambda use: interruptibly(lambda: use(store.query(text, sees_links), preface))
        except (RuntimeError, SyntaxError) as error:
            # Rows are computed, or parsed, as they are read.
            raise QueryError(f"the query failed: {error}") from error
        except HttpError as error:
            if fault and getattr(error, "status", None) == HTTPStatus.BAD_REQUEST:
                raise HttpError(f"{fault}; {error}") from error
            raise

    def _ready_for(self, text: str) -> tuple[Store, bool, Preface]:
        """The store that can answer `text`, whether its links graph is to be seen, and the remarks."""
        store, sees_links, warnings = self._store(), self._links, []
        if hindrance := store.hindrance():
            if not re.search(r"\b(GRAPH|FROM)\b", text, re.IGNORECASE):
                raise QueryError(hindrance)
            warnings.append(hindrance)
        if WITHOUT_LINKS in text:
            store, sees_links = self._with_facts(False, isinstance(store, EmbeddedStore)), True
        elif sees_links and uses_links(text) and isinstance(store, EmbeddedStore):
            store = self._with_facts(True, whole=True)
        summary, remarks = store.summary(), remarks_on(text, store, sees_links)
        warnings += [*warnings_on(summary, self._links), *remarks.warnings]
        for note in remarks.notes:
            log.info("%s", note)
        for warning in warnings:
            log.warning("%s", warning)
        return (
            store,
            sees_links,
            Preface("A SPARQL query", warnings, [*notes_on_data(summary, self._links), *remarks.notes]),
        )


def connect(*, links: bool = True, **source: Unpack[Source]) -> Database:
    """Open `data`, a `store` or an `endpoint`. With `links=False`, use only what Pith states."""
    database = Database(Request.of_source(source), links)
    database._store()
    return database


def _value_of(result: Result, preface: Preface) -> "Table | bool | Graph":
    if isinstance(result, QuerySolutions):
        remarks = [*preface.notes, *preface.warnings]
        return Table(
            columns_of(result), list(rows_of(result)), remarks, list(preface.warnings), preface.title
        )
    if isinstance(result, QueryBoolean):
        return bool(result)
    return graph_from(result.serialize(format=RdfFormat.N_TRIPLES) or b"")
