"""What a refresh of an embedded store would otherwise read back from it, slowly: evidence and links.

Both come compressed, in many parts, and are kept as they come. Each part follows a line with its name and its
length. The frame around them all is there for its checksum.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pith2rdf.compression import DAMAGE, QUICKEST, zstd
from pith2rdf.output import whole_file
from pith2rdf.resources import VERSION
from pith2rdf.scratch import Blob

EDITION = f"{VERSION} in parts"
"""A cache of any other edition is not read."""
_EVIDENCE, _LINKS = "pith2rdf-evidence.zst", "pith2rdf-links.zst"
_CHECKED: dict[int, int] = {
    zstd.CompressionParameter.compression_level: QUICKEST,
    zstd.CompressionParameter.checksum_flag: 1,
}


class Cache:
    """It holds nothing that the store lacks. The store's marker says whether it is up to date."""

    def __init__(self, folder: Path) -> None:
        self._evidence, self._links = folder / _EVIDENCE, folder / _LINKS

    def is_whole(self) -> bool:
        try:
            return all(map(_size, (self._evidence, self._links)))
        except (OSError, *DAMAGE):
            return False

    def write(self, evidence: Iterable[tuple[str, bytes]], links: Iterable[Blob]) -> None:
        for path, parts in ((self._evidence, evidence), (self._links, (("", one.packed()) for one in links))):
            with whole_file(path) as file, zstd.ZstdFile(file, "wb", options=_CHECKED) as stream:
                stream.writelines(b"%b %d\n%b" % (name.encode(), len(part), part) for name, part in parts)

    def evidence(self) -> Iterator[tuple[str, bytes]]:
        """Packed, by document."""
        return _parts(self._evidence)

    def links(self) -> Iterator[bytes]:
        return (zstd.decompress(part) for _, part in _parts(self._links))


def _size(path: Path) -> int:
    """Reading to the end checks the sum."""
    with zstd.ZstdFile(path) as stream:
        return sum(map(len, iter(lambda: stream.read(2**19), b"")))


def _parts(path: Path) -> Iterator[tuple[str, bytes]]:
    with zstd.ZstdFile(path) as stream:
        while line := stream.readline():
            name, _, length = line.partition(b" ")
            yield name.decode(), stream.read(int(length))
