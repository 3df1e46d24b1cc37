"""Running a question against a store."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from pith2rdf.errors import QueryError, UsageError
from pith2rdf.facts.vocabulary import PARTIAL_CHECKS
from pith2rdf.mapping.iris import Iris
from pith2rdf.questions.catalogue import QUESTIONS, Question, question_named
from pith2rdf.questions.notes import notes_on, notes_on_data, warnings_on
from pith2rdf.questions.pairs import co_cited_works, coupled_papers
from pith2rdf.questions.works import minted, name_of, resolve
from pith2rdf.reporting import counted, log
from pith2rdf.stores.store import Store, projection
from pith2rdf.stores.summary import Summary
from pith2rdf.writers.tables import Table

_ALL_PAIRS = {"coupling": coupled_papers, "co-citation": co_cited_works}
_ALWAYS_BOUND = ("paper", "work", "reference_index", "basis", "citers", "standing")


def prepare(
    question: str, arguments: Sequence[str], limit: int | None, least: int | None
) -> tuple[Question, list[str]]:
    """Wrong usage is refused here, before any data is read."""
    asked = question_named(question)
    if limit is not None and limit < 0:
        raise UsageError("the limit must be 0 or more")
    if least is not None and not asked.takes_min:
        ranked = ", ".join(name for name, other in QUESTIONS.items() if other.takes_min)
        raise UsageError(f"--min is for the questions that rank by a count: {ranked}")
    if least is not None and least < 1:
        raise UsageError("--min must be 1 or more")
    return asked, arguments_for(asked, arguments)


def arguments_for(question: Question, given: Sequence[str]) -> list[str]:
    """Title words and a pasted identifier need no quotes where a question takes one work."""
    if len(question.parameters) == 1 and len(given) > 1:
        whole, identifiers = " ".join(given), [text for text in given if minted(text, Iris())]
        if not identifiers or (len(identifiers) == 1 and minted(whole, Iris())):
            return [whole]
    if len(given) != len(question.parameters) and not (question.is_optional and not given):
        raise UsageError(f"the question is asked as: {question.usage}")
    return list(given)


def bind(
    store: Store,
    question: Question,
    texts: Sequence[str],
    warn: Callable[[str], object] = log.warning,
) -> dict[str, str]:
    """The IRI for each of the question's parameters."""
    arguments: dict[str, str] = {}
    for parameter, text in zip(question.parameters, texts, strict=False):
        match = resolve(store, text)
        work, representative = match.work, match.representative
        if match.is_partial:
            name = name_of(work, store.iris)
            warn(f'{text!r} is only part of a title; answering for {name}, "{match.title}"')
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


def counts_all_pairs(question: Question, texts: Sequence[str]) -> bool:
    return question.name in _ALL_PAIRS and not texts


def require_documents(store: Store) -> Summary:
    summary = store.summary()
    if not summary.documents:
        raise QueryError(
            store.hindrance()
            or f"{store.name} holds no Pith documents under {store.iris.base}; `load` some first"
        )
    return summary


def answer(
    store: Store,
    question: Question,
    texts: Sequence[str],
    links: bool = True,
    limit: int | None = None,
    min: int = 1,
    warn: Callable[[str], object] = log.warning,
) -> Table:
    """The store must have current facts. `links` says whether they rest on the inferred links."""
    summary = require_documents(store)
    warnings = list(warnings_on(summary, links))
    arguments = bind(store, question, texts, warn=warnings.append)
    notes = [*notes_on_data(summary, links), *notes_on(store, summary, question, arguments)]
    text = question.text(store.iris, arguments, min=min)
    pairs = None if arguments else _ALL_PAIRS.get(question.name)
    table = Table(projection(text), pairs(store, min, limit)) if pairs else _rows(store, text, limit)
    if question.name == "flagged":
        remark, is_warning = on_unchecked(store, arguments)
        (warnings if is_warning else notes).append(remark)
    if question.name == "path" and not table.rows:
        notes.append("no chain of up to 4 citations leads there in this data")
    for note in notes:
        log.info("%s", note)
    for warning in warnings:
        warn(warning)
    table.notes, table.warnings, table.title = notes + warnings, warnings, " ".join([question.name, *texts])
    return table


def on_unchecked(store: Store, arguments: Mapping[str, str] | None = None) -> tuple[str, bool]:
    """How many references were not checked. If any, it is a warning, which --quiet cannot hide."""
    unchecked = _rows(store, QUESTIONS["unchecked"].text(store.iris, arguments))
    is_capped = store.holds("?record p2r:outboundCapped ?capped FILTER (?capped)")
    papers = store.rows(QUESTIONS["standing"].text(store.iris, arguments)) if is_capped else ()
    cut_off = sum(row[-1] for row in papers)
    reasons = Counter(row["reason"] for row in unchecked)
    blind = reasons.pop("no_identifier", 0)
    listed = sum(reasons.pop(reason, 0) for reason in PARTIAL_CHECKS)
    if listed:
        remark = (
            f"{counted(len(unchecked), 'reference is', 'references are')} still not checked for retraction, "
            f"{listed:,} of them because a list of notices clears only a publisher's DOI"
        )
    else:
        never = counted(reasons.total(), "reference was", "references were")
        remark = f"{never} never checked for retraction, and {blind:,} had no DOI or arXiv id to look up"
    unseen = f"; Pith's cap hides {cut_off:,} more" if cut_off else ""
    return f"{remark}; `ask unchecked` lists them{unseen}", bool(unchecked or cut_off)


def _rows(store: Store, text: str, limit: int | None = None) -> Table:
    columns = projection(text)
    found = store.select(text, limit)
    # Seen from Virtuoso 7.2 under strain: rows in which the result of a MIN is lost.
    if any(row[at] is None for at, column in enumerate(columns) if column in _ALWAYS_BOUND for row in found):
        raise QueryError(
            f"{store.name} gave rows that the query cannot give; restart it, or ask another store"
        )
    # SPARQL has no way to write "unbound", so queries give ""; and Virtuoso gives booleans as integers.
    rows = [
        tuple(
            bool(cell) if column == "capped" else None if cell == "" else cell
            for column, cell in zip(columns, row, strict=True)
        )
        for row in found
    ]
    return Table(columns, rows)
