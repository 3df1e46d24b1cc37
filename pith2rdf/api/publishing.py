"""Dumps, and the keys that sign them."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple, Unpack

from pith2rdf.documents.files import Inputs
from pith2rdf.dumps.layout import Dump
from pith2rdf.dumps.obtaining import names_dump, obtain_dump
from pith2rdf.dumps.signing import read_secret_key, write_key_pair
from pith2rdf.errors import InputError, Problem, UsageError
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris
from pith2rdf.pipeline.request import Keeping, Request
from pith2rdf.publishing.description import dataset_iri
from pith2rdf.publishing.details import TITLE, Default, Details, details_of
from pith2rdf.publishing.folder import output_folder, whole_folder
from pith2rdf.publishing.releasing import Order, Packing, Release, make_release, warn_of_lapses

_BASE = Default(DEFAULT_BASE)


class KeyPair(NamedTuple):
    secret: Path
    public: Path


def dump(
    inputs: Inputs,
    output: str | PathLike[str],
    *,
    base: str = _BASE,
    license: str | None = None,
    title: str = TITLE,
    description: str | None = None,
    publisher: str | None = None,
    publisher_url: str | None = None,
    version: str | None = None,
    previous_version: str | None = None,
    previous: str | PathLike[str] | None = None,
    issued: str | None = None,
    url: str | None = None,
    doi: str | None = None,
    formats: Iterable[str] = (),
    compression: str = "gzip",
    shard_size: float = 500,
    sign: str | PathLike[str] | None = None,
    force: bool = False,
    scheduler: str | None = None,
    **options: Unpack[Keeping],
) -> Release:
    """Verify, link and validate Pith's documents, and write a folder to publish, whole or not at all.

    N-Quads are always written, in shards of at most `shard_size` megabytes before compression;
    `formats` adds "turtle" or "jsonld". `url` is where the folder will be served, `sign` is a secret key
    from `keygen`, and `scheduler` is the address of a Dask cluster that shares the folders.
    `previous` is the last release. It gives the previous version and the changes, and its base, its
    description and what was brought to it carry over, unless they are given or cleared.
    """
    request, folder = Request(inputs, options, Keeping, sign), output_folder(output)
    request.protect(folder)
    packing = Packing(formats, compression, shard_size)  # type: ignore[arg-type]
    key = None if sign is None else read_secret_key(sign)
    said = title, description, license, publisher, publisher_url, version, previous_version, issued, url, doi
    # The previous release may be the one that is replaced, which a kill may have left in the draft.
    with whole_folder(folder, force) as workshop:
        earlier = _earlier(previous, workshop.scratch)
        details = Details(*said).following(earlier)
        if earlier:
            base = earlier.base if base is _BASE else base
            if version is not None and earlier.iri == dataset_iri(Iris(base), version):
                raise UsageError(f"the previous dump has the version {version} too; give another --version")
            if url is None and earlier.folder.resolve() == folder.resolve():
                details.url = details_of(earlier).url
        details.check()
        order = Order(request, str(base), details, packing, earlier, key, scheduler)
        warn_of_lapses(order)
        return replace(make_release(order, workshop), folder=folder)


def _earlier(previous: str | PathLike[str] | None, scratch: Path) -> Dump | None:
    if previous is not None and not names_dump(previous):
        advice = "--previous takes a dump, and --previous-version an IRI"
        raise InputError([Problem(fspath(previous), f"is no dump; {advice}")])
    return None if previous is None else obtain_dump(previous, scratch)


def keygen(name: str | PathLike[str]) -> KeyPair:
    """Write NAME.key, which signs dumps and has no password, and NAME.pub. Neither may exist."""
    pair = KeyPair(Path(f"{fspath(name)}.key"), Path(f"{fspath(name)}.pub"))
    if pair.secret.name == ".key":
        raise UsageError("name the key, as in `pith2rdf keygen publisher`")
    write_key_pair(*pair)
    return pair
