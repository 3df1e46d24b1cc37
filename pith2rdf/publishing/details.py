"""What the publisher says about a dump. Nothing here is guessed, or read from the clock."""

from dataclasses import dataclass, fields
from datetime import date

from pith2rdf.documents.decoding import XML_FORBIDDEN
from pith2rdf.errors import UsageError
from pith2rdf.mapping.iris import is_iri

_EXAMPLE_IRIS = {
    "license": "https://creativecommons.org/licenses/by/4.0/",
    "publisher_url": "https://example.org/",
    "previous_version": "https://example.org/id/dataset/1",
    "url": "https://example.org/release/",
}


@dataclass
class Details:
    title: str
    description: str | None
    license: str | None
    publisher: str | None
    publisher_url: str | None
    version: str | None
    previous_version: str | None
    issued: str | None
    url: str | None
    """Where the folder will be served."""

    def __post_init__(self) -> None:
        for name in (field.name for field in fields(self)):
            if (value := getattr(self, name)) is not None:
                _check(name, value)
        if self.publisher_url and not self.publisher:
            raise UsageError("--publisher-url needs the publisher's name; add --publisher")
        if self.url:
            if not self.url.startswith(("http://", "https://")) or {"?", "#"} & set(self.url):
                raise UsageError(f"--url must be a folder's web address, such as {_EXAMPLE_IRIS['url']}")
            self.url = self.url.removesuffix("/") + "/"
        if self.issued:
            try:
                self.issued = date.fromisoformat(self.issued).isoformat()
            except ValueError as error:
                raise UsageError(
                    f"--issued must be a date such as 2026-08-31, not {self.issued!r}"
                ) from error


def _check(name: str, value: str) -> None:
    option = "--" + name.replace("_", "-")
    # Bytes of an argument that are not UTF-8 arrive as lone surrogates.
    if not value.strip() or XML_FORBIDDEN.search(value) or value != value.encode(errors="replace").decode():
        raise UsageError(f"{option} must be text, with no control characters, not {value!r}")
    if name in _EXAMPLE_IRIS and not is_iri(value):
        raise UsageError(f"{option} must be an absolute IRI such as {_EXAMPLE_IRIS[name]}, not {value!r}")
