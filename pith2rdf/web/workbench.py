"""The query page: the stock questions, an editor, and results as a table or as CSV."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlencode

from pyoxigraph import QueryBoolean, QueryTriples

from pith2rdf.documents.identifiers import parse_arxiv_id
from pith2rdf.questions.answering import answer, arguments_for, bind
from pith2rdf.questions.catalogue import QUESTIONS, Question
from pith2rdf.stores.local import LocalStore
from pith2rdf.stores.store import cell_of, columns_of, rows_of
from pith2rdf.web.endpoint import evaluated
from pith2rdf.web.rendering import page
from pith2rdf.web.replies import Body, Refusal, Reply
from pith2rdf.web.site import Site
from pith2rdf.writers.tables import Cell, Table, write_rows

_MOST_SHOWN = 500
# The questions print papers in these columns as bare arXiv ids.
_WORK_COLUMNS = ("paper", "work", "other", "via")
_FIRST_QUERY = """SELECT ?paper ?title (COUNT(DISTINCT ?work) AS ?references)
WHERE {
  ?paper cito:cites ?work ;
         dcterms:title ?title .
}
GROUP BY ?paper ?title
ORDER BY DESC(?references) ?paper
LIMIT 20
"""


class Form(NamedTuple):
    """What the visitor filled in: a question with its arguments, or SPARQL."""

    question: Question | None
    arguments: list[str]
    sparql: str
    wants_csv: bool

    @property
    def is_complete(self) -> bool:
        if self.question:
            # Over the whole corpus a question can be slow, so one with a blank waits for the form to be sent.
            return bool(self.arguments) or not self.question.parameters
        return bool(self.sparql.strip())


def form_page(site: Site, form: Form, table: Table | None = None, refusal: Refusal | None = None) -> Reply:
    """It needs no store, so the visitor gets their text back even when its worker was stopped."""
    question = form.question

    def iri_in(column: str, cell: Cell) -> str:
        is_paper = question and column in _WORK_COLUMNS and parse_arxiv_id(str(cell)) == cell
        return site.iris.paper(str(cell)) if is_paper else str(cell)

    stock = question.text(site.iris, links=site.links) if question else _FIRST_QUERY
    asked = (
        [("question", question.name), *(("argument", text) for text in form.arguments)] if question else []
    )
    return page(
        "query.html",
        site,
        status=refusal.status if refusal else 200,
        questions=QUESTIONS.values(),
        form=form,
        sparql=form.sparql or stock,
        table=table,
        most_shown=_MOST_SHOWN,
        refusal=refusal,
        iri_in=iri_in,
        csv_path=f"/query?{urlencode([*asked, ('format', 'csv')])}",
    )


def answer_form(store: LocalStore, site: Site, *, form: Form) -> Reply:
    if question := form.question:
        texts = arguments_for(question, [text for text in form.arguments if text])
        table = answer(store, question, texts, site.wants_links, None if form.wants_csv else _MOST_SHOWN + 1)
        text = question.text(store.iris, bind(store, question, texts, site.links), links=site.links)
        return _shown(site, form._replace(sparql=text), table.columns, table.rows, table.notes)
    with evaluated(store, site, form.sparql) as result:
        if isinstance(result, QueryBoolean):
            return _shown(site, form, ("answer",), [(bool(result),)])
        if isinstance(result, QueryTriples):
            rows = (tuple(map(cell_of, triple)) for triple in result)
            return _shown(site, form, ("subject", "predicate", "object"), rows)
        return _shown(site, form, columns_of(result), rows_of(result))


def _shown(
    site: Site,
    form: Form,
    columns: tuple[str, ...],
    rows: Iterable[tuple[Cell, ...]],
    notes: Sequence[str] = (),
) -> Reply:
    if not form.wants_csv:
        return form_page(site, form, Table(columns, list(islice(rows, _MOST_SHOWN + 1)), list(notes)))
    body = Body(site.limits.size)
    write_rows(columns, rows, body, "csv")
    name = form.question.name if form.question else "query"
    return Reply(
        body.getvalue(), "text/csv", headers={"Content-Disposition": f'attachment; filename="{name}.csv"'}
    )
