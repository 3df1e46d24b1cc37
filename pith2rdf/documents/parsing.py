"""A JSON value to a typed document, with the digests that its content really has."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct, inspect

from pith2rdf.documents import digests
from pith2rdf.documents.bundles import BUNDLE_TYPE, BUNDLE_VERSION, PAYLOADS, Bundle, RecordCreated
from pith2rdf.documents.decoding import (
    XML_FORBIDDEN,
    JsonPath,
    Unreadable,
    check_depth,
    decode,
    explain_invalid,
    leaves,
    may_hold_forbidden,
    spell_path,
)
from pith2rdf.documents.identifiers import parse_arxiv_id
from pith2rdf.documents.records import RECORD_SCHEMA, Record
from pith2rdf.documents.served import intact_record

T = TypeVar("T")

_OTHER_KINDS = {
    "state_type": ("pith_open_graph_state", "a bundle's state (state.json)"),
    "record_type": ("pith_number_record", "a Pith Number record"),
    "manifest_type": ("pith_mirror_manifest", "Pith's mirror manifest"),
    "schema": ("pith-integrity/v1.json", "an integrity report (integrity.json)"),
}
_WANTED = "download a paper's citation-record.json or bundle.json"


class Caution(NamedTuple):
    """Something odd that does not stop a document. Each `kind` is reported once a run."""

    kind: str
    path: str


class Parsed(Struct, kw_only=True):
    digest: str
    """Recomputed, like every digest here: what a document states is for the checks to judge."""
    unknown: list[tuple[JsonPath, Any]]
    cautions: list[Caution]


class ParsedRecord(Parsed):
    record: Record
    observation_digests: dict[str, list[str]]
    """By direction, in the order of the lists."""

    @property
    def arxiv_id(self) -> str:
        return plain_arxiv_id(self.record.paper.arxiv_id)

    @property
    def slot(self) -> str:
        return f"record/{self.arxiv_id}"

    @property
    def as_of(self) -> datetime:
        return self.record.as_of

    @property
    def uncovered(self) -> bytes:
        """What its digest leaves out, other than `as_of`."""
        return self.record.context_digest.encode()


class ParsedBundle(Parsed):
    bundle: Bundle
    raw: dict[str, Any]
    """The JSON as it came. The typed model differs only in the characters that XML forbids."""
    event_digests: list[str]
    canonical_digests: dict[int | None, str]
    """Of the canonical record in each event that has one, and (None) of the bundle's own."""

    @property
    def arxiv_id(self) -> str:
        return plain_arxiv_id(self.bundle.source.id)

    @property
    def slot(self) -> str:
        return f"bundle/{self.bundle.pith_number[-26:]}"

    @property
    def as_of(self) -> datetime:
        return self.bundle.built_at

    @property
    def uncovered(self) -> bytes:
        return digests.canonical_json(self.raw.get("bundle_signature"))


Document = ParsedRecord | ParsedBundle


def plain_arxiv_id(checked: str) -> str:
    return parse_arxiv_id(checked) or checked


def parse(data: bytes) -> Document:
    if record := intact_record(data):
        return _dated(_as_stated(record))
    raw = decode(data)
    if isinstance(raw, dict) and raw.get("schema") == RECORD_SCHEMA:
        return _dated(_parse_record(raw))
    check_depth(raw)
    if isinstance(raw, dict) and raw.get("bundle_type") == BUNDLE_TYPE:
        return _parse_bundle(raw)
    raise _explain_other(raw)


def _explain_other(raw: Any) -> Unreadable:
    fields = raw if isinstance(raw, dict) else {}
    schema = str(fields.get("schema"))
    if schema.startswith(RECORD_SCHEMA.removesuffix("v1")):
        return _other_version(schema, RECORD_SCHEMA, "$.schema")
    for key, (ending, kind) in _OTHER_KINDS.items():
        if str(fields.get(key)).endswith(ending):
            return Unreadable(f"is {kind}, which is not converted; {_WANTED}")
    if "@context" in fields:
        return Unreadable("is JSON-LD, not a Pith document; `validate` and `-d` take RDF")
    return Unreadable(f"is JSON, but neither a Pith citation record nor a bundle; {_WANTED}")


def _other_version(found: object, known: str, path: str) -> Unreadable:
    return Unreadable(f"is {found!r}, and this release reads {known!r}; look for a newer pith2rdf", path)


def _dated(document: ParsedRecord) -> ParsedRecord:
    if not 1 < document.as_of.year < 9999:
        raise Unreadable("is at the edge of the calendar, so cannot be when the record was made", "$.as_of")
    return document


