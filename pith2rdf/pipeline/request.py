"""What a command is asked to read, parsed once."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, TypedDict, cast

from pith2rdf.brought.decisions import Decision, canonical
from pith2rdf.brought.given import Given
from pith2rdf.brought.overrides import other_columns, read_overrides
from pith2rdf.documents.files import STORE_MARKER, Inputs, StrPath, each_input, folder_of, walk
from pith2rdf.dumps.obtaining import names_dump
from pith2rdf.errors import UsageError
from pith2rdf.output import Destination, open_output, path_of
from pith2rdf.outside.catalogs import Catalog
from pith2rdf.outside.notices import NoticeList
from pith2rdf.pipeline.inputs import files_read_in

Paths = StrPath | Iterable[StrPath] | None
_OPTIONS = {"overrides": "--overrides", "catalogs": "--catalog", "notices": "--notices"}
_CLEARED = {"clear_overrides": "decisions", "clear_catalogs": "catalogs", "clear_notices": "lists"}


class Reading(TypedDict, total=False):
    """How Pith's documents are read. Every function that reads them takes these keywords."""

    trust_keys: Iterable[str]
    """Ed25519 public keys in base64, trusted beside Pith's."""
    public_key: StrPath | None
    """The publisher's key, which must have signed each dump."""
    skip_bad: bool
    """Warn of documents that are unreadable or fail verification, and go on without them."""
    keep_unverified: bool
    """Keep documents that fail verification, marked as failed."""
    jobs: int | None
    """Processes to use on large input; None for every core. The default is 1."""


class Bringing(Reading, total=False):
    """What users bring to the links. Each is a path or several."""

    overrides: Paths
    """Sheets of same and different decisions. On one pair, the later sheet decides."""
    catalogs: Paths
    notices: Paths


class Keeping(Bringing, total=False):
    """For what keeps that from one run to the next: a store, or a series of dumps."""

    clear_overrides: bool
    clear_catalogs: bool
    clear_notices: bool


class Source(Bringing, total=False):
    """Where the data is: give one of `data`, `store` and `endpoint`. Only `data` can be brought anything."""

    data: Inputs | None
    """Pith's documents, RDF files or dumps."""
    store: StrPath | None
    endpoint: str | None
    base: str | None
    """By default, the data's own."""


def paths_in(given: Paths) -> list[StrPath]:
    named = [given] if isinstance(given, str | PathLike) else given or ()
    return list(dict.fromkeys(filter(None, named)))


class Request:
    """It knows every path that the command reads, and so it is what opens the command's output."""

    def __init__(
        self, inputs: Inputs | None, options: Mapping[str, Any], allowed: type, *others: StrPath | None
    ) -> None:
        """`allowed` is the class of keywords above that the command takes, and `others` are read too."""
        # Python does not check the keywords that come through `**options`.
        if unknown := options.keys() - allowed.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        self.inputs = [] if inputs is None else each_input(inputs)
        self.store = Path(folder) if (folder := options.get("store")) else None
        self.endpoint: str | None = options.get("endpoint")
        self.base: str | None = options.get("base")
        reading = {key: options[key] for key in options.keys() & Reading.__annotations__}
        if not isinstance(keys := reading.get("trust_keys", ()), str):
            reading["trust_keys"] = list(keys)
        self.reading = cast(Reading, reading)
        self._brought = {key: paths_in(options.get(key)) for key in _OPTIONS}
        self._cleared = [kind for key, kind in _CLEARED.items() if options.get(key)]
        self.public_key: StrPath | None = options.get("public_key")
        self._others = [path for path in (*others, self.public_key) if path]
        self._refuse_unused_key()

    @classmethod
    def of_source(cls, source: Mapping[str, Any], *others: StrPath | None) -> "Request":
        request = cls(source.get("data") or None, source, Source, *others)
        request.find_store()
        return request

    def find_store(self) -> None:
        """Take an input that is an embedded store as `store`."""
        stores = [one for one in map(folder_of, self.inputs) if one and (one / STORE_MARKER).is_file()]
        if stores:
            if len(self.inputs) > 1 or self.store:
                raise UsageError(f"{stores[0]} is a store, which cannot be read together with other data")
            self.store, self.inputs = stores[0], []
            self._refuse_unused_key()

    def _refuse_unused_key(self) -> None:
        if self.public_key is not None and (self.store or self.endpoint):
            raise UsageError("--public-key checks who signed a dump, so a store takes it with `load`")

    @property
    def names_data(self) -> bool:
        return bool(self.inputs or self.store or self.endpoint)

    def refuse_bringing(self, reason: str) -> None:
        for key, paths in self._brought.items():
            if paths:
                raise UsageError(f"{_OPTIONS[key]} changes the links{reason}")

    @cached_property
    def given(self) -> Given:
        """A file of the wrong kind is refused here."""
        sheets, catalogs, lists = self._brought.values()
        return Given(
            [*map(read_overrides, sheets)],
            [*map(Catalog, catalogs)],
            [*map(NoticeList, lists)],
            self._cleared,
        )

    def open(
        self, output: Destination, kept: list[Decision] | None = None
    ) -> AbstractContextManager[BinaryIO]:
        self.protect(output, kept)
        return open_output(output)

    def protect(self, output: Destination, kept: list[Decision] | None = None) -> None:
        """Refuse an output that would destroy an input, a store, a dump or decisions.

        With `kept`, the output is a review sheet that will list those decisions and the given ones, so it may
        replace a sheet that has no others.
        """
        if not (target := path_of(output)):
            return
        read = [Path(named) for named in self.inputs if not isinstance(named, Mapping)]
        for folder in target.resolve().parents:
            if (folder / STORE_MARKER).is_file() or (
                names_dump(folder) and any(_is_same(folder, one) for one in read)
            ):
                raise UsageError(
                    f"{target} is in {folder}, whose files are not to be changed; name another output"
                )
        if not target.is_file():
            return
        added = other_columns(target)
        is_renewed = kept is not None and added == []
        if any(_is_same(target, path) for path in self._files(with_sheets=not is_renewed)):
            raise UsageError(f"{target} is also an input and would be lost; name another output")
        listed = chain(kept or (), *self.given.sheets) if is_renewed else ()
        if added is not None and set(map(canonical, read_overrides(target))) - set(map(canonical, listed)):
            remedy = "give it as --overrides, or " if is_renewed else ""
            raise UsageError(f"{target} holds decisions that would be lost; {remedy}name another output")

    def _files(self, with_sheets: bool) -> Iterator[Path]:
        for named in self.inputs:
            if not isinstance(named, Mapping):
                yield from files_read_in(folder) if (folder := folder_of(named)) else [Path(named)]
        sheets, catalogs, lists = self._brought.values()
        yield from map(Path, [*self._others, *(sheets if with_sheets else ())])
        for path in map(Path, (*catalogs, *lists)):
            yield from walk(path, lambda problem: None) if path.is_dir() else [path]


def _is_same(one: Path, other: Path) -> bool:
    return other.exists() and one.samefile(other)
