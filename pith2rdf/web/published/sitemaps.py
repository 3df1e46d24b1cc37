"""A site's list of its pages, as https://www.sitemaps.org/protocol.html describes it."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain, islice

from pith2rdf.batches import batched

# The protocol allows 50,000 addresses and 50 MB. No page's address is long enough to pass the second first.
MOST_ADDRESSES = 50_000
SITEMAP = "sitemap.xml"


def _xml(root: str, entry: str, url: str, paths: Iterable[str]) -> bytes:
    entries = (f"<{entry}><loc>{escape(url + path)}</loc></{entry}>\n" for path in paths)
    opening = f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{opening}\n{"".join(entries)}</{root}>\n'.encode()


def sitemaps(url: str, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """One file, or an index of several. `paths` follow `url`, and are escaped as addresses."""
    rest = iter(paths)
    first = list(islice(rest, MOST_ADDRESSES + 1))
    if len(first) <= MOST_ADDRESSES:
        yield SITEMAP, _xml("urlset", "url", url, first)
        return
    names: list[str] = []
    for some in batched(chain(first, rest), MOST_ADDRESSES):
        names.append(f"sitemap-{len(names) + 1}.xml")
        yield names[-1], _xml("urlset", "url", url, some)
    yield SITEMAP, _xml("sitemapindex", "sitemap", url, names)