def _as_stated(intact: Record) -> ParsedRecord:
    lists = {"outbound": intact.outbound, "inbound": intact.inbound}
    return ParsedRecord(
        digest=intact.context_digest[-64:],
        unknown=[],
        cautions=[],
        record=intact,
        observation_digests={
            name: [seen.observation_digest[-64:] for seen in listed] for name, listed in lists.items()
        },
    )


def _parse_record(raw: dict[str, Any]) -> ParsedRecord:
    unknown: list[tuple[JsonPath, Any]] = []
    cautions: list[Caution] = []
    try:
        record = msgspec.convert(raw, Record)
    except msgspec.ValidationError:
        record = None
    # Only unknown keys and untyped items can nest deeply, so the usual record is spared the walk.
    if record is None or record.has_untyped_items:
        check_depth(raw)
    content = digests.record_content(raw)
    if record is None or may_hold_forbidden(content):
        record = _build(_replace_forbidden(raw, cautions), Record, unknown)
    return ParsedRecord(
        digest=sha256(content).hexdigest(),
        unknown=unknown,
        cautions=cautions,
        record=record,
        observation_digests={
            direction: [digests.observation_digest(seen) for seen in raw[direction]]
            for direction in ("outbound", "inbound")
        },
    )


def _parse_bundle(raw: dict[str, Any]) -> ParsedBundle:
    if (version := raw.get("bundle_version")) != BUNDLE_VERSION:
        raise _other_version(version, BUNDLE_VERSION, "$.bundle_version")
    unknown: list[tuple[JsonPath, Any]] = []
    cautions: list[Caution] = []
    bundle = _build(_replace_forbidden(raw, cautions), Bundle, unknown)
    canonical: dict[int | None, str] = {None: digests.digest_of(raw["canonical_record"])}
    for position, event in enumerate(bundle.events):
        if model := PAYLOADS.get(event.event_type):
            event.payload = _build(event.payload, model, unknown, ("events", position, "payload"))
        if isinstance(event.payload, RecordCreated):
            canonical[position] = digests.digest_of(raw["events"][position]["payload"]["canonical_record"])
    return ParsedBundle(
        raw=raw,
        digest=digests.bundle_digest(raw),
        unknown=unknown,
        cautions=cautions,
        bundle=bundle,
        event_digests=[digests.event_digest(event) for event in raw["events"]],
        canonical_digests=canonical,
    )


def _replace_forbidden(raw: Any, cautions: list[Caution]) -> Any:
    """One such character would make a store's XML results unreadable."""

    def replace(value: Any) -> Any:
        if isinstance(value, dict):
            replaced = {}
            for key in sorted(value):
                name = replace(key)
                # Keys that differ only in such characters must stay apart.
                while name != key and (name in replaced or name in value):
                    name += "\ufffd"
                replaced[name] = replace(value[key])
            return replaced
        if isinstance(value, list):
            return [replace(inner) for inner in value]
        return XML_FORBIDDEN.sub("\ufffd", value) if isinstance(value, str) else value

    for path, leaf in leaves(raw):
        if any(isinstance(text, str) and XML_FORBIDDEN.search(text) for text in (leaf, *path)):
            cautions.append(Caution("a character that XML forbids became U+FFFD", spell_path(path)))
            return replace(raw)
    return raw


def _build(raw: Any, model: type[T], unknown: list[tuple[JsonPath, Any]], path: JsonPath = ()) -> T:
    known = _set_unknown_aside(raw, _type_of(model), unknown, path)
    # Key order is not content.
    unknown.sort(key=lambda found: spell_path(found[0]))
    try:
        return msgspec.convert(known, model)
    except msgspec.ValidationError as error:
        raise explain_invalid(error, path) from None


_type_of: Callable[[type], inspect.Type] = cache(inspect.type_info)


def _set_unknown_aside(
    value: Any, shape: inspect.Type, unknown: list[tuple[JsonPath, Any]], path: JsonPath
) -> Any:
    if not isinstance(value, dict | list):
        return value
    options: Iterable[inspect.Type] = shape.types if isinstance(shape, inspect.UnionType) else [shape]
    for option in options:
        if isinstance(option, inspect.StructType) and isinstance(value, dict):
            fields = {field.name: field.type for field in option.fields}
            unknown += [((*path, key), inner) for key, inner in value.items() if key not in fields]
            return {
                key: _set_unknown_aside(inner, fields[key], unknown, (*path, key))
                for key, inner in value.items()
                if key in fields
            }
        if isinstance(option, inspect.CollectionType) and isinstance(value, list):
            return [
                _set_unknown_aside(inner, option.item_type, unknown, (*path, position))
                for position, inner in enumerate(value)
            ]
    return value
