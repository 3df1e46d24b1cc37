"""A work's page: what it is, who cites it, what it cites and what is related."""

from typing import Any, NamedTuple

from pith2rdf.mapping.iris import word_of
from pith2rdf.questions.answering import answer
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.stores.store import Store, projection
from pith2rdf.web.labels import Label, iri_of, label_of, labelled, ranked
from pith2rdf.web.neighbourhood import Neighbour, narrow, wide
from pith2rdf.web.rendering import page
from pith2rdf.web.replies import Reply
from pith2rdf.web.site import Site
from pith2rdf.web.standing import checks_by, notices_by_work
from pith2rdf.writers.tables import Table

_MOST_RELATED = 6
_MOST_LISTED = 500

Row = dict[str, Any]


class ListedWork(NamedTuple):
    """A citation, seen from the page's work."""

    label: Label
    position: int
    """In the citing paper's reference list."""
    status: str
    basis: str
    standing: str | None = None
    """For a reference: what this citation's own check came to."""
    has_notice: bool = False


def work_page(store: Store, site: Site, work: str) -> Reply:
    label = label_of(store, site, work)
    same = _links(store, site, f"VALUES ?member {{ <{work}> }}", "representative")
    representative = same[0][0].iri if same else work
    notices = notices_by_work(store, site)
    is_paper = work.startswith(site.iris.paper(""))

    def ask(question: str) -> tuple[list[Row], list[str]]:
        table = (
            answer(store, QUESTIONS[question], [work], site.wants_links)
            if site.summary.documents
            else Table((), [])
        )
        # Every page has the first note, on the size of the data, in its footer, and the warnings above.
        return list(table), [note for note in table.notes[1:] if note not in site.warnings]

    rows, citer_notes = ask("who-cites")
    citers = [_entry(site, row, "paper") for row in rows]
    rows, reference_notes = ask("references") if is_paper else ([], [])
    checks = checks_by(store, site, work)
    references = [
        entry._replace(
            standing=checks.get((entry.position, entry.label.iri), "unchecked"),
            has_notice=entry.label.iri in notices,
        )
        for entry in (_entry(site, row, "work") for row in rows)
    ]
    sides = _neighbours(citers), _neighbours(references)
    return page(
        "work.html",
        site,
        work=label,
        is_paper=is_paper,
        facts=_facts(store, work),
        documents=_documents(store, work),
        snapshots=_snapshots(store, work),
        same=same,
        members=_links(store, site, f"VALUES ?representative {{ <{work}> }}", "member"),
        own_notices=notices.get(representative, []),
        citers=citers,
        citer_notes=citer_notes,
        references=references,
        reference_notes=reference_notes,
        most_listed=_MOST_LISTED,
        coupled=_related(store, site, work, f"<{work}> {site.cites} ?by . ?work {site.cites} ?by"),
        co_cited=_related(store, site, representative, f"?by {site.cites} <{representative}>, ?work"),
        pictures=[layout(*sides) for layout in (wide, narrow)],
    )


def _entry(site: Site, row: Row, column: str) -> ListedWork:
    label = labelled(iri_of(row[column], site), row["title"], site)
    return ListedWork(label, row["reference_index"], word_of(row["status"]), row["basis"])


def _neighbours(entries: list[ListedWork]) -> list[Neighbour]:
    """Each work once. Those with a notice lead, so that they are among the ones that are named."""
    ordered = sorted(entries, key=lambda entry: (not entry.has_notice, entry.label.title is None))
    found: dict[str, Neighbour] = {}
    for entry in ordered:
        standing = "notice" if entry.has_notice else entry.standing or "citer"
        known = found.get(entry.label.iri)
        if known is None or (known.basis != "stated" and entry.basis == "stated"):
            found[entry.label.iri] = Neighbour(entry.label, entry.basis, standing)
    return list(found.values())


def _related(store: Store, site: Site, work: str, pattern: str) -> list[tuple[Label, int]]:
    return ranked(store, site, f"{pattern} FILTER (?work != <{work}>)", _MOST_RELATED)


