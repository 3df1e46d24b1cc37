"""The templates of a dump's pages and description. HTML is escaped; in Turtle, `text` quotes a value."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from pith2rdf.mapping.vocabulary import PREFIXES
from pith2rdf.reporting import counted
from pith2rdf.writers.writer import quoted


def compact(iri: str) -> str:
    """A CURIE, for an IRI of the data's vocabularies."""
    return next(
        (iri.replace(start, f"{prefix}:") for prefix, start in PREFIXES.items() if iri.startswith(start)), iri
    )


_ENVIRONMENT = Environment(
    loader=PackageLoader("pith2rdf.publishing"),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters.update(text=quoted, compact=compact, counted=counted, number="{:,}".format)
_ENVIRONMENT.tests["web_address"] = lambda iri: iri.startswith(("http://", "https://"))


def render(template: str, /, **values: Any) -> str:
    return _ENVIRONMENT.get_template(template).render(values)
