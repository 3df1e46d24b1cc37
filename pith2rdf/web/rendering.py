"""The templates. Values are escaped in HTML, and only `link` makes an address of something in the data."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from pith2rdf.mapping.vocabulary import PREFIXES
from pith2rdf.publishing.rendering import compact
from pith2rdf.reporting import counted
from pith2rdf.web.replies import Reply
from pith2rdf.web.site import Site


def link(site: Site, iri: str) -> str | None:
    """A path on this server, or an http or https address, or nothing."""
    if iri.startswith(PREFIXES["p2r"]):
        return f"/ontology#{iri.removeprefix(PREFIXES['p2r'])}"
    return site.path(iri) or (iri if re.match(r"https?://[^\s/]\S*\Z", iri) else None)


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "…")) or "\n" in text else ".")


_ENVIRONMENT = Environment(
    loader=PackageLoader("pith2rdf.web"),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(compact=compact, counted=counted, number="{:,}".format, sentence=_sentence)


def render(template: str, site: Site, /, **values: Any) -> bytes:
    return (
        _ENVIRONMENT.get_template(template)
        .render(values, site=site, link=lambda iri: link(site, iri))
        .encode()
    )


def page(template: str, site: Site, /, *, status: int = 200, **values: Any) -> Reply:
    return Reply(render(template, site, **values), status=status)
