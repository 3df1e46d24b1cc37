"""What a refresh of an embedded store would otherwise read back from it, slowly: evidence and links."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pith2rdf.compression import DAMAGE, zstd
from pith2rdf.output import whole_file

_EVIDENCE, _LINKS = "pith2rdf-evidence.zst", "pith2rdf-links.zst"
_CHUNK_BYTES = 2**19
_QUICK: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}


class Cache:
    """It holds nothing that the store lacks. The store's marker says whether it is up to date."""

    def __init__(self, folder: Path) -> None:
        self._evidence, self._links = folder / _EVIDENCE, folder / _LINKS

    def is_whole(self) -> bool:
        try:
            return all(sum(map(len, _read(path))) for path in (self._evidence, self._links))
        except (OSError, *DAMAGE):
            return False

    def write(self, evidence: Iterable[tuple[str, bytes]], links: Iterable[bytes]) -> None:
        lines = (b"%b %b\n" % (document.encode(), packed) for document, packed in evidence)
        for path, chunks in ((self._evidence, lines), (self._links, links)):
            with whole_file(path) as file, zstd.ZstdFile(file, "wb", options=_QUICK) as stream:
                stream.writelines(chunks)

    def evidence(self) -> Iterator[tuple[str, bytes]]:
        """Packed, by document."""
        for chunk in _read(self._evidence):
            for line in chunk.splitlines():
                document, _, packed = line.partition(b" ")
                yield document.decode(), packed

    def links(self) -> Iterator[bytes]:
        return _read(self._links)


def _read(path: Path) -> Iterator[bytes]:
    with zstd.ZstdFile(path) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            yield chunk + stream.readline()
