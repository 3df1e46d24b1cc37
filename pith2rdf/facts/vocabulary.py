"""The concepts that facts use, with the words that answers print for them."""

from collections.abc import Iterator

from pith2rdf.linking.groups import Basis
from pith2rdf.mapping.vocabulary import Node, expand

BASES = ("stated", *(basis.name for basis in Basis))
"""In the order of their doubt."""
STANDINGS = {"has_notice": "has a notice", "checked": "checked", "not_checked": "not checked"}
"""Those of a work."""
REFERENCE_STANDINGS = {
    "has_notice": "has a notice",
    "possible_notice": "possible notice",
    "checked": "checked",
    "checked_indirectly": "checked through another reference",
    "not_checked": "not checked",
}
NOTICE_KINDS = {
    "retraction": "retraction",
    "withdrawal": "withdrawal",
    "expression_of_concern": "expression of concern",
    "correction": "correction",
    "reinstatement": "reinstatement",
    "other_notice": "notice",
}
PARTIAL_CHECKS = (
    *("title_only", "preprint", "repository"),
    *("shared_doi", "doubtful_doi", "other_version", "unread_row"),
)
"""The reasons for which a work that was looked up in a list stays unchecked."""


def word_for(basis: str) -> str:
    """A basis as questions print it.

    >>> word_for("by_near_title")
    'near title'
    """
    return basis.removeprefix("by_").replace("_", " ")


def concept_nodes() -> Iterator[Node]:
    """The words go into the links graph too, so that no query needs the ontology."""
    for doubt, basis in enumerate(BASES):
        yield {"id": expand(f"p2r:{basis}"), "notation": word_for(basis), "doubt": doubt}
    for concept, word in (REFERENCE_STANDINGS | NOTICE_KINDS).items():
        yield {"id": expand(f"p2r:{concept}"), "notation": word}
