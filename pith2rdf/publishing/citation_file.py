"""CITATION.cff, in the Citation File Format 1.2.0. Nothing is in it but what the publisher gave."""

import re

from pith2rdf.publishing.details import Details
from pith2rdf.writers.writer import quoted

# YAML takes a JSON string, but for these: https://yaml.org/spec/1.1/#id868524
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff]")
_ADDRESS = re.compile(r"(?:https?|s?ftp)://.").match


def citation_file(details: Details, version: str) -> str:
    # The schema demands an author, and its guide gives this word for none.
    author = _lines({"name": details.publisher or "anonymous", "website": _address(details.publisher_url)})
    fields = {
        "cff-version": "1.2.0",
        "message": "If you use this dataset, please cite it as below.",
        "type": "dataset",
        "title": details.title,
        "abstract": details.description,
        "version": version,
        "date-released": details.issued,
        "license-url": _address(details.license),
        "url": details.url,
    }
    return "\n".join([*_lines(fields), "authors:", "  - " + "\n    ".join(author), ""])


def _address(iri: str | None) -> str | None:
    return iri if iri and _ADDRESS(iri) else None


def _lines(fields: dict[str, str | None]) -> list[str]:
    def escaped(text: str) -> str:
        return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted(text))

    return [f"{name}: {escaped(value)}" for name, value in fields.items() if value]
