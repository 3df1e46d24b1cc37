"""A release from a web host. Its checksums come first, and say which files follow."""

import re
from collections.abc import Callable
from contextlib import suppress
from io import BufferedWriter, FileIO
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pith2rdf.dumps.checksums import CHECKSUMS, SIGNATURE, is_inner_path, is_litter, sha256_of
from pith2rdf.dumps.layout import DESCRIPTION, blaming, checksums_in, described_in, sizes_in
from pith2rdf.dumps.signing import PublicKey
from pith2rdf.dumps.sites import RELEASES, VERSIONS, versions_in
from pith2rdf.errors import InputError, Problem
from pith2rdf.network import Http, check_url
from pith2rdf.reporting import progress

# Object stores answer 403 for a file that they lack.
_ABSENT = (403, 404, 410)
_MOST_BYTES = 2**28
"""In a file whose size the description does not give."""
_LEADS_TO_NEWEST = re.compile(r"/(?:latest|id/dataset)/$")
_RELEASE_IRI = re.compile(r"/id/dataset(?=/[^/]+/$)")


class _Metered(FileIO):
    advance: Callable[[int], None]
    """It is told of kilobytes."""

    def write(self, data: Any) -> int:
        before, written = self.tell(), super().write(data)
        self.advance(self.tell() // 1000 - before // 1000)
        return written


def _download(http: Http, url: str, path: Path, advance: Callable[[int], None], **options: Any) -> bool:
    """Returns whether the host has the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = _Metered(path, "wb")
    file.advance = advance
    with BufferedWriter(file) as stream:
        answer = http.request("GET", url, headers={"Accept-Encoding": "identity"}, into=stream, **options)
    if not answer.is_success:
        path.unlink()
    return answer.is_success


def download_file(url: str, path: Path) -> None:
    with Http() as http, progress("Downloading, in kB", None) as advance:
        _download(http, url, path, advance)


def download_release(address: str, folder: Path, key: PublicKey | None) -> str:
    """Returns the release's own address. `open_dump` is what finds a file missing or changed."""
    check_url(address)
    with Http() as http:

        def get(url: str, name: str, most: int = _MOST_BYTES, advance: Any = lambda size: None) -> bool:
            return _download(http, url + quote(name), folder / name, advance, max_bytes=most, accept=_ABSENT)

        url = _release_at(address, folder, get)
        with blaming(folder, url[:-1]):
            get(url, SIGNATURE)
            digests = checksums_in(folder, key)
            if stray := next((name for name in digests if not is_inner_path(name)), None):
                raise InputError([Problem(url + CHECKSUMS, f"lists {stray}, which leads out of the dump")])
            if DESCRIPTION in digests:
                get(url, DESCRIPTION)
            sizes = sizes_in(described_in(folder))
        with progress("Downloading, in kB", sum(sizes.values()) // 1000) as advance:
            for name in sorted(digests.keys() - {CHECKSUMS, SIGNATURE, DESCRIPTION}):
                if not is_litter(name):
                    get(url, name, *((sizes[name], advance) if name in sizes else ()))
                    if not (folder / name).is_file() or sha256_of(folder / name) != digests[name]:
                        message = f"is missing, or its SHA-256 is not that in {CHECKSUMS}"
                        raise InputError([Problem(url + name, message)], "Nothing was changed; try again.")
    return url[:-1]


def _release_at(address: str, folder: Path, get: Callable[[str, str], bool]) -> str:
    """Leaves the release's checksums in the folder. Some hosts give a page for any file that they lack."""

    def has_checksums(url: str) -> bool:
        with suppress(InputError):
            return get(url, CHECKSUMS) and bool(checksums_in(folder, None))
        return False

    given = re.split("[?#]", address)[0].removesuffix("/index.html").removesuffix("/") + "/"
    for url in dict.fromkeys([given, _RELEASE_IRI.sub(f"/{RELEASES}", _LEADS_TO_NEWEST.sub("/", given))]):
        if has_checksums(url):
            return url
        get(url, VERSIONS)
        versions = versions_in(folder)
        (folder / VERSIONS).unlink(missing_ok=True)
        (folder / RELEASES).rmdir()
        if versions and has_checksums(newest := f"{url}{RELEASES}/{versions[-1]}/"):
            return newest
    message = f"is no dump or site, as it has no {CHECKSUMS} and no {VERSIONS} that leads to one"
    raise InputError([Problem(given, f"{message}; to download Pith's documents, use `fetch`")])
