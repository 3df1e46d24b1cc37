"""A work's page, with what only a server can add: a picture, related works and notes on the whole data."""

from collections.abc import Sequence

from pith2rdf.facts.vocabulary import word_for
from pith2rdf.mapping.iris import word_of
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.questions.notes import notes_on
from pith2rdf.stores.local import LocalStore
from pith2rdf.web.model.citations import ListedCiter
from pith2rdf.web.model.decisions import Decisions
from pith2rdf.web.model.labels import Label, Labels
from pith2rdf.web.model.work import page_of
from pith2rdf.web.neighbourhood import narrow, wide
from pith2rdf.web.replies import Reply, page
from pith2rdf.web.site import Site
from pith2rdf.web.stored import labels_in, ranking, stock_rows

_MOST_RELATED = 6


def work_page(store: LocalStore, site: Site, iri: str) -> Reply:
    labels = labels_in(store)
    decisions = Decisions(labels)
    work = page_of(labels, decisions, iri)
    representative = work.label.representative
    if work.same:
        whole = page_of(labels, decisions, representative)
        work = work._replace(citers=_as_asked(store, work.label, whole.citers), lookups=whole.lookups)

    def notes(question: str, **arguments: str) -> list[str]:
        return list(notes_on(store, site.summary, QUESTIONS[question], arguments))

    def related(question: str, count: str, **arguments: str) -> list[tuple[Label, int]]:
        return ranking(labels, stock_rows(store, question, arguments, _MOST_RELATED), "other", count)

    return page(
        "served_work.html",
        site,
        work=work,
        members=_members(labels, iri),
        citer_notes=notes("who-cites", WORK=representative),
        reference_notes=notes("references", PAPER=iri),
        coupled=related("coupling", "shared", PAPER=iri),
        co_cited=related("co-citation", "citers", WORK=representative),
        pictures=[layout(work.citers, work.references) for layout in (wide, narrow)],
    )


def _as_asked(store: LocalStore, member: Label, citers: Sequence[ListedCiter]) -> list[ListedCiter]:
    """The citers of its representative, as `who-cites` gives them for the member."""
    rows = stock_rows(store, "who-cites", {"WORK": member.representative, "ASKED": member.iri})
    by_paper, own_link = {store.iris.paper(row["paper"]): row for row in rows}, store.iris.link(member.iri)
    return [
        ListedCiter(label, row["reference_index"], word_of(row["status"]), row["basis"], link)
        for label, _, _, basis, other_link in citers
        for row, link in [(by_paper[label.iri], own_link if basis == "stated" else other_link)]
    ]


def _members(labels: Labels, work: str) -> list[tuple[Label, str, str]]:
    """Each work that this one represents, with the basis and the IRI of its link."""
    links = sorted(labels.nodes.having("representative", work), key=lambda link: link["id"])
    return [(labels.of(link["linkedWork"]), word_for(link["basis"]), link["id"]) for link in links]
