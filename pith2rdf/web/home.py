"""The home page and the search."""

from collections import Counter

from pith2rdf.mapping.description import RESOLUTION_STATES
from pith2rdf.mapping.iris import word_of
from pith2rdf.questions.works import search
from pith2rdf.stores.store import Store
from pith2rdf.web.labels import label_of, ranked
from pith2rdf.web.rendering import page
from pith2rdf.web.replies import Reply, redirect
from pith2rdf.web.site import Site
from pith2rdf.web.standing import standing_of

_MOST_CITED = 10
_MOST_FAILED = 20
_MOST_MATCHES = 100


def home_page(store: Store, site: Site) -> Reply:
    """It reads the whole corpus and depends on no request, so it is made once."""
    states = Counter(dict.fromkeys(RESOLUTION_STATES, 0))
    standings = Counter(dict.fromkeys(("checked", "no_identifier", "unchecked", "notice"), 0))
    for state, standing, has_identifier, has_notice, count in store.rows("""
        SELECT ?state ?standing ?has_identifier ?has_notice (COUNT(*) AS ?count) WHERE {
          ?record p2r:outbound ?seen .
          ?seen p2r:resolutionState ?state ; p2r:standingState ?standing ; cito:hasCitedEntity ?cited
          BIND (EXISTS { ?cited prism:doi ?doi } AS ?has_identifier)
          BIND (EXISTS { ?seen p2r:standingEvent ?event } AS ?has_notice)
        } GROUP BY ?state ?standing ?has_identifier ?has_notice ORDER BY ?state"""):
        states[word_of(state)] += count
        standings[standing_of(standing, has_identifier, has_notice)] += count
    most_cited = ranked(store, site, f"?by {site.cites} ?work", _MOST_CITED)
    failed = """SELECT DISTINCT ?paper WHERE {
        ?check p2r:outcome p2r:failed . ?document p2r:verification ?check ; p2r:paper ?paper
      } ORDER BY ?paper"""
    return page(
        "home.html",
        site,
        states=states,
        standings=standings,
        most_cited=most_cited,
        failed=[paper for (paper,) in store.rows(failed, _MOST_FAILED)],
        most_failed=_MOST_FAILED,
    )


def search_page(store: Store, site: Site, *, text: str) -> Reply:
    matches = search(store, text, site.links)
    # Only a match by identifier comes without a title.
    if len(matches) == 1 and matches[0].title is None and (path := site.path(matches[0].work)):
        return redirect(path)

    def citers(work: str) -> int:
        return int(
            store.select(f"SELECT (COUNT(DISTINCT ?by) AS ?count) {{ ?by {site.cites} <{work}> }}")[0][0]
        )

    counts = Counter({match.representative: citers(match.representative) for match in matches})
    found = [(label_of(store, site, work), count) for work, count in counts.most_common(_MOST_MATCHES)]
    return page("search.html", site, text=text, found=found, total=len(matches))
