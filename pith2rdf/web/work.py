"""A work's page: what it is, who cites it, what it cites and what is related."""

from collections import Counter
from typing import Any

from pith2rdf.mapping.iris import word_of
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.questions.notes import notes_on
from pith2rdf.stores.store import Store
from pith2rdf.web.citations import ListedWork, citers_of, positions_of, references_of
from pith2rdf.web.facts import Row, rows_for, stock_rows
from pith2rdf.web.labels import Label, label_of, labels_of, ranking
from pith2rdf.web.neighbourhood import narrow, wide
from pith2rdf.web.rendering import page
from pith2rdf.web.replies import Reply
from pith2rdf.web.site import Site

_MOST_RELATED = 6
_MOST_LISTED = 500


def work_page(store: Store, site: Site, iri: str) -> Reply:
    work, is_paper = label_of(store, iri), iri.startswith(site.iris.paper(""))
    citers, references = citers_of(store, work), references_of(store, iri)
    coupled = stock_rows(store, "coupling", {"PAPER": iri}, _MOST_RELATED)
    co_cited = stock_rows(store, "co-citation", {"WORK": work.representative}, _MOST_RELATED)

    def notes(question: str, **arguments: str) -> list[str]:
        # Every page has the first, on the size of the data, in its footer.
        return list(notes_on(store, site.summary, QUESTIONS[question], arguments, site.links))[1:]

    return page(
        "work.html",
        site,
        work=work,
        is_paper=is_paper,
        details=_details(store, iri),
        lists=_lists(store, work.representative),
        documents=_documents(store, iri),
        snapshots=_snapshots(store, iri),
        same=_links(store, f"VALUES ?member {{ <{iri}> }}", "representative"),
        members=_links(store, f"VALUES ?representative {{ <{iri}> }}", "member"),
        citers=citers,
        citer_notes=notes("who-cites", WORK=work.representative),
        references=references,
        reference_notes=notes("references", PAPER=iri),
        positions=positions_of(references),
        standings=Counter(reference.label.standing for reference in references),
        most_listed=_MOST_LISTED,
        coupled=ranking(store, coupled, "other", "shared"),
        co_cited=ranking(store, co_cited, "other", "citers"),
        pictures=[layout(_neighbours(citers), _neighbours(references)) for layout in (wide, narrow)],
    )


def _neighbours(entries: list[ListedWork]) -> list[ListedWork]:
    """Each work once. Those with a notice lead, so that they are among the ones that are named."""
    found: dict[str, ListedWork] = {}
    for entry in sorted(entries, key=lambda entry: (not entry.label.notices, entry.label.title is None)):
        known = found.get(entry.label.iri)
        if known is None or (known.basis != "stated" and entry.basis == "stated"):
            found[entry.label.iri] = entry
    return list(found.values())


def _links(store: Store, chosen: str, end: str) -> list[tuple[Label, str, str]]:
    """One end of each link that has the chosen other end, its basis, and the link."""
    rows = store.select(f"""SELECT DISTINCT ?{end} ?basis ?link WHERE {{ {chosen}
        ?link p2r:linkedWork ?member ; p2r:representative ?representative ; p2r:basis/skos:notation ?basis
      }} ORDER BY ?{end}""")
    labels = labels_of(store, (other for other, *_ in rows))
    return [(labels[other], basis, link) for other, basis, link in rows]


def _lists(store: Store, work: str) -> list[Row]:
    """The lists of notices in which the work was looked up."""
    return rows_for(
        store,
        f"""SELECT ?name ?date WHERE {{
          <{work}> p2r:checkedBy ?list . ?list p2r:fileName ?name OPTIONAL {{ ?list p2r:newestNotice ?date }}
        }} ORDER BY ?name""",
    )


def _details(store: Store, work: str) -> dict[str, list[Any]]:
    patterns = {
        "submitted": f"<{work}> dcterms:dateSubmitted ?value",
        "year": f"<{work}> p2r:year ?value",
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
    own = rows_for(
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
    snapshots = rows_for(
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
        snapshot["runs"] = rows_for(
            store,
            f"""SELECT DISTINCT ?run ?detector ?status WHERE {{
              {report} . ?report p2r:detectorRun ?run
              OPTIONAL {{ ?run p2r:detector ?detector }} OPTIONAL {{ ?run p2r:status ?status }}
            }} ORDER BY ?run""",
        )
        snapshot["findings"] = rows_for(
            store,
            f"""SELECT DISTINCT ?finding ?severity ?verdict ?kind ?note WHERE {{
              {report} . ?report p2r:finding ?finding
              OPTIONAL {{ ?finding p2r:severity ?severity }} OPTIONAL {{ ?finding p2r:verdictClass ?verdict }}
              OPTIONAL {{ ?finding p2r:kind ?kind }} OPTIONAL {{ ?finding rdfs:comment ?note }}
            }} ORDER BY ?finding""",
        )
    return snapshots
