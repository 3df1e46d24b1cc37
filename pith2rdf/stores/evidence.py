"""Reading back from a store what the linker needs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from pith2rdf.batches import batched
from pith2rdf.linking import Decision, Evidence, KnownPaper, Reference, decisions_from_json
from pith2rdf.linking.graph import links_graph
from pith2rdf.mapping.iris import Iris, word_of
from pith2rdf.stores.store import Store
from pith2rdf.writers.ntriples import NTriples

_DOCUMENTS_PER_QUERY = 25
_PAPERS_PER_QUERY = 500
_OPTIONAL = ("identifiersDisagree", "citedTitle", "citedYear", "citedDoi", "workId")


def _values(name: str, iris: Iterable[str]) -> str:
    return f"VALUES ?{name} {{ {' '.join(f'<{iri}>' for iri in iris)} }}"


def stored_evidence(store: Store, documents: Iterable[str]) -> Iterator[Evidence]:
    """What `evidence_of` gives for these documents, but that a batch's papers all come with its first."""
    for some in batched(documents, _DOCUMENTS_PER_QUERY):
        chosen, references = _values("document", some), defaultdict(list)
        optional = " ".join(f"OPTIONAL {{ ?seen p2r:{name} ?{name} }}" for name in _OPTIONAL)
        columns = " ".join(f"?{name}" for name in _OPTIONAL)
        for direction in ("outbound", "inbound"):
            pattern = store.in_one_graph(f"""{chosen} ?document p2r:{direction} ?seen .
                ?seen cito:hasCitingEntity ?citing ; cito:hasCitedEntity ?cited ; p2r:referenceIndex ?index ;
                      p2r:resolutionState ?state {optional}""")
            query = f"""SELECT DISTINCT ?document ?seen ?citing ?cited ?index ?state {columns}
                WHERE {{ {pattern} }}"""
            for document, seen, citing, cited, index, state, disagree, *rest in store.select(
                f"{query} ORDER BY ?document ?seen"
            ):
                references[document].append(
                    (
                        seen,
                        Reference(
                            citing,
                            cited,
                            index,
                            direction == "inbound",
                            word_of(state),
                            bool(disagree),
                            *rest,
                        ),
                    )
                )

        pattern = store.in_one_graph(
            f"""{chosen} ?document p2r:paper ?paper ; p2r:asOf ?time
            OPTIONAL {{ ?document p2r:outboundCapped ?capped }}"""
        )
        headings = store.select(
            f"SELECT DISTINCT ?document ?paper ?time ?capped WHERE {{ {pattern} }} ORDER BY ?document"
        )
        ends = {end for listed in references.values() for _, one in listed for end in (one.citing, one.cited)}
        papers = _known_papers(store, ends | {paper for _, paper, _, _ in headings})
        for document, paper, time, capped in headings:
            # An observation in both lists counts as outbound.
            distinct = dict(reversed(references[document]))
            yield Evidence(
                document,
                paper,
                datetime.fromisoformat(time),
                capped is not None and not capped,
                papers,
                list(distinct.values()),
            )
            papers = []


def _known_papers(store: Store, works: set[str]) -> list[KnownPaper]:
    titles: dict[str, list[Any]] = defaultdict(list)
    years: dict[str, list[str]] = defaultdict(list)
    waiting = (work for work in sorted(works) if work.startswith(store.iris.paper("")))
    for some in batched(waiting, _PAPERS_PER_QUERY):
        for found, predicate in ((titles, "dcterms:title"), (years, "dcterms:dateSubmitted")):
            pattern = store.in_one_graph(f"{_values('paper', some)} ?paper {predicate} ?value")
            for paper, value in store.select(
                f"SELECT DISTINCT ?paper ?value WHERE {{ {pattern} }} ORDER BY ?paper ?value"
            ):
                found[paper].append(value)
    return [
        KnownPaper(paper, title, min((int(time[:4]) for time in years[paper]), default=None))
        for paper in sorted(titles.keys() | years.keys())
        for title in titles[paper] or [None]
    ]


def stored_decisions(store: Store) -> list[Decision]:
    """The overrides that the store's links were made with."""
    pattern = store.in_one_graph(f"<{store.iris.link_set}> p2r:decisions ?json")
    rows = store.select(f"SELECT DISTINCT ?json WHERE {{ {pattern} }}")
    return [decision for (text,) in sorted(rows) for decision in decisions_from_json(text)]


def links_as_ntriples(
    evidence: Iterable[Evidence], iris: Iris, decisions: Sequence[Decision]
) -> Iterator[bytes]:
    return filter(None, map(NTriples(iris).graph, links_graph(evidence, iris, decisions)))
