"""gzip and Zstandard, chosen by a file's extension."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import BinaryIO, cast

from zlib_ng import gzip_ng, zlib_ng

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

SUFFIXES = (".gz", ".zst")
SIGNATURES = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd")
"""The bytes with which a compressed stream opens."""
QUICKEST = -20
"""The level of Zstandard for what is read only a few times. It still halves the evidence for linking."""
DAMAGE = (EOFError, gzip_ng.BadGzipFile, cast(type[Exception], zlib_ng.error), zstd.ZstdError)
"""What reading a cut or corrupt stream raises."""


def compression_of(path: PurePath) -> str | None:
    return path.suffix.lower() if path.suffix.lower() in SUFFIXES else None


def content_suffix(path: PurePath) -> str:
    """The extension under the compression's: `.ttl` for `a.TTL.gz`."""
    return (path.with_suffix("") if compression_of(path) else path).suffix.lower()


def decompressing(stream: BinaryIO, suffix: str | None) -> BinaryIO:
    if suffix is None:
        return stream
    if suffix == ".gz":
        return cast(BinaryIO, gzip_ng.GzipNGFile(mode="rb", fileobj=stream))  # type: ignore[no-untyped-call]
    return cast(BinaryIO, zstd.ZstdFile(stream))


@contextmanager
def compressing(stream: BinaryIO, suffix: str | None) -> Iterator[BinaryIO]:
    """Neither a name nor a time goes into the header, so equal content gives equal bytes."""
    if suffix is None:
        yield stream
    elif suffix == ".gz":
        # On N-Quads, four times as fast as zlib's default level, for a tenth more bytes.
        with gzip_ng.GzipNGFile("", "wb", compresslevel=3, fileobj=stream, mtime=0) as packed:  # type: ignore[no-untyped-call]
            yield cast(BinaryIO, packed)
    else:
        with zstd.ZstdFile(stream, "wb", options={zstd.CompressionParameter.checksum_flag: 1}) as frame:
            yield cast(BinaryIO, frame)
