"""A site on a static host: a series of dumps, and a page for each work."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from pyoxigraph import RdfFormat, parse

from pith2rdf.changes.essence import say_the_same
from pith2rdf.documents.files import Inputs
from pith2rdf.dumps.layout import CHANGES, DATA_FILE, DESCRIPTION, REPLACEMENTS, URI_SPACE, Dump, open_dump
from pith2rdf.dumps.signing import read_secret_key
from pith2rdf.dumps.sites import RELEASES, is_plain_version, newest_in, versions_in
from pith2rdf.errors import UsageError
from pith2rdf.mapping.iris import Iris
from pith2rdf.pipeline.request import Keeping, Request
from pith2rdf.publishing.details import TITLE, Details, details_of, folder_address
from pith2rdf.publishing.folder import output_folder
from pith2rdf.publishing.releasing import Order, Release, make_release, warn_of_lapses
from pith2rdf.publishing.rendering import render
from pith2rdf.publishing.series import count_changes
from pith2rdf.publishing.site_folder import SiteFolder, noting, open_site
from pith2rdf.scratch import open_scratch
from pith2rdf.web.published.pages import ListedRelease, ListedSeries, site_pages

_IDS = "id/"


@dataclass(frozen=True)
class Publication:
    """A site after `publish`."""

    folder: Path
    url: str
    version: str
    """Of its newest release."""
    release: Release | None
    """None if nothing had changed, so that no release was made."""


def publish(
    inputs: Inputs,
    output: str | PathLike[str],
    *,
    url: str | None = None,
    license: str | None = None,
    title: str | None = None,
    description: str | None = None,
    publisher: str | None = None,
    publisher_url: str | None = None,
    version: str | None = None,
    issued: str | None = None,
    doi: str | None = None,
    formats: Iterable[str] = (),
    compression: str | None = None,
    shard_size: float | None = None,
    sign: str | PathLike[str] | None = None,
    scheduler: str | None = None,
    **options: Unpack[Keeping],
) -> Publication:
    """Add a release to the site in the folder `output`, unless only Pith's clocks have changed.

    `url` is where the folder will be served. The other keywords are those of `dump`. The site remembers all
    that describes it, how its files are packed, and what was brought to it.
    """
    request, folder = Request(inputs, options, Keeping, sign), output_folder(output)
    key = None if sign is None else read_secret_key(sign)
    if sign and Path(sign).resolve().is_relative_to(folder.resolve()):
        raise UsageError(
            f"{sign} is in {folder}, and would be published with it; keep the secret key elsewhere"
        )
    if version is not None and not is_plain_version(version):
        raise UsageError(f"--version names a folder, so it takes letters, digits, . _ and -, not {version!r}")
    if not (folder / RELEASES).exists():
        request.protect(folder)
    packed = {"formats": formats or None, "compression": compression, "shard_size": shard_size}
    with open_site(folder) as site:
        previous = open_dump(newest_in(folder)) if versions_in(folder) else None
        if url is None and not previous:
            raise UsageError(
                "a new site needs its address; give --url, such as https://example.org/citations/"
            )
        url = previous.base.removesuffix(_IDS) if previous and url is None else folder_address(url or "")
        said = TITLE if title is None else title, description, license, publisher, publisher_url, version
        details = Details(*said, issued=issued, doi=doi, site=url).following(previous)
        details.check()
        packing = replace(site.packing(), **{name: one for name, one in packed.items() if one is not None})  # type: ignore[arg-type]
        order = Order(request, Iris(url + _IDS).base, details, packing, previous, key, scheduler)
        made = make_release(order, site.workshop)
        newest, release = open_dump(made.folder), None
        if previous and not _has_news(newest, previous, order, site.workshop.scratch):
            newest = previous
        else:
            _require_unused(made.version, folder)
            warn_of_lapses(order)
            release = replace(made, folder=folder / RELEASES / made.version)
        with open_scratch(site.workshop.scratch) as scratch:
            pages, names = site_pages(newest, url, _series(site, url, details, release)), scratch.shelf()
            has_pages = (folder / _IDS).exists()
            site.write_pages(noting(pages, names) if has_pages else pages)
            site.commit(packing, release.version if release else None)
            if has_pages:
                site.remove_other_pages(names)
    return Publication(folder, url, versions_in(folder)[-1], release)


def _has_news(new: Dump, old: Dump, order: Order, scratch: Path) -> bool:
    """A version or a day of issue alone is no news, since a weekly job may give them each time."""

    def data_files(dump: Dump) -> set[str]:
        return {name for name in filter(DATA_FILE.fullmatch, dump.digests) if REPLACEMENTS not in name}

    before, details = details_of(old), order.details
    return bool(
        (new.base, details.lasting(), data_files(new)) != (old.base, before.lasting(), data_files(old))
        or details_of(new).doi not in (None, before.doi)
        or (order.key and not order.key.has_signed(old.folder))
        or count_changes(new.folder)
        or not say_the_same(old, new, scratch)
    )


def _require_unused(version: str, site: Path) -> None:
    """Many disks do not tell cases apart."""
    used = [*versions_in(site), *(path.name for path in site.glob(f"{RELEASES}/*"))]
    if version.lower() in map(str.lower, used):
        raise UsageError(
            f"the site has had a release {version}, which is never altered; give another --version"
        )


def _series(site: SiteFolder, url: str, details: Details, coming: Release | None) -> ListedSeries:
    """Old releases that the publisher has deleted are left out."""
    folders = {version: site.folder / RELEASES / version for version in versions_in(site.folder)}
    folders |= {coming.version: site.workshop.draft} if coming else {}
    releases = {
        version: _listed(folders[version], f"{RELEASES}/{version}")
        for version in reversed(folders)
        if (folders[version] / DESCRIPTION).exists()
    }
    iri, iris = Iris(url + _IDS).series, [(version, one.iri) for version, one in releases.items()]
    turtle = render("series.ttl", series=iri, url=url, details=details, releases=iris)
    return ListedSeries(iri, list(parse(turtle, RdfFormat.TURTLE)), list(releases.values()))


def _listed(folder: Path, name: str) -> ListedRelease:
    description = list(parse(path=folder / DESCRIPTION))
    iri = next(str(quad.subject)[1:-1] for quad in description if quad.predicate.value == URI_SPACE)
    changes = sorted(count_changes(folder).items()) if (folder / CHANGES).exists() else []
    return ListedRelease(iri, name, description, [f"{kind}: {size:,}" for kind, size in changes])
