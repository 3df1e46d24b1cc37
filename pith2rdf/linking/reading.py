"""Read: a reference to clean identifiers, a title's key, a year and a venue, with no view of the corpus."""

import re
from functools import lru_cache

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX, clean_arxiv_id, clean_doi, is_placeholder
from pith2rdf.linking.rows import Mention, TitleRow, encode_lines
from pith2rdf.mapping.iris import Iris
from pith2rdf.titles.labels import tidy
from pith2rdf.titles.marks import CUES, split_mark
from pith2rdf.titles.markup import plain_text
from pith2rdf.titles.reading import read_title

_REMEMBERED_TEXTS = 40_000
# A name that stands between a title and a volume with its pages is a venue too.
_GLUED_VENUE = re.compile(r"\. (?<=[a-z]{3}\. )([A-Z][A-Za-z& -]{14,80}?),? \d+ ?(?:\(\d+\))?: ?\d")

# Most titles are plain words, which are their own label.
_PLAIN_WORDS = re.compile(r"(?:[A-Za-z0-9:'/+-]++ )*+[A-Za-z0-9:'/+-]*[A-Za-z0-9]")
_TELLING_WORD = re.compile("|".join((*CUES, "arxiv", "proceedings")))


@lru_cache(_REMEMBERED_TEXTS)
def title_line(text: str) -> bytes:
    row = TitleRow(text)
    has_word = _TELLING_WORD.search(text.lower())
    if (has_word or not _PLAIN_WORDS.fullmatch(text)) and (label := tidy(text)) != text:
        row.label = label
    if title := read_title(text):
        row.letters, row.words, row.strength = title.key, title.words, title.strength
        row.edition, row.details = title.edition, "\n".join(title.details) or None
        row.sort_keys = "\n".join(title.sort_keys) or None
    if has_word and (mark := split_mark(plain_text(text))[1]):
        row.mark, row.marked_label = mark, tidy(text, cut_mark=False)
    return encode_lines([row])


def venue_letters(venue: str | None, text: str | None = None) -> str | None:
    """The key that a reference's venue would have as a title."""
    if not venue and text and ":" in text and (glued := _GLUED_VENUE.search(text)):
        venue = glued[1]
    return _letters(venue) if venue else None


@lru_cache(_REMEMBERED_TEXTS)
def _letters(venue: str) -> str:
    title = read_title(venue)
    return title.key if title else ""


@lru_cache(_REMEMBERED_TEXTS)
def clean_identifier(text: str) -> str | None:
    """A DOI or an arXiv id that has its prefix, without debris. An arXiv DOI gives the arXiv id.

    >>> clean_identifier("doi:10.48550/arXiv.1412.00123,"), clean_identifier("doi:10.1145/nnnnnnn.nnnnnnn")
    ('arXiv:1412.0123', None)
    """
    scheme, _, value = text.partition(":")
    if scheme == "doi":
        doi = clean_doi(value)
        if not (doi and doi.startswith(ARXIV_DOI_PREFIX) and clean_arxiv_id(doi)):
            return doi and f"doi:{doi}"
    arxiv_id = clean_arxiv_id(value)
    return arxiv_id and f"arXiv:{arxiv_id}"


def identifier_in(iri: str, iris: Iris) -> str | None:
    found = iris.public_identifier(iri)
    return found and f"{'doi' if found[0] == 'doi' else 'arXiv'}:{found[1]}"


def naming(source: str, identifier: str, iris: Iris) -> Mention:
    """The mention of a work by a clean identifier."""
    scheme, _, value = identifier.partition(":")
    if scheme == "doi":
        return Mention(source, iris.doi(value), True, identifier, True, doi=identifier)
    return Mention(source, iris.paper(value), True, identifier, True, arxiv=identifier)


@lru_cache(_REMEMBERED_TEXTS)
def identify(
    written: str | None, doi: str | None, arxiv_id: str | None, is_trusted: bool
) -> tuple[bool, bool, str | None, str | None, str | None, bool | None]:
    """What lies behind the identifier `written` in a reference's IRI and its fields, which keep their debris.

    The result is a mention's `is_trusted`, `is_clean`, `arxiv`, `doi`, `meant` and `is_debris`.
    """
    own = written and (clean_identifier(written) or (None if is_placeholder(written[4:]) else written))
    if written and not own:
        is_trusted = False  # Release 0.1.0 made one work of all the references with a placeholder.
    stated = doi and clean_identifier(f"doi:{doi}"), arxiv_id and clean_identifier(f"arXiv:{arxiv_id}"), own
    found = {one.partition(":")[0]: one for one in stated if one}
    arxiv, doi = found.get("arXiv"), found.get("doi")
    meant, is_debris = (own, True) if own and own != written else (None, None)
    if (arxiv or doi) != own and (is_trusted or not written):
        meant, is_debris = arxiv or doi, None
    return is_trusted, bool(own) and own == written, arxiv, doi, meant, is_debris
