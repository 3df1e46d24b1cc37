"""Fetching Pith's documents."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from urllib.parse import urlsplit

from pith2rdf.documents.keys import trusted_keys
from pith2rdf.downloads import MAX_DEPTH, MAX_FILES, MAX_PAUSE, PAUSE, USUAL_MAX_FILES
from pith2rdf.downloads.fetching import Fetched, Fetcher
from pith2rdf.downloads.targets import read_targets, targets_held
from pith2rdf.errors import OutputError, UsageError
from pith2rdf.mapping.iris import PITH_SITE
from pith2rdf.network import Http, check_url


def fetch(
    ids: str | Iterable[str],
    output: str | PathLike[str],
    *,
    source: str = PITH_SITE,
    depth: int = 0,
    refresh: bool = False,
    max_files: int = USUAL_MAX_FILES,
    pause: float = PAUSE,
    trust_keys: Iterable[str] = (),
    skip_bad: bool = False,
) -> Fetched:
    """Download records by arXiv id and bundles by Pith Number into the folder `output`.

    With `refresh` and no ids, the ids are those of the documents that the folder holds.

    What is good is saved even if the rest fails: `InputError` then lists the documents that are missing or
    bad, and `HttpError` the requests that failed.
    """
    _check_limits(source, depth, max_files, pause)
    if output in ("", "-"):
        raise UsageError("documents are saved one a file: name a folder as the output")
    trusted, named, folder = trusted_keys(trust_keys), [ids] if isinstance(ids, str) else [*ids], Path(output)
    targets = targets_held(folder) if refresh and not named else read_targets(named)
    if len(targets) > max_files:
        raise UsageError(f"{len(targets):,} ids are over the limit of {max_files:,}; raise --max-files")
    with Http(pause=pause) as http:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(f"{folder}: cannot be made a folder: {error.strerror}; name another") from error
        return Fetcher(http, source, folder, trusted, refresh).run(targets, depth, max_files, skip_bad)


def _check_limits(source: str, depth: int, max_files: int, pause: float) -> None:
    check_url(source)
    if "?" in source or "#" in source:
        raise UsageError("--from is where the site's paths start; leave out the query or fragment")
    for option, value, least, most in (
        ("--depth", depth, 0, MAX_DEPTH),
        ("--max-files", max_files, 1, MAX_FILES),
        ("--pause", pause, 0, MAX_PAUSE),
    ):
        if not least <= value <= most:
            raise UsageError(f"{option} must be from {least} to {most:,}")
    if pause < PAUSE and urlsplit(source).hostname == urlsplit(PITH_SITE).hostname:
        raise UsageError(f"a --pause under {PAUSE:g} s is for a server of your own, named with --from")
