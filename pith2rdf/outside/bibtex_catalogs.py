"""Catalogues in BibTeX and BibLaTeX."""

from collections.abc import Iterator

from pith2rdf.outside.bibtex_syntax import ENTRY_START, BibtexParser
from pith2rdf.outside.entries import Block, Written, block_of, places_of
from pith2rdf.outside.files import OutsideFile

_PLACES = places_of(
    key="@key",
    type="@type",
    title="title",
    subtitle="subtitle",
    date="year date",
    doi="doi",
    arxiv_id="eprint arxivid arxiv",
    elsewhere="url ee volume journal journaltitle number eid howpublished booktitle note",
    authors="author",
    venue="journal journaltitle booktitle school institution publisher",
    volume="volume",
    pages="pages",
)


def bibtex_blocks(file: OutsideFile) -> Iterator[Block]:
    parser = BibtexParser()
    for line, text in file.pieces(ENTRY_START):
        entries, before = [], 0
        for place, entry in parser.entries(text):
            line, before = line + text.count("\n", before, place), place
            file.entries += 1
            if isinstance(entry, ValueError):
                file.skip(line, entry)
                continue
            if "arxiv" not in (entry.get("eprinttype") or entry.get("archiveprefix") or "arxiv").lower():
                entry.pop("eprint", None)
            entries.append(Written(line, _PLACES, entry.get))
        yield block_of(entries)
