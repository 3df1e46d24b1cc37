"""What a dump says of itself, as far as pages show it."""

from collections.abc import Iterable
from typing import NamedTuple

from pyoxigraph import Quad

from pith2rdf.mapping.inverse import statements_of
from pith2rdf.mapping.vocabulary import expand

DCAT = "http://www.w3.org/ns/dcat#"
_NAME = "http://xmlns.com/foaf/0.1/name"


class ShownDataset(NamedTuple):
    iri: str
    title: str
    description: str | None
    version: str | None
    issued: str | None
    publisher: str | None
    license: str | None


def dataset_in(description: Iterable[Quad], iri: str) -> ShownDataset:
    values = {(subject, predicate): value for subject, predicate, value in statements_of(description)}

    def own(term: str) -> str | None:
        return values.get((iri, expand(f"dcterms:{term}")))

    version, publisher = values.get((iri, f"{DCAT}version")), values.get((own("publisher") or "", _NAME))
    title = own("title") or "Untitled dataset"
    return ShownDataset(iri, title, own("description"), version, own("issued"), publisher, own("license"))
