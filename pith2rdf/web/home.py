"""The home page and the search."""

from collections import Counter

from pith2rdf.facts.vocabulary import REFERENCE_STANDINGS
from pith2rdf.mapping.description import RESOLUTION_STATES
from pith2rdf.mapping.iris import word_of
from pith2rdf.questions.works import is_identifier, search
from pith2rdf.stores.local import LocalStore
from pith2rdf.web.replies import Reply, page, redirect
from pith2rdf.web.site import Site
from pith2rdf.web.stored import labels_in, ranking, stock_rows

_MOST_CITED = 10
_MOST_FAILED = 20
_MATCHES_ON_A_PAGE = 100


def home_page(store: LocalStore, site: Site) -> Reply:
    """It reads the whole corpus and depends on no request, so it is made once."""

    def counts(words: tuple[str, ...], pattern: str) -> Counter[str]:
        query = f"SELECT ?word (COUNT(*) AS ?count) WHERE {{ {pattern} }} GROUP BY ?word ORDER BY ?word"
        return Counter(dict.fromkeys(words, 0) | {word_of(word): count for word, count in store.rows(query)})

    failed = """SELECT DISTINCT ?paper WHERE {
        ?check p2r:outcome p2r:failed . ?document p2r:verification ?check ; p2r:paper ?paper
      } ORDER BY ?paper"""
    return page(
        "home.html",
        site,
        states=counts(tuple(RESOLUTION_STATES), "?record p2r:outbound/p2r:resolutionState ?word"),
        standings=counts(tuple(REFERENCE_STANDINGS), "?seen p2r:referenceStanding ?word"),
        most_cited=ranking(
            labels_in(store), stock_rows(store, "most-cited", {}, _MOST_CITED), "work", "citers"
        ),
        failed=[paper for (paper,) in store.rows(failed, _MOST_FAILED)],
        most_failed=_MOST_FAILED,
    )


def search_page(store: LocalStore, site: Site, *, text: str, start: int) -> Reply:
    matches = search(store, text)
    # Only a match by identifier comes without a title.
    if len(matches) == 1 and matches[0].title is None and (path := site.path(matches[0].work)):
        return redirect(path)
    start = start if start < len(matches) else 0
    labels = map(
        labels_in(store).of, (match.representative for match in matches[start:][:_MATCHES_ON_A_PAGE])
    )
    return page(
        "search.html",
        site,
        text=text,
        is_identifier=is_identifier(text, site.iris),
        found=[(label, label.citers) for label in labels],
        start=start,
        previous=max(start - _MATCHES_ON_A_PAGE, 0),
        total=len(matches),
    )
