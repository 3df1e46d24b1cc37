"""The templates. Values are escaped in HTML, and only `link` makes an address of something in the data."""

import html
import re
import shlex
from collections.abc import Hashable
from functools import lru_cache, partial
from operator import call
from typing import Any, Protocol

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

from pith2rdf.facts.vocabulary import word_for
from pith2rdf.mapping.iris import Iris, doi_org
from pith2rdf.mapping.vocabulary import PREFIXES
from pith2rdf.publishing.ontology_page import definition_of
from pith2rdf.publishing.rendering import is_web_address, templates_of
from pith2rdf.questions.catalogue import QUESTIONS

# `macro | once(arguments)` is for what most pages repeat. Calling a macro costs ten times as much.
_MOST_REMEMBERED = 10_000
_COMMAND = re.compile(r"`((?:ask|pith2rdf|load)\b[^`]*)`")


class Host(Hashable, Protocol):
    """A server or a published site. The templates know it as `site`."""

    @property
    def iris(self) -> Iris: ...

    def path(self, iri: str) -> str | None:
        """Where an IRI is described, from the root of the site, if it is."""


def link(site: Host, iri: str) -> str | None:
    """A path on this site, or an http or https address elsewhere, or nothing."""
    if iri.startswith((site.iris.base, PREFIXES["p2r"])):
        return site.path(iri)
    return iri if is_web_address(iri) else None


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


def escaped(value: object) -> str:
    """Text for a page. Jinja's own `escape` makes new `Markup` of each value, which is slow."""
    if type(value) is Markup:
        return value
    return html.escape(str(value)) if type(value) in (str, int) else escape(value)


class _Compiler(CodeGenerator):
    """Its templates use `escaped`."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escaped as escape")


@lru_cache(maxsize=2)
def _templates(site: Host) -> Environment:
    """The site and the shared macros are globals, as importing them took longer than the rest of a page."""
    templates = templates_of(
        "pith2rdf.web",
        sentence=_sentence,
        marked_up=_marked_up,
        abridged=_abridged,
        definition=definition_of,
        basis_word=word_for,
        doi_org=doi_org,
        shell=shlex.quote,
        once=lru_cache(_MOST_REMEMBERED)(call),
    )
    templates.filters["link"], templates.globals["site"] = partial(link, site), site
    templates.auto_reload, templates.code_generator_class = False, _Compiler
    # Jinja's own chain of mappings is slow to copy, which it is for each page.
    templates.make_globals = lambda _: templates.globals  # type: ignore[method-assign, assignment]
    for name in ("badges", "parts", "citations"):
        templates.globals[name] = templates.get_template(f"{name}.html").module
    return templates


def render(template: str, site: Host, /, **values: Any) -> bytes:
    return _templates(site).get_template(template).render(values).encode()
