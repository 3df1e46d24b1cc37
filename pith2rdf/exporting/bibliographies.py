"""The works as BibTeX and as CSL-JSON, under the same keys."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

from pith2rdf.exporting.graph import Vertex
from pith2rdf.exporting.networks import Network
from pith2rdf.exporting.tex import NEEDS_PREAMBLE, preamble, tex, tex_name
from pith2rdf.exporting.text import json_array, present, write_pieces
from pith2rdf.outside.authors import OTHERS, Author
from pith2rdf.reporting import counted, log
from pith2rdf.titles.marks import split_mark

# For each of CSL's types, BibTeX's, and the field that it has for the venue
_TYPES = {
    "article-journal": ("article", "journal"),
    "paper-conference": ("inproceedings", "booktitle"),
    "chapter": ("incollection", "booktitle"),
    "book": ("book", "publisher"),
    "thesis": ("phdthesis", "school"),
    "report": ("techreport", "institution"),
}
_BREAKS_VERBATIM = re.compile(r"[{}\\]")
_SPLITS_A_NAME = re.compile(r",|(?:^|\s)and(?:\s|$)", re.IGNORECASE)
_LABEL_WORDS = 4


def write_bibtex(network: Network, stream: BinaryIO) -> None:
    needs: set[str] = set()
    for work in _cited_works(network):
        stream.write((entry := _entry(work, network)).encode())
        needs.update(NEEDS_PREAMBLE.findall(entry))
    stream.write(preamble(needs).encode())


def write_csl_json(network: Network, stream: BinaryIO) -> None:
    write_pieces(chain(json_array(_item(work, network) for work in _cited_works(network)), ["\n"]), stream)


def _cited_works(network: Network) -> Iterator[Vertex]:
    left_out = 0
    for work in network.listed():
        left_out += work.is_body_text
        if not work.is_body_text:
            yield work
    if left_out:
        log.info(
            "left out %s that Pith took for references", counted(left_out, "piece of text", "pieces of text")
        )


def _title(work: Vertex) -> str | None:
    """The usual styles drop a note, so a retraction is marked in the title, as publishers mark it."""
    if work.mark:
        return f"{work.mark}: {split_mark(work.label)[0]}"
    # An entry with neither a title nor an identifier would count as broken.
    return work.title if work.address else work.label


def _entry(work: Vertex, network: Network) -> str:
    arxiv_id, key = next(iter(work.arxiv_ids), None), network.key_of(work.iri)
    kind, venue_field = _TYPES.get(work.type or "", ("misc", "howpublished"))
    authors = " and ".join(map(_name, work.author_list))
    fields = present(
        author=authors or None,
        # Without an author, a style sorts and labels the entry by this.
        key=None if authors else _label(work) or tex(key),
        # The inner braces keep styles from changing its case.
        title=(title := _title(work)) and f"{{{tex(title)}}}",
        **{venue_field: work.venue and tex(work.venue)},
        volume=work.volume and tex(work.volume),
        pages=work.pages and tex(work.pages).replace("-", "--"),
        year=work.year,
        doi=next((doi for doi in work.dois if not _BREAKS_VERBATIM.search(doi)), None),
        eprint=arxiv_id,
        archiveprefix=arxiv_id and "arXiv",
        eprinttype=arxiv_id and "arxiv",
        url=work.address,
        note=work.notices and tex(work.notices),
        # BibLaTeX takes this for the key too.
        ids=network.minted_key(work.iri) if work.iri in network.own_keys else None,
        work=network.name_of(work.iri),
    )
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@{kind}{{{key},\n{lines}}}\n\n"


def _name(author: Author) -> str:
    if author == OTHERS:
        return "others"
    family, given = tex_name(author.family or ""), tex_name(author.given or "")
    # BibTeX takes a byte for an initial, and would cut any other letter in two.
    has_initials = all(word[0].isascii() for word in re.findall(r"[^\s-]+", given))
    if family and given and has_initials and not _SPLITS_A_NAME.search(f"{family} {given}"):
        return f"{family}, {given}"
    return f"{{{' '.join(filter(None, (tex_name(author.literal or ''), family, given)))}}}"


def _label(work: Vertex) -> str:
    """The first words of the title, without the signs that would end a label in natbib."""
    opening = unicodedata.normalize("NFC", work.title or "").partition(": ")[0]
    words = (tex_name(word) for word in re.findall(r"[^\W_]+(?:[-.][^\W_]+)*", opening))
    return " ".join([word for word in words if word.isascii()][:_LABEL_WORDS])


def _item(work: Vertex, network: Network) -> dict[str, Any]:
    arxiv_id = next(iter(work.arxiv_ids), None)
    is_published_alone = work.type in ("book", "thesis", "report")
    return present(
        id=network.key_of(work.iri),
        type=work.type or ("article" if arxiv_id else "document"),
        author=[author for author in work.author_list if author != OTHERS] or None,
        title=_title(work),
        **{"publisher" if is_published_alone else "container-title": work.venue},
        volume=work.volume,
        page=work.pages,
        issued=work.year and {"date-parts": [[work.year]]},
        DOI=next(iter(work.dois), None),
        number=arxiv_id and f"arXiv:{arxiv_id}",
        URL=work.address,
        note=work.notices,
        custom={"work": network.name_of(work.iri)},
    )
