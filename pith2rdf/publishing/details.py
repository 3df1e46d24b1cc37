"""What the publisher says about a dump. Nothing here is guessed, or read from the clock."""

import re
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any

from pith2rdf.documents.decoding import XML_FORBIDDEN
from pith2rdf.documents.identifiers import parse_doi
from pith2rdf.dumps.layout import DCAT, Dump, described_in
from pith2rdf.errors import UsageError
from pith2rdf.mapping.iris import is_iri
from pith2rdf.mapping.vocabulary import expand

SUMMARY = "What Pith observes about arXiv papers and their references, converted to RDF from"
"""In a description, it follows the publisher's own words."""
_FOAF = "http://xmlns.com/foaf/0.1/"
_LASTING = ("title", "description", "license", "publisher", "publisher_url")

_EXAMPLE_IRIS = {
    "license": "https://creativecommons.org/licenses/by/4.0/",
    "publisher_url": "https://example.org/",
    "previous_version": "https://example.org/id/dataset/1",
    "url": "https://example.org/release/",
}


class Default(str):
    """A default that gives way to the previous release's value. The same text, if it is given, does not."""


TITLE = Default("Pith citation observations as linked data")


@dataclass
class Details:
    title: str = TITLE
    description: str | None = None
    license: str | None = None
    publisher: str | None = None
    publisher_url: str | None = None
    version: str | None = None
    previous_version: str | None = None
    issued: str | None = None
    url: str | None = None
    """Where the folder will be served."""
    doi: str | None = None
    site: str | None = None
    """The address of the site that it is a release of."""

    def following(self, previous: Dump | None) -> "Details":
        """With what lasts from release to release, unless it was given. An empty text takes that away."""
        if not previous:
            return self
        before = details_of(previous)
        if self.publisher not in (None, before.publisher):
            before.publisher_url = None
        given = {name: getattr(self, name) for name in _LASTING}
        lasting: dict[str, Any] = {
            name: getattr(before, name) if value is None or value is TITLE else value or None
            for name, value in given.items()
        }
        lasting["title"] = lasting["title"] or TITLE
        return replace(self, **lasting, previous_version=self.previous_version or previous.iri)

    def lasting(self) -> list[str | None]:
        return [getattr(self, name) for name in _LASTING]

    def check(self) -> None:
        """It also tidies the spelling of each."""
        for name in (field.name for field in fields(self)):
            if isinstance(value := getattr(self, name), str):
                _check(name, value)
        self.title = str(self.title)
        if self.publisher_url and not self.publisher:
            raise UsageError("--publisher-url needs the publisher's name; add --publisher")
        if self.url:
            self.url = folder_address(self.url)
        if self.doi:
            if not (doi := parse_doi(self.doi)):
                raise UsageError(f"--doi must be a DOI such as 10.5281/zenodo.1234567, not {self.doi!r}")
            self.doi = doi
        if self.issued:
            try:
                self.issued = date.fromisoformat(self.issued).isoformat()
            except ValueError as error:
                raise UsageError(
                    f"--issued must be a date such as 2026-08-31, not {self.issued!r}"
                ) from error


def folder_address(url: str) -> str:
    _check("url", url)
    if not re.fullmatch(r"https?://[^/?#@]+(?:/[^?#]*)?", url):
        raise UsageError(f"--url must be a folder's web address, such as {_EXAMPLE_IRIS['url']}")
    return url.removesuffix("/") + "/"


def details_of(dump: Dump) -> Details:
    """Those that last, the address and the DOI."""
    values = {(subject, term): value for subject, term, value in described_in(dump.folder)}

    def own(curie: str) -> str | None:
        return values.get((dump.iri, expand(curie)))

    publisher, page = own("dcterms:publisher") or "", values.get((dump.iri, f"{DCAT}landingPage"), "")
    return Details(
        own("dcterms:title") or TITLE,
        (own("dcterms:description") or "").rpartition(f" {SUMMARY}")[0] or None,
        own("dcterms:license"),
        values.get((publisher, f"{_FOAF}name")),
        values.get((publisher, f"{_FOAF}homepage")),
        url=page.removesuffix("index.html") if page.startswith("http") else None,
        doi=own("dcterms:identifier"),
    )


def _check(name: str, value: str) -> None:
    option = "--" + name.replace("_", "-")
    # Bytes of an argument that are not UTF-8 arrive as lone surrogates.
    if not value.strip() or XML_FORBIDDEN.search(value) or value != value.encode(errors="replace").decode():
        raise UsageError(f"{option} must be text, with no control characters, not {value!r}")
    if name in _EXAMPLE_IRIS and not is_iri(value):
        raise UsageError(f"{option} must be an absolute IRI such as {_EXAMPLE_IRIS[name]}, not {value!r}")