def _rows(store: Store, query: str) -> list[Row]:
    return list(Table(projection(query), store.select(query)))


def _links(store: Store, site: Site, chosen: str, end: str) -> list[tuple[Label, str]]:
    """One end of each link that has the chosen other end, and the link's basis."""
    if not site.links:
        return []
    query = f"""SELECT DISTINCT ?{end} ?basis WHERE {{ {chosen}
        ?link p2r:linkedWork ?member ; p2r:representative ?representative ; p2r:basis ?basis
      }} ORDER BY ?{end}"""
    return [
        (label_of(store, site, other), word_of(basis).removeprefix("by_").replace("_", " "))
        for other, basis in store.select(query)
    ]


def _facts(store: Store, work: str) -> dict[str, list[Any]]:
    patterns = {
        "submitted": f"<{work}> dcterms:dateSubmitted ?value",
        "categories": f"<{work}> p2r:category ?value",
        "arXiv": f"<{work}> p2r:arxivPage ?value",
        "DOI": f"<{work}> owl:sameAs ?value",
        "Pith": f"<{work}> p2r:pithPage ?value",
    }
    return {
        name: [value for (value,) in store.select(f"SELECT DISTINCT ?value {{ {pattern} }} ORDER BY ?value")]
        for name, pattern in patterns.items()
    }


def _documents(store: Store, work: str) -> list[Row]:
    """The work's own records and bundles."""
    own = _rows(
        store,
        f"""SELECT DISTINCT ?document ?time ?outcome ?number ?listed ?total ?outbound_capped ?inbound_capped
        WHERE {{
          ?document p2r:paper <{work}> ; p2r:asOf ?time ; p2r:verification ?check .
          ?check p2r:outcome ?outcome
          OPTIONAL {{ ?document p2r:pithNumber ?number }}
          OPTIONAL {{ ?document p2r:displayedReferences ?listed ; p2r:totalReferences ?total ;
                                p2r:outboundCapped ?outbound_capped ; p2r:inboundCapped ?inbound_capped }}
        }} ORDER BY ?number DESC(?time)""",
    )
    return [row | {"outcome": word_of(row["outcome"])} for row in own]


def _snapshots(store: Store, work: str) -> list[Row]:
    """What the work's bundles say, the newest first."""
    snapshots = _rows(
        store,
        f"""SELECT DISTINCT ?snapshot ?authors ?abstract ?report ?clean ?detectors WHERE {{
          ?bundle p2r:paper <{work}> ; p2r:asOf ?time ; p2r:event ?event . ?event p2r:snapshot ?snapshot
          OPTIONAL {{ ?event dcterms:created ?created }}
          OPTIONAL {{ ?snapshot p2r:authorsText ?authors }}
          OPTIONAL {{ ?snapshot p2r:abstractExcerpt ?abstract }}
          OPTIONAL {{ ?snapshot p2r:integrity ?report . ?report p2r:detectorCount ?detectors
                      OPTIONAL {{ ?report p2r:reportedClean ?clean }} }}
        }} ORDER BY DESC(?time) DESC(?created)""",
    )
    for snapshot in snapshots:
        report = f"<{snapshot['snapshot']}> p2r:integrity ?report"
        snapshot["runs"] = _rows(
            store,
            f"""SELECT DISTINCT ?run ?detector ?status WHERE {{
              {report} . ?report p2r:detectorRun ?run
              OPTIONAL {{ ?run p2r:detector ?detector }} OPTIONAL {{ ?run p2r:status ?status }}
            }} ORDER BY ?run""",
        )
        snapshot["findings"] = _rows(
            store,
            f"""SELECT DISTINCT ?finding ?severity ?verdict ?kind ?note WHERE {{
              {report} . ?report p2r:finding ?finding
              OPTIONAL {{ ?finding p2r:severity ?severity }} OPTIONAL {{ ?finding p2r:verdictClass ?verdict }}
              OPTIONAL {{ ?finding p2r:kind ?kind }} OPTIONAL {{ ?finding rdfs:comment ?note }}
            }} ORDER BY ?finding""",
        )
    return snapshots
