"""Where the releases lie in a site, known to `publish` and to those who read from one."""

import re
from pathlib import Path

PAGE, TURTLE = "index.html", "index.ttl"
RELEASES = "releases"
VERSIONS = f"{RELEASES}/VERSIONS"
"""A version on each line, the newest last. A release is published once it is listed here."""

is_plain_version = re.compile(
    r"(?!versions$|index\.)[a-z0-9][\w.-]{0,99}(?<!\.)", re.ASCII | re.IGNORECASE
).fullmatch
"""Whether a version is spelled alike as a folder, in an address and in an IRI."""


def versions_in(site: Path) -> list[str]:
    """There are none where the folder is no site."""
    path = site / VERSIONS
    versions = path.read_text("utf-8-sig", "replace").split() if path.is_file() else []
    return versions if all(map(is_plain_version, versions)) else []


def newest_in(folder: Path) -> Path:
    """A site's newest release. Any other folder stands for itself."""
    return folder / RELEASES / versions[-1] if (versions := versions_in(folder)) else folder
