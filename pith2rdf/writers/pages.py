"""Rows as one web page that needs no other file, so that it can be sent."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO
from urllib.parse import quote, unquote

from pith2rdf.documents.identifiers import clean_doi, parse_arxiv_id
from pith2rdf.reporting import counted, visible
from pith2rdf.writers.prefaces import Preface

# A bare arXiv id counts only as a whole cell, since in a title it may be a number.
_IDENTIFIER = re.compile(
    r"""(?P<address>https?://\S{1,200}?/(?:doi/|(?<=doi\.org/)))? \b(?P<doi>10\.\d{4,9}(?:/|%2F)\S+)
    | (?P<arxiv>(?:\barXiv:|https?://\S{1,200}?/(?:arxiv|(?<=arxiv\.org/)abs)/|\A(?=\S+\Z))
      (?P<id>\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?:v\d+)?\b)""",
    re.VERBOSE | re.ASCII,
)


def write_page(
    columns: Sequence[str], rows: Iterable[Sequence[object]], stream: BinaryIO, preface: Preface
) -> None:
    from jinja2 import Environment, PackageLoader

    templates = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True)
    templates.filters.update(pieces=_pieces, counted=counted)
    page = templates.get_template("rows.html").stream(columns=columns, rows=rows, preface=preface)
    page.enable_buffering(1000)
    stream.writelines(text.encode() for text in page)


def _pieces(cell: str) -> Iterator[tuple[str, str | None]]:
    """The text in order, each identifier with the address that resolves it.

    >>> [*_pieces("see (doi:10.1000/a).")]
    [('see (doi:', None), ('10.1000/a', 'https://doi.org/10.1000/a'), (').', None)]
    """
    text, done = visible(re.sub(r"[\t\n\r]+", " ", cell)), 0
    for found in _IDENTIFIER.finditer(text):
        end = found.end()
        if found["arxiv"]:
            address = f"https://arxiv.org/abs/{parse_arxiv_id(found['id'])}"
        elif doi := clean_doi(unquote(found["doi"]) if found["address"] else found["doi"]):
            address = f"https://doi.org/{quote(doi)}"
            if found["doi"].lower().startswith(doi):
                end = found.start("doi") + len(doi)
        else:
            continue
        yield text[done : found.start()], None
        yield text[found.start() : end], address
        done = end
    yield text[done:], None
