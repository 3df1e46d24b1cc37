"""The templates. Values are escaped in HTML, and only `link` makes an address of something in the data."""

from typing import Any

from pith2rdf.mapping.vocabulary import PREFIXES
from pith2rdf.publishing.rendering import is_web_address, templates_of
from pith2rdf.web.replies import Reply
from pith2rdf.web.site import Site


def link(site: Site, iri: str) -> str | None:
    """A path on this server, or an http or https address, or nothing."""
    if iri.startswith(PREFIXES["p2r"]):
        return f"/ontology#{iri.removeprefix(PREFIXES['p2r'])}"
    return site.path(iri) or (iri if is_web_address(iri) else None)


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "…")) or "\n" in text else ".")


_TEMPLATES = templates_of("pith2rdf.web", sentence=_sentence)


def render(template: str, site: Site, /, **values: Any) -> bytes:
    return (
        _TEMPLATES.get_template(template).render(values, site=site, link=lambda iri: link(site, iri)).encode()
    )


def page(template: str, site: Site, /, *, status: int = 200, **values: Any) -> Reply:
    return Reply(render(template, site, **values), status=status)
