"""What every kind of document offers, and a JSON value to its typed model."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import Any, ClassVar, Self, TypeVar

import msgspec
from msgspec import Struct, inspect

from pith2rdf.documents.checks import Caution, Checks
from pith2rdf.documents.decoding import (
    XML_FORBIDDEN,
    JsonPath,
    Unreadable,
    explain_invalid,
    leaves,
    spell_path,
)

T = TypeVar("T")


class Document(Struct, kw_only=True):
    """Each kind is a subclass in `kinds.KINDS`, with its model in a field of the kind's name."""

    kind: ClassVar[str]
    noun: ClassVar[str]
    """What messages call the kind."""
    mark: ClassVar[tuple[str, str]]
    """The key and value by which the kind is recognised."""

    name: str
    """Documents of one kind and name are snapshots of one thing."""
    arxiv_id: str
    as_of: datetime
    digest: str
    """Recomputed, like every digest here: what a document states is for the checks to judge."""
    uncovered: bytes
    """What its digest leaves out, other than `as_of`."""
    unknown: list[tuple[JsonPath, Any]]
    cautions: list[Caution]

    @property
    def slot(self) -> str:
        return f"{self.kind}/{self.name}"

    @staticmethod
    def name_in(field: Callable[[str], Any]) -> str:
        """The `name`, for indexing, which decodes only the top-level fields that are asked for."""
        raise NotImplementedError

    @classmethod
    def parse(cls, raw: dict[str, Any]) -> Self:
        raise NotImplementedError

    def check(self, trusted: Sequence[bytes]) -> Checks:
        raise NotImplementedError


def other_version(found: object, known: str, path: str) -> Unreadable:
    return Unreadable(f"is {found!r}, and this release reads {known!r}; look for a newer pith2rdf", path)


def replace_forbidden(raw: Any, cautions: list[Caution]) -> Any:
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


def build(raw: Any, model: type[T], unknown: list[tuple[JsonPath, Any]], path: JsonPath = ()) -> T:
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
