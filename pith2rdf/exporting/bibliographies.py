"""The works as BibTeX and as CSL-JSON, under the same keys. Pith gives no authors."""

import re
from hashlib import sha256
from itertools import accumulate, chain
from typing import Any, BinaryIO

from pith2rdf.exporting.graph import Vertex
from pith2rdf.exporting.networks import Network
from pith2rdf.exporting.text import json_array, present, write_pieces
from pith2rdf.mapping.iris import Iris

# BibTeX, LaTeX and pandoc's @key all take these, and BibTeX ignores case.
_PLAIN_NAME = re.compile(r"[a-z0-9]+(?:[./-][a-z0-9]+)*").fullmatch
_TEX = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}"},
}
# BibTeX counts a brace even after a backslash. pandoc drops these names, so they are a last resort.
_TEX_IF_UNBALANCED = _TEX | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
_SPECIAL = re.compile(f"[{re.escape(''.join(_TEX))}]")
_LIGATURE = re.compile(r"([-'`,])(?=\1)")
_BREAKS_VERBATIM = re.compile(r"[{}\\]")


def key_of(work: str, iris: Iris) -> str:
    """It depends on the work's IRI alone, and not on the base.

    >>> [key_of(work, Iris()) for work in (Iris().paper("hep-th/0205002"), Iris().doi("10.1000/a_b"))]
    ['arxiv:hep-th_0205002', 'doi:221ba46db37d282c']
    """
    kind, _, name = work.removeprefix(iris.base).partition("/")
    if kind in ("arxiv", "doi") and _PLAIN_NAME(name):
        return f"{kind}:{name.replace('/', '_')}"
    return f"{'doi' if kind == 'doi' else 'work'}:{sha256(f'{kind}/{name}'.encode()).hexdigest()[:16]}"


def _tex(text: str) -> str:
    depths = [0, *accumulate(1 if brace == "{" else -1 for brace in re.findall("[{}]", text))]
    spellings = _TEX if min(depths) == depths[-1] == 0 else _TEX_IF_UNBALANCED
    plain = _SPECIAL.sub(lambda found: spellings[found[0]], " ".join(text.split()))
    return _LIGATURE.sub(r"\1{}", plain)


def _title(work: Vertex) -> str | None:
    """An entry with neither a title nor an identifier would count as broken."""
    return work.title if work.address else work.label


def _entry(work: Vertex, iris: Iris) -> str:
    arxiv_id = next(iter(work.arxiv_ids), None)
    fields = present(
        # The inner braces keep styles from changing its case.
        title=(title := _title(work)) and f"{{{_tex(title)}}}",
        year=work.year,
        doi=next((doi for doi in work.dois if not _BREAKS_VERBATIM.search(doi)), None),
        eprint=arxiv_id,
        archiveprefix=arxiv_id and "arXiv",
        url=work.address,
        note=work.notices and _tex(work.notices),
    )
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@misc{{{key_of(work.iri, iris)},\n{lines}}}\n\n"


def _item(work: Vertex, iris: Iris) -> dict[str, Any]:
    arxiv_id = next(iter(work.arxiv_ids), None)
    return present(
        id=key_of(work.iri, iris),
        type="article" if arxiv_id else "document",
        title=_title(work),
        issued=work.year and {"date-parts": [[work.year]]},
        DOI=next(iter(work.dois), None),
        number=arxiv_id and f"arXiv:{arxiv_id}",
        URL=work.address,
        note=work.notices,
    )


def write_bibtex(network: Network, stream: BinaryIO) -> None:
    write_pieces((_entry(work, network.iris) for work in network.listed()), stream)


def write_csl_json(network: Network, stream: BinaryIO) -> None:
    write_pieces(chain(json_array(_item(work, network.iris) for work in network.listed()), ["\n"]), stream)
