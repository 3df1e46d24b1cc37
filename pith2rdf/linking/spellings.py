"""The clean identifiers behind a reference. A document's IRIs keep the debris, so the links must mend it."""

from typing import NamedTuple

from pith2rdf.documents.identifiers import ARXIV_DOI_PREFIX, clean_arxiv_id, clean_doi, is_placeholder
from pith2rdf.linking.evidence import Reference
from pith2rdf.titles.rules import Cited, rule

Identifier = tuple[str, str]
"""A scheme, "arxiv" or "doi", and a value."""


class Spelling(NamedTuple):
    own: Identifier | None
    """The identifier in the cited work's IRI, without debris."""
    stated: Identifier | None
    """A better one that the reference gives in a form from which no IRI is made."""
    doi: str | None
    """The publisher's DOI."""


_NONE = Spelling(None, None, None)


@rule(
    "Debris on an identifier",
    "Closing punctuation, a page's suffix or query, look-alike dashes, invisible characters, escapes and "
    "padding are no part of a DOI or an arXiv id.",
    same=[
        (Cited(doi="10.5555/a_1"), Cited(doi="10.5555/a\\_1/abstract).")),
        (Cited(arxiv_id="1412.0123"), Cited(arxiv_id="abs/1412.00123")),
    ],
    different=[(Cited(doi="10.5555/a(1)"), Cited(doi="10.5555/a(2)"))],
)
@rule(
    "Placeholder",
    "A template's DOI, or one cut off after its prefix, stands on unrelated works and is no identifier.",
    different=[[Cited(doi="10.1145/nnnnnnn.nnnnnnn")] * 2, [Cited(doi="10.1016/j.")] * 2],
)
def spelling_of(reference: Reference, in_iri: Identifier | None) -> Spelling:
    if not (in_iri or reference.doi or reference.arxiv_id):
        return _NONE
    own = in_iri and (_clean(*in_iri) or (None if is_placeholder(in_iri[1]) else in_iri))
    cited = _clean("doi", reference.doi) if reference.doi else None
    doi = next((found[1] for found in (cited, own) if found and found[0] == "doi"), None)
    if own and own[0] == "arxiv":
        return Spelling(own, None, doi)
    stated = (reference.arxiv_id and _clean("arxiv", reference.arxiv_id)) or cited
    return Spelling(own, None if stated == own else stated, doi)


def _clean(scheme: str, text: str) -> Identifier | None:
    if scheme == "doi":
        doi = clean_doi(text)
        if not (doi and doi.startswith(ARXIV_DOI_PREFIX) and clean_arxiv_id(doi)):
            return ("doi", doi) if doi else None
    arxiv_id = clean_arxiv_id(text)
    return ("arxiv", arxiv_id) if arxiv_id else None
