"""From what a person types to the work that they mean."""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

from pyoxigraph import Literal

from pith2rdf.documents.identifiers import parse_arxiv_id, parse_doi, parse_pith_number
from pith2rdf.errors import QueryError, UsageError
from pith2rdf.mapping.iris import Iris, is_iri
from pith2rdf.stores.store import Store

_SHORT_PITH_NUMBER = re.compile(r"pith:([a-z2-7]{8,25})", re.IGNORECASE)
_CANDIDATES_SHOWN = 10


class Match(NamedTuple):
    work: str
    """The IRI that the text names."""
    representative: str
    title: str | None = None


def name_of(work: str, iris: Iris) -> str:
    """As a work is printed: a paper's arXiv id, else the IRI."""
    return work.removeprefix(iris.paper(""))


def minted(text: str, iris: Iris) -> str | None:
    """The IRI that an identifier gives, whatever the data holds."""
    if arxiv_id := parse_arxiv_id(text):
        return iris.paper(arxiv_id)
    if doi := parse_doi(text):
        return iris.doi(doi)
    iri = text.strip().removeprefix("<").removesuffix(">")
    if iri.startswith(iris.paper("")) and (arxiv_id := parse_arxiv_id(name_of(iri, iris))):
        return iris.paper(arxiv_id)
    is_address = iri.startswith(iris.base) or re.match(r"https?://", iri)
    return iri if is_address and is_iri(iri) and not parse_pith_number(iri) else None


def search(store: Store, text: str, links: bool) -> list[Match]:
    """The works that an identifier, an IRI or some title words name, one for each representative."""
    named = _by_identifier(store, text)
    if named is None:
        return _by_title(store, text, links)
    found = {}
    for work in named:
        same = (
            store.select(f"SELECT DISTINCT ?same WHERE {{ <{work}> p2r:sameWorkAs ?same }}") if links else []
        )
        found[same[0][0] if same else work] = work
    return [Match(work, representative) for representative, work in sorted(found.items())]


def resolve(store: Store, text: str, links: bool) -> Match:
    matches = search(store, text, links)
    if not matches:
        raise QueryError(
            f"no work here matches {text!r}; give an arXiv id, a DOI, a Pith Number or title words"
        )
    if len(matches) > 1:
        lines = [
            f"  {name_of(match.work, store.iris)}  {match.title or ''}"
            for match in matches[:_CANDIDATES_SHOWN]
        ]
        if len(matches) > _CANDIDATES_SHOWN:
            lines.append(f"  and {len(matches) - _CANDIDATES_SHOWN:,} more")
        raise QueryError("\n".join([f"{len(matches):,} works match {text!r}; name one of them:", *lines]))
    return matches[0]


def _by_identifier(store: Store, text: str) -> list[str] | None:
    def works(pattern: str) -> list[str]:
        rows = store.select(f"SELECT DISTINCT ?work WHERE {{ {pattern} }} ORDER BY ?work")
        return [work for (work,) in rows if work.startswith(store.iris.base)]

    if iri := minted(text, store.iris):
        if store.holds(f"<{iri}> a p2r:Work"):
            return [iri]
        # Beside an arXiv id, a publisher's DOI stands only on the observation.
        doi = parse_doi(text)
        cited = f"""?seen p2r:citedDoi ?doi ; cito:hasCitedEntity ?work
            FILTER CONTAINS(LCASE(?doi), {Literal(doi or "")})"""
        rows = (
            store.select(f"SELECT DISTINCT ?work ?doi WHERE {{ {cited} }} ORDER BY ?work ?doi") if doi else []
        )
        return [work for work, spelled in rows if parse_doi(spelled) == doi]
    short = _SHORT_PITH_NUMBER.fullmatch(text.strip())
    if suffix := short[1].upper() if short else parse_pith_number(text):
        found = works(
            f'?bundle p2r:paper ?work ; p2r:pithNumber ?number FILTER CONTAINS(?number, ":{suffix}")'
        )
        # A word of 26 letters may be a title's.
        return found if found or not text.isalpha() else None
    return None


def _words(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", re.sub(r"[{}]", "", plain))


def _by_title(store: Store, text: str, links: bool) -> list[Match]:
    wanted = _words(text)
    if not wanted:
        raise UsageError(f"{text!r} names no work; give an arXiv id, a DOI, a Pith Number or title words")
    # The store narrows by the longest word, loosely, since it cannot fold accents or mend broken words.
    longest = max((word for word in wanted if word.isascii()), key=len, default="")[:8]
    loose = Literal("[^a-z0-9]*".join(f"({letter}|[^ -~]+)" for letter in longest) or ".")
    rows = store.select(f"""
        SELECT DISTINCT ?work ?same ?is_cited ?title WHERE {{
          {{ ?work dcterms:title ?title BIND (0 AS ?is_cited) }}
          UNION {{ ?seen p2r:citedTitle ?title ; cito:hasCitedEntity ?work BIND (1 AS ?is_cited) }}
          FILTER REGEX(LCASE(?title), {loose})
          {"OPTIONAL { ?work p2r:sameWorkAs ?same }" if links else ""}
        }} ORDER BY ?work ?is_cited ?title""")
    titles: dict[str, list[tuple[int, str]]] = defaultdict(list)
    exact = set()
    for work, same, is_cited, title in rows:
        words, mended = _words(title), _words(re.sub(r"-\s+", "", title))
        is_exact = "".join(words) == "".join(wanted)
        if work.startswith(store.iris.base) and (is_exact or {*words, *mended}.issuperset(wanted)):
            titles[same or work].append((is_cited, title))
            if is_exact:
                exact.add(same or work)
    # A whole title means that work, even where longer titles hold its words.
    return [Match(work, work, min(titles[work])[1]) for work in sorted(exact or titles)]
