"""Public identifiers in their usual spellings, reduced to one spelling each."""

import re
from urllib.parse import unquote

ARXIV_DOI_PREFIX = "10.48550/arxiv."

# id = YYMM.NNNN[N] | archive[.SUBJECT]/YYMMNNN, with an optional version
_PLAIN_ARXIV = re.compile(r"\d{4}\.\d{4,5}", re.ASCII)
_ARXIV = re.compile(
    r"(?:arxiv[:.\s]\s*|(?:https?://)?(?:\w+\.)?(?:arxiv\.org/(?:abs|pdf|html)|pith\.science/paper)/)?"
    r"(?:(?P<new>\d{4}\.\d{4,5})|(?P<archive>[a-z]+(?:-[a-z]+)?)(?:\.[a-z-]+)?/(?P<number>\d{7}))"
    r"(?:v\d+)?(?:\.pdf)?/?(?:[?#]\S*|\s*\[[\w.-]+\])?",
    re.ASCII,
)
_DOI_PREFIX = re.compile(r"(?P<url>(?:https?://)?(?:dx\.|www\.)?doi\.org/)|doi:\s*")
# doi = "10." registrant "/" suffix; white space in it means that other text was glued on
_DOI = re.compile(r"10\.[0-9]{4,9}(?:\.[0-9]+)*/[^\s\x00-\x1f\x7f\ufffd]+")
_PITH_NUMBER = re.compile(
    r"(?:PITH:(?:[0-9]{4}:)?|(?:HTTPS?://)?(?:WWW\.)?PITH\.SCIENCE/PITH/)?"
    r"([A-Z2-7]{26})(?:/(?:BUNDLE\.JSON)?)?"
)


def parse_doi(text: str) -> str | None:
    """The lower-case DOI that `text` spells, if it is one and nothing more.

    >>> parse_doi("https://doi.org/10.1145/ABC"), parse_doi("10.1093/abc. Epub 2011")
    ('10.1145/abc', None)
    """
    doi = text.strip().lower()
    if prefix := _DOI_PREFIX.match(doi):
        doi = doi[prefix.end() :]
        if prefix["url"] and "\ufffd" not in (decoded := unquote(doi)):
            doi = decoded.lower()
    return doi if _DOI.fullmatch(doi) else None


def parse_arxiv_id(text: str) -> str | None:
    """The arXiv id, without its version, that an id, address or arXiv DOI spells.

    >>> parse_arxiv_id("arxiv.org/pdf/2506.20807v2.pdf"), parse_arxiv_id("10.48550/arXiv.math.GT/0309136")
    ('2506.20807', 'math/0309136')
    """
    if _PLAIN_ARXIV.fullmatch(text):
        return text
    doi = parse_doi(text)
    found = _ARXIV.fullmatch(doi.removeprefix(ARXIV_DOI_PREFIX) if doi else text.strip().lower())
    return (found["new"] or f"{found['archive']}/{found['number']}") if found else None


def plain_arxiv_id(checked: str) -> str:
    return parse_arxiv_id(checked) or checked


def parse_pith_number(text: str) -> str | None:
    """The 26-character suffix of a Pith Number, given whole, bare or as an address."""
    found = _PITH_NUMBER.fullmatch(text.strip().upper())
    return found[1] if found else None
