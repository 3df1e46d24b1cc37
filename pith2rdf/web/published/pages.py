"""Every page of a site, made from its newest release."""

from collections.abc import Generator, Iterator, Sequence
from importlib.resources import files
from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from pyoxigraph import Quad

from pith2rdf.batches import batched
from pith2rdf.dumps.layout import Dump
from pith2rdf.dumps.sites import PAGE, TURTLE
from pith2rdf.mapping.inverse import statements_of
from pith2rdf.mapping.iris import Iris
from pith2rdf.reporting import progress
from pith2rdf.web.model.dataset import DCAT, dataset_in
from pith2rdf.web.model.decisions import Decisions
from pith2rdf.web.model.labels import Label, Labels
from pith2rdf.web.model.work import page_of
from pith2rdf.web.published.addresses import PublishedSite
from pith2rdf.web.published.nodes import open_nodes
from pith2rdf.web.published.sitemaps import sitemaps
from pith2rdf.web.published.statements import PageRdf, rdf_of_nodes, rdf_of_quads, statements_on
from pith2rdf.web.rendering import render
from pith2rdf.writers.turtle import Turtle

_MOST_CITED = 20
_WORKS_AT_ONCE = 200

SiteFile = tuple[str, bytes]
"""A path within the site, with "/" between its parts, and the content."""


class ListedRelease(NamedTuple):
    iri: str
    folder: str
    """Within the site, as "releases/2026-08-19"."""
    description: Sequence[Quad]
    changes: Sequence[str] = ()
    """What changed since the release before it, in short phrases."""


class ListedSeries(NamedTuple):
    iri: str
    description: Sequence[Quad]
    releases: Sequence[ListedRelease]
    """The newest first."""


def site_pages(newest: Dump, url: str, series: ListedSeries) -> Iterator[SiteFile]:
    """The files of a site at `url`, apart from its releases. Each comes once, and the front page last."""
    yield ".nojekyll", b""
    for name in ("icon.svg", "style.css"):
        yield f"static/{name}", (files("pith2rdf.web") / "static" / name).read_bytes()
    site = PublishedSite(Iris(newest.base), dataset_in(newest.description.quads(), newest.iri))
    releases = [
        (dataset_in(release.description, release.iri), f"/{quote(release.folder)}/", release.changes)
        for release in series.releases
    ]
    with open_nodes(newest) as nodes:
        works = filter(None, (site.path(iri) for iri in nodes.with_pages() if "type" in nodes.node(iri)))
        paths = chain(["/"], (folder for _, folder, _ in releases), works)
        yield from sitemaps(f"{url.removesuffix('/')}/", (path.removeprefix("/") for path in paths))
        most_cited = yield from _work_pages(site, Labels(nodes), nodes.with_pages())

    for release, listed in zip(series.releases, releases, strict=True):
        rdf = rdf_of_quads(release.description)
        yield from _page(site, site.path(release.iri), "release.html", rdf, release=listed)
    yield from _page(site, "/latest/", "latest.html", None, release=releases[0])
    period = {term.removeprefix(DCAT): value for _, term, value in statements_of(newest.description.quads())}
    front = {
        "series": series.iri,
        "releases": releases,
        "most_cited": [(label, label.citers) for label in most_cited],
        "period": [period[end][:10] for end in ("startDate", "endDate")],
        "lists": newest.brought().findings.lists,
    }
    for path in (site.path(series.iri), "/"):
        yield from _page(site, path, "front.html", rdf_of_quads(series.description), **front)


def _work_pages(
    site: PublishedSite, labels: Labels, iris: Iterator[str]
) -> Generator[SiteFile, None, list[Label]]:
    """Returns the most cited works."""
    nodes, decisions, turtle = labels.nodes, Decisions(labels), Turtle(site.iris)
    most_cited: list[Label] = []
    with progress("Writing pages", None) as advance:
        # Each step is taken for many works in turn, which keeps its code in the processor's caches.
        for some in batched(map(nodes.node, iris), _WORKS_AT_ONCE):
            works = [page_of(labels, decisions, node["id"]) for node in some if "type" in node]
            described = [(work, rdf_of_nodes(statements_on(nodes, work), turtle)) for work in works]
            pages = [
                _page(site, site.path(work.label.iri), "work.html", rdf, work=work) for work, rdf in described
            ]
            yield from list(chain.from_iterable(pages))
            for node in some:
                if "type" not in node:
                    iri, successors = node["id"], list(map(labels.of, node["replacedBy"]))
                    rdf = rdf_of_nodes([node], turtle)
                    yield from _page(
                        site, site.path(iri), "replaced.html", rdf, iri=iri, successors=successors
                    )
            most_cited += (work.label for work in works if work.citers and not work.label.is_body_text)
            most_cited = sorted(most_cited, key=lambda label: -label.citers)[:_MOST_CITED]
            advance(len(some))
    return most_cited


def _page(
    site: PublishedSite, path: str | None, template: str, rdf: PageRdf | None, **values: Any
) -> Iterator[SiteFile]:
    """Nothing, for an IRI that is not this site's, as after a change of address."""
    if path is None:
        return
    folder, root = unquote(path).removeprefix("/"), "../" * (path.count("/") - 1) or "./"
    if rdf:
        values["json_ld"] = rdf.json_ld
        yield folder + TURTLE, rdf.turtle
    # Relative links work under any path, and in a preview. Neither escaped text nor JSON can hold ="/.
    yield folder + PAGE, f'="{root}'.encode().join(render(template, site, root=root, **values).split(b'="/'))
