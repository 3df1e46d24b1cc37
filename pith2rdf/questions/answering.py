"""Running a question against a store."""

from collections import Counter
from collections.abc import Sequence

from pith2rdf.errors import QueryError, UsageError
from pith2rdf.mapping.iris import Iris
from pith2rdf.questions.catalogue import QUESTIONS, Question
from pith2rdf.questions.notes import notes_on, warnings_on
from pith2rdf.questions.works import minted, name_of, resolve
from pith2rdf.reporting import counted, log
from pith2rdf.stores.store import Store, projection
from pith2rdf.writers.tables import Table

_MOST_PAIRED_BY_VIRTUOSO = 100
_ALWAYS_BOUND = ("paper", "work", "reference_index", "basis", "citers")


def arguments_for(question: Question, given: Sequence[str]) -> list[str]:
    """Title words need no quotes where a question takes one work."""
    if len(question.parameters) == 1 and len(given) > 1 and not any(minted(text, Iris()) for text in given):
        return [" ".join(given)]
    if len(given) != len(question.parameters) and not (question.is_optional and not given):
        raise UsageError(f"the question is asked as: {question.usage}")
    return list(given)


def bind(store: Store, question: Question, texts: Sequence[str], links: bool) -> dict[str, str]:
    """The IRI for each of the question's parameters."""
    arguments: dict[str, str] = {}
    for parameter, text in zip(question.parameters, texts, strict=False):
        work, representative, _ = resolve(store, text, links)
        if parameter == "WORK":
            arguments |= {"WORK": representative} | ({} if work == representative else {"ASKED": work})
        elif papers := [iri for iri in (work, representative) if iri != name_of(iri, store.iris)]:
            arguments[parameter] = papers[0]
        else:
            raise QueryError(
                f"{text!r} is not an arXiv paper, and Pith lists the references of no other work"
            )
    return arguments


def bind_without_data(iris: Iris, question: Question, texts: Sequence[str]) -> dict[str, str]:
    arguments: dict[str, str] = {}
    for parameter, text in zip(question.parameters, texts, strict=False):
        if (iri := minted(text, iris)) is None:
            raise UsageError(f"finding the work for {text!r} needs the data: add -d, --store or --endpoint")
        arguments[parameter] = iri
    return arguments


def answer(
    store: Store, question: Question, texts: Sequence[str], links: bool = True, limit: int | None = None
) -> Table:
    summary = store.summary()
    if not summary.documents:
        raise QueryError(
            store.hindrance()
            or f"{store.name} holds no Pith documents under {store.iris.base}; `load` some first"
        )
    if (
        question.name == "co-citation"
        and not texts
        and summary.records > _MOST_PAIRED_BY_VIRTUOSO
        and store.is_virtuoso
    ):
        raise QueryError(
            f"Virtuoso can miscount when it groups this many pairs, so all pairs are refused there beyond "
            f"{_MOST_PAIRED_BY_VIRTUOSO} records; name a work, or ask an embedded store"
        )
    warnings = list(warnings_on(summary, links))
    links = links and summary.links == "current"
    arguments = bind(store, question, texts, links)
    table = _rows(store, question, arguments, links, limit)
    notes = list(notes_on(store, summary, question, arguments, links))
    if question.name == "path" and not table.rows:
        notes.append("no chain of up to 4 citations leads there in this data")
    if question.name == "flagged":
        reasons = Counter(row["reason"] for row in _rows(store, QUESTIONS["unchecked"], {}, links))
        blind = reasons.pop("no_identifier", 0)
        never = counted(reasons.total(), "reference was", "references were")
        # This is a warning, so that --quiet cannot make an empty answer read as clean.
        (warnings if reasons or blind else notes).append(
            f"{never} never checked for retraction, and "
            f"{blind:,} had no DOI or arXiv id to look up; `ask unchecked` lists them"
        )
    for note in notes:
        log.info("%s", note)
    for warning in warnings:
        log.warning("%s", warning)
    table.notes = notes + warnings
    return table


def _rows(
    store: Store, question: Question, arguments: dict[str, str], links: bool, limit: int | None = None
) -> Table:
    text = question.text(store.iris, arguments, links=links)
    columns = projection(text)
    # SPARQL has no way to write "unbound", so queries give ""; and Virtuoso gives booleans as integers.
    rows = [
        tuple(
            bool(cell) if column == "capped" else None if cell == "" else cell
            for column, cell in zip(columns, row, strict=True)
        )
        for row in store.rows(text, limit)
    ]
    # Seen from Virtuoso 7.2 under strain: rows in which the result of a MIN is lost.
    if any(row[at] is None for at, column in enumerate(columns) if column in _ALWAYS_BOUND for row in rows):
        raise QueryError(
            f"{store.name} gave rows that the query cannot give; restart it, or ask another store"
        )
    return Table(columns, rows)
