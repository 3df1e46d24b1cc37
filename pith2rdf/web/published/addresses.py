"""Where an IRI's page lies among the files of a site.

A page is `index.html` in a folder with the IRI's name, which every host serves at the IRI. A DOI is users'
text, so a name that could leave its folder or fall on another's gets a folder named by its hash instead.
"""

import os
import re
from dataclasses import dataclass
from unicodedata import normalize
from urllib.parse import quote, unquote

from pith2rdf.mapping.iris import Iris
from pith2rdf.web.model.dataset import ShownDataset

# File systems allow 255 bytes in a name, and Windows not many more in a whole path.
_LONGEST_NAME = 180
_WITH_PAGES = ("arxiv", "doi", "work", "unidentified", "dataset")
_PLAIN = re.compile(r"(?:arxiv|work|unidentified)/[0-9a-f][0-9a-f.-]{0,80}[0-9a-f]").fullmatch
# A part that is empty, hidden or the name of a folder's page, and a character that tools trip on.
_UNSAFE = re.compile(r"/(?:/|$|\.|index\.\w+(?:/|$))|[\\\x00-\x1f\x7f-\x9f]", re.IGNORECASE)
_UNSAFE_ON_WINDOWS = re.compile(r'[<>:"|?*]|[. ](?:/|$)|/(?:con|prn|aux|nul|com\d|lpt\d)(?:[./]|$)')


def _is_safe(name: str) -> bool:
    """Whether a name can be a path, and stands for no other name's on any disk."""
    path = unquote(name)
    # Many disks tell neither cases nor the forms of an accent apart. Versions are the publisher's own words.
    is_distinct = path == normalize("NFC", path.casefold()) or path.startswith("dataset/")
    return (
        is_distinct
        and quote(path) == name
        and len(path.encode()) <= _LONGEST_NAME
        and not _UNSAFE.search(path)
        and not (os.name == "nt" and _UNSAFE_ON_WINDOWS.search(path))
    )


@dataclass(frozen=True, eq=False)
class PublishedSite:
    """It has no dates and no totals, so that no page changes unless its own work does."""

    iris: Iris
    dataset: ShownDataset
    is_served = False
    warnings = ()

    def path(self, iri: str) -> str | None:
        """A link has no page of its own here, and leads to that of the work that it links."""
        name = iri.removeprefix(self.iris.base).removeprefix("link/")
        if not _PLAIN(name):
            if not iri.startswith(self.iris.base) or name.partition("/")[0] not in _WITH_PAGES:
                return None
            if not _is_safe(name):
                name = self.iris.by_content("page", name).removeprefix(self.iris.base)
        return f"/id/{name}/"
