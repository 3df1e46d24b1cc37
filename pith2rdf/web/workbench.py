"""The query page: the stock questions, an editor, and results as a table or a download."""

from collections.abc import Iterable, Iterator
from itertools import islice
from time import monotonic
from typing import Any

from pyoxigraph import QueryBoolean, QueryTriples

from pith2rdf.publishing.ontology_page import FIRST_TERMS
from pith2rdf.questions.answering import answer, arguments_for, bind, counts_all_pairs
from pith2rdf.questions.catalogue import QUESTIONS, WITHOUT_LINKS, Question
from pith2rdf.questions.notes import notes_on_data
from pith2rdf.questions.remarks import remarks_on
from pith2rdf.questions.works import Ambiguous
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.store import Result, cell_of, columns_of, rows_of
from pith2rdf.web.asking import DOWNLOADS, Form
from pith2rdf.web.endpoint import InvalidQuery, evaluated
from pith2rdf.web.model.labels import Label
from pith2rdf.web.replies import Body, PastLimit, Refusal, Reply, download, page
from pith2rdf.web.results import grid_of
from pith2rdf.web.site import Site
from pith2rdf.web.stored import labels_in
from pith2rdf.writers.prefaces import Preface
from pith2rdf.writers.tables import Cell, Table, write_rows

_MOST_SHOWN = 500
_MOST_CHOICES = 30
_COUNTING_SECONDS = 3
# With more, the pairs that are not shown may be millions.
_MOST_RECORDS_FOR_ALL_PAIRS = 50
_FIRST_QUERY = """SELECT ?work ?title (COUNT(?paper) AS ?citers)
WHERE {
  ?paper p2r:citesWork ?work .
  ?work skos:prefLabel ?title .
}
GROUP BY ?work ?title
ORDER BY DESC(?citers) ?title
LIMIT 20
"""

Rows = Iterable[tuple[Cell, ...]]


def form_page(site: Site, form: Form, status: int = 200, **outcome: Any) -> Reply:
    """It needs no store, so the visitor gets their text back even when its worker was stopped."""
    sparql = form.sparql
    # The question's example would pass for the arguments that were typed.
    if not sparql and not any(form.arguments):
        first = _FIRST_QUERY if site.links else WITHOUT_LINKS + _FIRST_QUERY
        sparql = form.question.text(site.iris, links=site.links) if form.question else first
    return page(
        "query.html",
        site,
        status=status,
        questions=QUESTIONS.values(),
        terms=FIRST_TERMS,
        form=form,
        sparql=sparql,
        **outcome,
    )


def refusal_page(site: Site, form: Form, refusal: Refusal) -> Reply:
    message = refusal.message
    if form.question and isinstance(refusal, PastLimit):
        message = f"{refusal.cause} {_advice(form.question, form, refusal)}"
    fault = refusal.fault if isinstance(refusal, InvalidQuery) else None
    return form_page(site, form, refusal.status, message=message, fault=fault)


def _advice(question: Question, form: Form, refusal: PastLimit) -> str:
    """Only what this form can change."""
    is_open, changes = question.is_optional and not any(form.arguments), []
    if is_open:
        changes.append(f"name a {question.parameters[0].lower()}")
    if question.takes_min:
        changes.append("raise “Least count”")
    # Other questions find all their rows before they cut them.
    if (is_open and counts_all_pairs(question, ())) or refusal.kind == "size":
        changes.append("lower “Most rows”")
    advice = ", or ".join([*changes, f"run `pith2rdf ask {question.name}` on a copy of the data."])
    return advice[0].upper() + advice[1:]


def answer_form(store: LocalStore, site: Site, *, form: Form) -> Reply:
    if not form.question:
        return _answer_sparql(store, site, form)
    try:
        return _answer_question(store, site, form, form.question)
    except Ambiguous as error:
        return _choices_page(store, site, form, form.question, error)


