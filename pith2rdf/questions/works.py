"""From what a person types to the work that they mean."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from pyoxigraph import Literal

from pith2rdf.batches import batched
from pith2rdf.documents.identifiers import (
    clean_arxiv_id,
    clean_doi,
    parse_arxiv_id,
    parse_doi,
    parse_pith_number,
)
from pith2rdf.errors import QueryError, UsageError
from pith2rdf.mapping.iris import Iris, is_iri
from pith2rdf.stores.store import Store
from pith2rdf.titles.markup import GREEK
from pith2rdf.titles.words import folded_words

_SHORT_PITH_NUMBER = re.compile(r"pith:([a-z2-7]{8,25})", re.IGNORECASE)
# As Turtle, the docs and the pages' addresses shorten a work's IRI
_SHORT_IRI = re.compile(r"(?:/id/|(?=work:|unidentified:|\w+/))(arxiv|doi|work|unidentified)[:/](\S+)")
_WORK_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SPELLED_SIGN = re.compile(f"{GREEK}|infinity|sqrt|bar$|^(?:and|to|x)$")
# Thai, Japanese and Chinese put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_WAYS = "give an arXiv id, a DOI, a Pith Number or title words"
_CANDIDATES_SHOWN = 10
_WORKS_PER_QUERY = 200


class Match(NamedTuple):
    work: str
    """The IRI that the text names."""
    representative: str
    title: str | None = None
    """Only a match by title words has one."""
    is_partial: bool = False
    """Each of its titles has more words than were given."""
    citers: int = 0


class Ambiguous(QueryError):
    def __init__(self, text: str, matches: list[Match], iris: Iris) -> None:
        super().__init__(text, matches, iris)
        self.text, self.matches, self._iris = text, matches, iris

    def __str__(self) -> str:
        shown, total = self.matches[:_CANDIDATES_SHOWN], len(self.matches)
        lines = [f"  {name_of(match.work, self._iris)}  {match.title or ''}" for match in shown]
        if total > len(shown):
            lines.append(f"  and {total - len(shown):,} more")
        return "\n".join([f"{total:,} works match {self.text!r}; name one of them:", *lines])


def name_of(work: str, iris: Iris) -> str:
    """As a work is printed: a paper's arXiv id, else the IRI."""
    return work.removeprefix(iris.paper(""))


def minted(text: str, iris: Iris) -> str | None:
    """The IRI that an identifier gives, whatever the data holds."""
    return next(reversed(_spellings(text, iris)), None)


def is_identifier(text: str, iris: Iris) -> bool:
    """Whether it is an identifier or an IRI, and not some words of a title."""
    is_number = _SHORT_PITH_NUMBER.fullmatch(text.strip()) or (parse_pith_number(text) and not text.isalpha())
    return bool(is_number or _spellings(text, iris))


def _spellings(text: str, iris: Iris) -> list[str]:
    """The IRIs that an identifier may mean: as it is written, then without debris."""
    text = text.strip()
    iri = text.removeprefix("<").removesuffix(">")
    if short := _SHORT_IRI.fullmatch(iri):
        iri = f"{iris.base}{short[1]}/{short[2]}"
    if iri.startswith(iris.paper("")):
        text = name_of(iri, iris)
    elif iri.startswith(iris.base):
        return [iri] if is_iri(iri) else []
    if arxiv_id := clean_arxiv_id(text):
        return [iris.paper(spelled) for spelled in (parse_arxiv_id(text), arxiv_id) if spelled]
    if dois := [iris.doi(doi) for doi in (parse_doi(text), clean_doi(text)) if doi]:
        return dois
    if _WORK_ID.fullmatch(text):
        return [iris.unidentified(text), iris.work(text)]
    return [iri] if re.match(r"https?://", iri) and is_iri(iri) and not parse_pith_number(iri) else []


def search(store: Store, text: str) -> list[Match]:
    """The works that an identifier, an IRI or some title words name, one for each representative.

    Whole titles come first, and then the most cited.
    """
    named = _by_identifier(store, text)
    if named is None:
        return _by_title(store, text)
    same = dict(values_of(store, named, "?work p2r:sameWorkAs ?value"))
    found = {same.get(work, work): work for work in named}
    return [Match(work, representative) for representative, work in sorted(found.items())]


def resolve(store: Store, text: str) -> Match:
    if not folded_words(text):
        raise UsageError(f"{text!r} names no work; {_WAYS}")
    matches = search(store, text)
    if not matches:
        advice = "that identifier is not in this data" if is_identifier(text, store.iris) else _WAYS
        raise QueryError(f"no work here matches {text!r}; {advice}")
    # A whole title means that work, even where longer titles hold its words.
    matches = [match for match in matches if not match.is_partial] or matches
    if len(matches) > 1:
        raise Ambiguous(text, matches, store.iris)
    return matches[0]


def titles_of(store: Store, works: Collection[str]) -> dict[str, str]:
    return dict(values_of(store, works, "?work skos:prefLabel ?value"))


