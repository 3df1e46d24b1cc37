"""What a person should know beside the rows of their own query, on the page and on the command line."""

from typing import NamedTuple

from pith2rdf.mapping.vocabulary import expand
from pith2rdf.questions.answering import on_unchecked
from pith2rdf.questions.proofreading import asks_for_notices, iris_in, unknown_terms, uses_links
from pith2rdf.stores.sparql_text import unbound_variables
from pith2rdf.stores.store import Store


class Remarks(NamedTuple):
    notes: list[str]
    warnings: list[str]


def remarks_on(text: str, store: Store, links: bool) -> Remarks:
    """The notes and warnings for a query. `links` says whether it is to see the inferred links."""
    notes, warnings = [], unknown_terms(text)
    warnings += [
        f"{name} is selected, but the query never gives it a value; check its spelling"
        for name in unbound_variables(text, store.prefixes)
    ]
    if not links and uses_links(text):
        warnings.append("this query reads the links graph, which is left out here")
    if links and expand("cito:cites") in iris_in(text) and store.holds("?work p2r:sameWorkAs ?other"):
        notes.append(
            "cito:cites sees only the citations that Pith states; p2r:citesWork has the inferred ones too"
        )
    if asks_for_notices(text):
        remark, is_warning = on_unchecked(store)
        (warnings if is_warning else notes).append(remark)
    return Remarks(notes, warnings)
