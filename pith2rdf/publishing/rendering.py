"""The templates of a dump's pages and description. HTML is escaped; in Turtle, `text` quotes a value."""

import re
import shlex
from collections.abc import Callable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from pith2rdf.mapping.vocabulary import compact
from pith2rdf.reporting import counted
from pith2rdf.writers.writer import quoted


def is_web_address(iri: str) -> bool:
    """Only these become links, as other schemes may run a script."""
    return bool(re.fullmatch(r"https?://[^\s/]\S*", iri))


def templates_of(package: str, **filters: Callable[[str], str]) -> Environment:
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        cache_size=-1,
    )
    environment.filters.update(filters, compact=compact, counted=counted, number="{:,}".format)
    environment.tests["web_address"] = is_web_address
    return environment


_TEMPLATES = templates_of("pith2rdf.publishing", text=quoted, shell=shlex.quote)


def render(template: str, /, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
