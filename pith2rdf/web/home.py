"""The home page and the search."""

from collections import Counter

from pith2rdf.facts.standing import STANDINGS
from pith2rdf.mapping.description import RESOLUTION_STATES
from pith2rdf.mapping.iris import word_of
from pith2rdf.questions.works import search, values_of
from pith2rdf.stores.store import Store
from pith2rdf.web.facts import stock_rows
from pith2rdf.web.labels import labels_of, ranking
from pith2rdf.web.rendering import page
from pith2rdf.web.replies import Reply, redirect
from pith2rdf.web.site import Site

_MOST_CITED = 10
_MOST_FAILED = 20
_MATCHES_ON_A_PAGE = 100


def home_page(store: Store, site: Site) -> Reply:
    """It reads the whole corpus and depends on no request, so it is made once."""

    def counts(words: tuple[str, ...], pattern: str) -> Counter[str]:
        query = f"SELECT ?word (COUNT(*) AS ?count) WHERE {{ {pattern} }} GROUP BY ?word ORDER BY ?word"
        return Counter(dict.fromkeys(words, 0) | {word_of(word): count for word, count in store.rows(query)})

    failed = """SELECT DISTINCT ?paper WHERE {
        ?check p2r:outcome p2r:failed . ?document p2r:verification ?check ; p2r:paper ?paper
      } ORDER BY ?paper"""
    possible = "SELECT DISTINCT ?work WHERE { ?notice p2r:onlyPossible true . ?work p2r:notice ?notice }"
    return page(
        "home.html",
        site,
        states=counts(tuple(RESOLUTION_STATES), "?record p2r:outbound/p2r:resolutionState ?word"),
        standings=counts(tuple(STANDINGS), "?seen p2r:refersTo ?work . ?work p2r:standing ?word"),
        possible=len(store.select(possible)),
        most_cited=ranking(store, stock_rows(store, "most-cited", {}, _MOST_CITED), "work", "citers"),
        failed=[paper for (paper,) in store.rows(failed, _MOST_FAILED)],
        most_failed=_MOST_FAILED,
    )


def search_page(store: Store, site: Site, *, text: str, start: int) -> Reply:
    matches = search(store, text, site.links)
    # Only a match by identifier comes without a title.
    if len(matches) == 1 and matches[0].title is None and (path := site.path(matches[0].work)):
        return redirect(path)
    start = start if start < len(matches) else 0
    works = [match.representative for match in matches[start : start + _MATCHES_ON_A_PAGE]]
    labels, citers = labels_of(store, works), dict(values_of(store, works, "?work p2r:citerCount ?value"))
    found = [(labels[work], citers.get(work, 0)) for work in works]
    return page("search.html", site, text=text, found=found, start=start, total=len(matches))
