"""A catalogue's entry as an item of CSL-JSON, which is how it is stored. docs/stores.md shows the form."""

from typing import Any

import msgspec

from pith2rdf.outside.entries import CatalogEntry

_CSL_NAMES = {
    "key": "citation-key",
    "type": "type",
    "title": "title",
    "authors": "author",
    "venue": "container-title",
    "volume": "volume",
    "pages": "page",
    "doi": "DOI",
}
# CSL requires a type, and this is the one that claims nothing.
_NO_TYPE = "document"


def csl_of(entry: CatalogEntry) -> dict[str, Any]:
    """The fields that CSL has no name for go under `custom`.

    >>> csl_of(CatalogEntry(7, year=2020))
    {'id': '7', 'type': 'document', 'issued': {'date-parts': [[2020]]}, 'custom': {'line': 7}}
    """
    fields = msgspec.to_builtins(entry)
    item = {"id": entry.key or str(entry.line), "type": _NO_TYPE}
    item |= {csl: fields.pop(name) for name, csl in _CSL_NAMES.items() if name in fields}
    issued = {"issued": {"date-parts": [[fields.pop("year")]]}} if "year" in fields else {}
    if entry.type == _NO_TYPE:
        fields["type"] = _NO_TYPE
    return {**item, **issued, "custom": fields}


def entry_in(item: dict[str, Any]) -> CatalogEntry:
    fields = {name: item[csl] for name, csl in _CSL_NAMES.items() if csl in item}
    if fields["type"] == _NO_TYPE:
        del fields["type"]
    if "issued" in item:
        fields["year"] = item["issued"]["date-parts"][0][0]
    return msgspec.convert(fields | item["custom"], CatalogEntry)
