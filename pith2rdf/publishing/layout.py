"""Where things lie in a dump."""

from pathlib import Path

DESCRIPTION = "dataset.ttl"
CHECKSUMS = "SHA256SUMS"


def is_dump(folder: Path) -> bool:
    return (folder / DESCRIPTION).is_file() and (folder / CHECKSUMS).is_file()