def values_of(store: Store, works: Collection[str], pattern: str) -> Iterator[tuple[Any, ...]]:
    for some in batched(works, _WORKS_PER_QUERY):
        chosen = " ".join(f"<{work}>" for work in some)
        yield from store.rows(
            f"SELECT DISTINCT ?work ?value WHERE {{ VALUES ?work {{ {chosen} }} {pattern} }}"
        )


def _by_identifier(store: Store, text: str) -> list[str] | None:
    def works(pattern: str) -> list[str]:
        rows = store.select(f"SELECT DISTINCT ?work WHERE {{ {pattern} }} ORDER BY ?work")
        return [work for (work,) in rows if work.startswith(store.iris.base)]

    if spellings := _spellings(text, store.iris):
        for iri in spellings:
            if store.holds(f"<{iri}> a p2r:Work") or store.holds(f"<{iri}> cito:cites ?work"):
                return [iri]
        if not (identifier := store.iris.public_identifier(spellings[-1])):
            return []
        kind, value = identifier
        known = f"?work p2r:known{'Doi' if kind == 'doi' else 'ArxivId'} {Literal(value)}"
        return works(known) or (_cited_with(store, value) if kind == "doi" else [])
    short = _SHORT_PITH_NUMBER.fullmatch(text.strip())
    if suffix := short[1].upper() if short else parse_pith_number(text):
        found = works(
            f'?bundle p2r:paper ?work ; p2r:pithNumber ?number FILTER CONTAINS(?number, ":{suffix}")'
        )
        # A word of 26 letters may be a title's.
        return found if found or not text.isalpha() else None
    return None


def _cited_with(store: Store, doi: str) -> list[str]:
    """Beside an arXiv id, or with debris, a DOI stands only on the observation."""
    rows = store.rows(f"""SELECT DISTINCT ?work ?doi WHERE {{
        ?seen p2r:citedDoi ?doi ; cito:hasCitedEntity ?work
        FILTER CONTAINS(LCASE(?doi), {Literal(doi.partition("/")[0])}) }}""")
    return sorted(
        {work for work, cited in rows if clean_doi(cited) == doi and work.startswith(store.iris.base)}
    )


def _loose_pattern(wanted: list[str]) -> Literal:
    """The store narrows by the longest word, loosely, since it cannot fold accents or mend broken words."""
    plain = (part for word in wanted for part in re.findall("[a-z0-9]+", word) if word.isascii())
    longest = max((part for part in plain if not _SPELLED_SIGN.search(part)), key=len, default="")[:8]
    return Literal("[^a-z0-9]*".join(f"({letter}|[^ -~]+)" for letter in longest) or ".")


def _by_title(store: Store, text: str) -> list[Match]:
    # Its patterns take long to compile, and an identifier needs none of them.
    from pith2rdf.titles.labels import tidy

    if not (wanted := folded_words(text)):
        return []
    rows = store.rows(f"""
        SELECT DISTINCT ?work ?same ?title WHERE {{
          {{ ?work dcterms:title ?title }} UNION {{ ?seen p2r:citedTitle ?title ; cito:hasCitedEntity ?work }}
          UNION {{ ?work skos:prefLabel ?title }}
          FILTER REGEX(LCASE(?title), {_loose_pattern(wanted)})
          OPTIONAL {{ ?work p2r:sameWorkAs ?same }}
        }}""")
    is_whole: dict[str, bool] = {}
    matched: dict[str, str] = {}
    for work, same, title in rows:
        words = folded_words(title)
        if work.startswith(store.iris.base) and (
            "".join(words) == "".join(wanted) or _holds_words(title, words, wanted)
        ):
            whole = "".join(wanted) in ("".join(words), "".join(folded_words(tidy(title))))
            is_whole[same or work] = whole or is_whole.get(same or work, False)
            matched[same or work] = min(title, matched.get(same or work, title))
    # A paper that is known only from its bundle has no facts.
    titles = matched | titles_of(store, is_whole)
    citers = dict(values_of(store, is_whole, "?work p2r:citerCount ?value"))
    matches = (
        Match(work, work, titles[work], not whole, citers.get(work, 0)) for work, whole in is_whole.items()
    )
    return sorted(matches, key=lambda match: (match.is_partial, -match.citers, match.work))


def _holds_words(title: str, words: list[str], wanted: list[str]) -> bool:
    """A hyphen before a space may break a word or part two. One may omit a sign, or type a word as two."""
    parted = folded_words(title.replace("- ", " ")) if "- " in title else ()
    unsigned = (part for word in words if not word.isalnum() for part in re.findall(r"\w+", word))
    held = {*words, *parted, *unsigned}
    halves = (half for pair in pairwise(wanted) if "".join(pair) in held for half in pair)
    inner = (word for word in wanted if _UNSPACED.search(title) and _stands_within(word, words))
    return {*held, *halves, *inner}.issuperset(wanted)


def _stands_within(part: str, words: list[str]) -> bool:
    """Whether it is a piece of unspaced text, or a whole word in the midst of some.

    >>> [_stands_within(part, ["基于bert的文本分类"]) for part in ("文本", "bert", "ert")]
    [True, True, False]
    """
    return any(part in (word if _UNSPACED.search(part) else _UNSPACED.split(word)) for word in words)