def _answer_question(store: LocalStore, site: Site, form: Form, question: Question) -> Reply:
    given = [text for text in form.arguments if text]
    texts = arguments_for(question, given) if given or not form.wants_editor else []
    # The page names the works itself, in place of the warnings on part of a title.
    on_titles, warnings = list[str](), list[str]()
    arguments = bind(store, question, texts, on_titles.append)
    text = question.text(store.iris, arguments, links=site.links, min=form.min or 1, limit=form.limit)
    form = form._replace(sparql=text)
    if form.wants_editor:
        return form_page(site, form)
    limit = form.limit
    is_vast = counts_all_pairs(question, texts) and site.summary.records > _MOST_RECORDS_FOR_ALL_PAIRS
    if is_uncounted := is_vast and not (limit or form.download):
        limit = _MOST_SHOWN + 1
    table = answer(store, question, texts, site.links, limit, form.min or 1, warn=warnings.append)
    if form.download:
        return _download(site, form.download, question.name, table.columns, table.rows, table.preface)
    shown = Table(table.columns, table.rows[:_MOST_SHOWN])
    works = [arguments[name] for name in question.parameters if name in arguments]
    return form_page(
        site,
        form,
        grid=grid_of(store, shown, arguments, fold_titles=True),
        subjects=list(map(labels_in(store).of, works)),
        is_guess=bool(on_titles),
        total=len(table),
        is_exact=not (is_uncounted and len(table) == limit),
        warnings=[warning for warning in warnings if warning not in (*site.warnings, *on_titles)],
        notes=[note for note in table.notes if note not in warnings],
    )


def _choices_page(store: LocalStore, site: Site, form: Form, question: Question, error: Ambiguous) -> Reply:
    given = arguments_for(question, [text for text in form.arguments if text])
    place, works = given.index(error.text), [match.work for match in error.matches]
    if question.parameters[place] != "WORK":
        works = [work for work in works if work.startswith(site.iris.paper(""))] or works
    editing = {"edit": ""} if form.wants_editor else {}

    def address(label: Label) -> str:
        given[place] = label.identifier or label.iri
        return form._replace(arguments=tuple(given)).address(**editing)

    choices = [(label, address(label)) for label in map(labels_in(store).of, works[:_MOST_CHOICES])]
    return form_page(site, form, 400, choices=choices, text=error.text, total=len(works))


def _answer_sparql(store: LocalStore, site: Site, form: Form) -> Reply:
    with evaluated(store, site, form.sparql, form.graphs) as result:
        columns, rows = _as_rows(result)
        notes, warnings = remarks_on(form.sparql, store, site.shows_facts_to(form.sparql))
        if site.links and WITHOUT_LINKS.strip() in form.sparql:
            warnings.append("this query is meant to run without links, but this server answers it with them")
        if form.download:
            notes = [*notes_on_data(site.summary, site.links), *notes]
            preface = Preface("A SPARQL query", [*site.warnings, *warnings], notes)
            return _download(site, form.download, "query", columns, rows, preface)
        shown = Table(columns, list(islice(rows, _MOST_SHOWN)))
        more, is_exact = _count(rows, min(_COUNTING_SECONDS, site.limits.time / 4))
    grid, total = grid_of(store, shown, {}, fold_titles=False), len(shown) + more
    return form_page(site, form, grid=grid, total=total, is_exact=is_exact, warnings=warnings, notes=notes)


def _as_rows(result: Result) -> tuple[tuple[str, ...], Iterator[tuple[Cell, ...]]]:
    if isinstance(result, QueryBoolean):
        return ("answer",), iter([(bool(result),)])
    if isinstance(result, QueryTriples):
        return ("subject", "predicate", "object"), (tuple(map(cell_of, triple)) for triple in result)
    return columns_of(result), rows_of(result)


def _count(rows: Rows, seconds: float) -> tuple[int, bool]:
    """How many were counted in that time, and whether they are all."""
    deadline, count = monotonic() + seconds, 0
    for count, _ in enumerate(rows, 1):
        if monotonic() > deadline:
            return count, False
    return count, True


def _download(
    site: Site, format: str, name: str, columns: tuple[str, ...], rows: Rows, preface: Preface
) -> Reply:
    body = Body(site.limits.size)
    write_rows(columns, rows, body, format, preface)
    return download(body.getvalue(), f"{name}.{format}", DOWNLOADS[format])
