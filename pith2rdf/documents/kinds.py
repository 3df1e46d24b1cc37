"""The kinds of Pith document that are read, and which of them some JSON is."""

from contextlib import suppress
from typing import Any

import msgspec

from pith2rdf.documents.bundle_checks import ParsedBundle
from pith2rdf.documents.decoding import Unreadable, check_depth, decode
from pith2rdf.documents.parsing import Document, other_version
from pith2rdf.documents.records import ParsedRecord

KINDS: dict[str, type[Document]] = {one.kind: one for one in (ParsedRecord, ParsedBundle)}

_top_level = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_OTHER_KINDS = {
    "state_type": ("pith_open_graph_state", "a bundle's state (state.json)"),
    "record_type": ("pith_number_record", "a Pith Number record"),
    "manifest_type": ("pith_mirror_manifest", "Pith's mirror manifest"),
    "schema": ("pith-integrity/v1.json", "an integrity report (integrity.json)"),
}
_WANTED = "download a paper's citation-record.json or bundle.json"


def is_slot(text: str) -> bool:
    return text.startswith(tuple(f"{kind}/" for kind in KINDS))


def slot_of(data: bytes) -> str | None:
    """The slot of what looks like a document, in a fraction of the time that parsing it takes."""
    with suppress(ValueError, RecursionError, LookupError, TypeError):
        fields = _top_level(data)
        for one in KINDS.values():
            key, value = one.mark
            if key in fields and msgspec.json.decode(fields[key]) == value:
                return f"{one.kind}/{one.name_in(lambda name: msgspec.json.decode(fields[name]))}"
    return None


def parse(data: bytes) -> Document:
    raw = decode(data)
    fields = raw if isinstance(raw, dict) else {}
    for one in KINDS.values():
        key, value = one.mark
        if fields.get(key) == value:
            return one.parse(raw)
    check_depth(raw)
    raise _explain_other(fields)


def _explain_other(fields: dict[str, Any]) -> Unreadable:
    for key, known in (one.mark for one in KINDS.values()):
        family, versioned, _ = known.rpartition(".v")
        if versioned and (found := str(fields.get(key))).startswith(f"{family}."):
            return other_version(found, known, f"$.{key}")
    for key, (ending, kind) in _OTHER_KINDS.items():
        if str(fields.get(key)).endswith(ending):
            return Unreadable(f"is {kind}, which is not converted; {_WANTED}")
    if "@context" in fields:
        return Unreadable("is JSON-LD, not a Pith document; `validate` and `-d` take RDF")
    nouns = " nor a ".join(one.noun for one in KINDS.values())
    return Unreadable(f"is JSON, but neither a Pith {nouns}; {_WANTED}")
