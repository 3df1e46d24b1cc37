"""CITATION.cff, in the Citation File Format 1.2.0. Nothing is in it but what the publisher gave."""

import re

from pith2rdf.publishing.details import Details
from pith2rdf.writers.writer import quoted

# YAML takes a JSON string, but for these: https://yaml.org/spec/1.1/#id868524
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff]")
_ADDRESS = re.compile(r"(?:https?|s?ftp)://.").match
_CITABLE_DOI = re.compile(r"10\.\d{4,9}(?:\.\d+)?/[A-Za-z0-9:/_;.()\[\]\\-]+").fullmatch
"""The schema takes no other."""
_SPDX_IDS = {
    r"creativecommons\.org/licenses/(by(?:-nc)?(?:-sa|-nd)?)/([1-4]\.0|2\.5)": "CC-{}-{}",
    r"creativecommons\.org/publicdomain/zero/1\.0": "CC0-1.0",
    r"opendatacommons\.org/licenses/odbl(?:/1[.-]0)?": "ODbL-1.0",
    r"opendatacommons\.org/licenses/by(?:/1[.-]0)?": "ODC-By-1.0",
    r"opendatacommons\.org/licenses/pddl(?:/1[.-]0)?": "PDDL-1.0",
    r"apache\.org/licenses/LICENSE-2\.0": "Apache-2.0",
    r"opensource\.org/licenses?/mit": "MIT",
}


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
        "doi": details.doi if _CITABLE_DOI(details.doi or "") else None,
        "license": _spdx_id(details.license or ""),
        "license-url": _address(details.license),
        "url": details.url,
    }
    return "\n".join([*_lines(fields), "authors:", "  - " + "\n    ".join(author), ""])


def _spdx_id(license: str) -> str | None:
    place = re.sub(r"^https?://(?:www\.)?|(?:/(?:legalcode|deed)[\w.-]*|\.html|\.txt|/)$", "", license)
    for pattern, spdx_id in _SPDX_IDS.items():
        if found := re.fullmatch(pattern, place, re.IGNORECASE):
            return spdx_id.format(*map(str.upper, found.groups()))
    return found[1] if (found := re.fullmatch(r"spdx\.org/licenses/([\w.+-]+)", place)) else None


def _address(iri: str | None) -> str | None:
    return iri if iri and _ADDRESS(iri) else None


def _lines(fields: dict[str, str | None]) -> list[str]:
    def escaped(text: str) -> str:
        return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted(text))

    return [f"{name}: {escaped(value)}" for name, value in fields.items() if value]
