"""The templates. Values are escaped in HTML, and only `link` makes an address of something in the data."""

import re
from typing import Any

from markupsafe import Markup

from pith2rdf.facts.citations import word_for
from pith2rdf.mapping.iris import doi_org
from pith2rdf.mapping.vocabulary import PREFIXES
from pith2rdf.publishing.ontology_page import definition_of
from pith2rdf.publishing.rendering import is_web_address, templates_of
from pith2rdf.questions.catalogue import QUESTIONS
from pith2rdf.web.replies import Reply
from pith2rdf.web.site import Site

_COMMAND = re.compile(r"`((?:ask|pith2rdf|load)\b[^`]*)`")


def link(site: Site, iri: str) -> str | None:
    """A path on this server, or an http or https address, or nothing."""
    if iri.startswith(PREFIXES["p2r"]):
        return f"/ontology#{iri.removeprefix(PREFIXES['p2r'])}"
    return site.path(iri) or (iri if is_web_address(iri) else None)


def _sentence(text: str) -> Markup:
    stop = "" if text.endswith((".", "…")) or "\n" in text else "."
    return _marked_up(text[:1].upper() + text[1:] + stop)


def _marked_up(text: str) -> Markup:
    """A message that was worded for the terminal. A command in it becomes code, and a question a link."""
    parts = _COMMAND.split(text)
    parts[1::2] = map(_command, parts[1::2])
    return Markup().join(parts)


def _command(text: str) -> Markup:
    if (name := text.removeprefix("ask ")) in QUESTIONS:
        return Markup('the question <a href="/query?question={0}">{0}</a>').format(name)
    return Markup("<code>{}</code>").format(text)


def _abridged(name: str) -> str:
    """Without most of any digest or UUID.

    >>> _abridged("observation/" + "9f" * 32)
    'observation/9f9f9f9f…'
    """
    return re.sub(r"\b([0-9a-f]{8})[0-9a-f-]{24,}\b", r"\1…", name)


_TEMPLATES = templates_of(
    "pith2rdf.web",
    sentence=_sentence,
    marked_up=_marked_up,
    abridged=_abridged,
    definition=definition_of,
    basis_word=word_for,
    doi_org=doi_org,
)


def render(template: str, site: Site, /, **values: Any) -> bytes:
    return (
        _TEMPLATES.get_template(template).render(values, site=site, link=lambda iri: link(site, iri)).encode()
    )


def page(template: str, site: Site, /, *, status: int = 200, **values: Any) -> Reply:
    return Reply(render(template, site, **values), status=status)
