"""Every page of a site, made from its newest release."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from importlib.resources import files
from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from pyoxigraph import Quad

from pith2rdf.dumps.layout import Dump
from pith2rdf.mapping.inverse import statements_of
from pith2rdf.reporting import progress
from pith2rdf.web.model.dataset import DCAT, dataset_in
from pith2rdf.web.model.decisions import Decisions
from pith2rdf.web.model.labels import Labels
from pith2rdf.web.model.work import page_of
from pith2rdf.web.published.addresses import PAGE, TURTLE, PublishedSite
from pith2rdf.web.published.nodes import DumpedNodes
from pith2rdf.web.published.sitemaps import sitemaps
from pith2rdf.web.published.statements import PageRdf, RdfWriter, rdf_of_quads, statements_on
from pith2rdf.web.rendering import render

_MOST_CITED = 20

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
    nodes = DumpedNodes(newest)
    site, labels = (
        PublishedSite(nodes.iris, dataset_in(newest.description.quads(), newest.iri)),
        Labels(nodes),
    )
    decisions, writer = Decisions(labels), RdfWriter(nodes.iris)
    yield ".nojekyll", b""
    for name in ("icon.svg", "style.css"):
        yield f"static/{name}", (files("pith2rdf.web") / "static" / name).read_bytes()

    with progress("Writing pages", len(nodes.works)) as advance:
        for iri in nodes.works:
            work = page_of(labels, decisions, iri)
            rdf = writer.rdf(statements_on(nodes, work))
            yield from _page(site, site.path(iri), "work.html", rdf, work=work)
            advance(1)
    for node in nodes.replaced:
        rdf, successors = writer.rdf([node]), list(map(labels.of, node["replacedBy"]))
        yield from _page(
            site, site.path(node["id"]), "replaced.html", rdf, iri=node["id"], successors=successors
        )

    releases = [
        (dataset_in(release.description, release.iri), f"/{quote(release.folder)}/", release.changes)
        for release in series.releases
    ]
    for release, listed in zip(series.releases, releases, strict=True):
        rdf = rdf_of_quads(release.description)
        yield from _page(site, site.path(release.iri), "release.html", rdf, release=listed)
    yield from _page(site, "/latest/", "latest.html", None, release=releases[0])

    paths = chain(["/"], (folder for _, folder, _ in releases), filter(None, map(site.path, nodes.works)))
    yield from sitemaps(f"{url.removesuffix('/')}/", (path.removeprefix("/") for path in paths))
    period = {term.removeprefix(DCAT): value for _, term, value in statements_of(newest.description.quads())}
    cited = (
        node for node in map(nodes.node, nodes.works) if node.get("citerCount") and "isBodyText" not in node
    )
    most_cited = nsmallest(_MOST_CITED, cited, key=lambda node: -node["citerCount"])
    for path in (site.path(series.iri), "/"):
        yield from _page(
            site,
            path,
            "front.html",
            rdf_of_quads(series.description),
            series=series.iri,
            releases=releases,
            most_cited=[(labels.of(node["id"]), node["citerCount"]) for node in most_cited],
            period=[period[end][:10] for end in ("startDate", "endDate")],
            lists=newest.brought().findings.lists,
        )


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
    yield folder + PAGE, render(template, site, root=root, **values).replace(b'="/', f'="{root}'.encode())
