"""Small corpora for the linker, written as briefly as a bibliography."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from msgspec import convert, structs, to_builtins

from benchmarks.linking_quality import evidence_in
from examples import builder
from pith2rdf.brought.decisions import Decision
from pith2rdf.facts.deriving import find_links
from pith2rdf.linking.evidence import Evidence, KnownPaper, Reference
from pith2rdf.mapping.iris import Iris
from pith2rdf.mapping.vocabulary import Node

IRIS = Iris("https://example.org/")
CITER = IRIS.paper("2601.00001")
TITLE = "Ansor: Generating high-performance tensor programs for deep learning"
TYPO = "Ansor: Generating high-perfomance tensor programs for deep learning"
OTHER = "Halide: A language and compiler for optimizing parallelism"
_IN_A_NAME = re.compile(r"work/|unidentified/|10\.1000/|arxiv/\d{4}\.|id-|tensor |tiled ")
_NUMBERED = re.compile(rf"({_IN_A_NAME.pattern})(\d\d)")


class Cited(NamedTuple):
    """A reference for `works_of` that needs more than a title."""

    title: str | None = None
    year: int | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    venue: str | None = None
    state: str = "unresolved"


def cite(work: str, title: str | None = TITLE, year: int | None = None, **fields: Any) -> Reference:
    """`work` is what follows the base: "arxiv/2006.06762", "doi/10.1000/a" or "work/a"."""
    values = {"citing": CITER, "index": 0, "inbound": False, "state": "unresolved", **fields}
    return Reference(cited=IRIS.base + work, title=title, year=year, **values)


def record(
    *references: Reference,
    paper: str = CITER,
    known: Sequence[KnownPaper] = (),
    day: int = 1,
    whole: bool = True,
) -> Evidence:
    numbered = [structs.replace(each, index=each.index or place) for place, each in enumerate(references, 1)]
    as_of = datetime(2026, 8, day, tzinfo=UTC)
    return Evidence(f"{paper}/record/{day}", paper, as_of, whole, list(known), numbered)


def graph(*documents: Evidence, decisions: Sequence[Decision] = ()) -> list[Node]:
    with find_links(documents, IRIS, decisions) as links:
        return [node for batch in links.derived_nodes() for node in batch]


def short(iri: str) -> str:
    return iri.removeprefix(IRIS.base)


def citers(*references):
    """A record for each reference, whose observation is named by its place."""
    papers = [IRIS.paper(f"2601.{number:05}") for number in range(1, len(references) + 1)]
    return [
        record(structs.replace(one, citing=paper, observation=f"{IRIS.base}{place}"), paper=paper)
        for place, (paper, one) in enumerate(zip(papers, references, strict=True))
    ]


def merged(nodes):
    found = {}
    for node in nodes:
        found.setdefault(short(node["id"]), {}).update({k: v for k, v in node.items() if v is not None})
    return found


def facts(*references, also=()):
    return merged(graph(*citers(*references), *also))


def links_by_work(nodes: list[Node]) -> dict[str, Node]:
    return {short(node["linkedWork"]): node for node in nodes if "linkedWork" in node}


def groups(*documents: Evidence, decisions: Sequence[Decision] = ()) -> dict[str, set[str]]:
    """The works that each representative stands for."""
    found = defaultdict(set)
    for work, link in links_by_work(graph(*documents, decisions=decisions)).items():
        found[short(link["representative"])].add(work)
    return dict(found)


def groups_by_case(cases: dict[str, list[Evidence]]) -> dict[str, dict[str, set[str]]]:
    """`groups` for each of several corpora, in one run. A case's number keeps its names and titles apart."""
    documents = [
        convert(json.loads(_IN_A_NAME.sub(rf"\g<0>{number}", json.dumps(to_builtins(document)))), Evidence)
        for number, case in enumerate(cases.values(), 10)
        for document in case
    ]
    names = dict(enumerate(cases, 10))
    found: dict[str, dict[str, set[str]]] = {name: {} for name in cases}
    for representative, works in groups(*documents).items():
        (number,) = {int(_NUMBERED.search(work)[2]) for work in (representative, *works)}
        found[names[number]][_NUMBERED.sub(r"\1", representative)] = {
            _NUMBERED.sub(r"\1", work) for work in works
        }
    return found


def document_citing(number, cited):
    """A record, as Pith would serve it, that holds the one reference."""
    cited = Cited(cited) if isinstance(cited, str) else cited
    citing = builder.paper(f"2601.{number:05}", "Citing")
    work = {"year": cited.year, "doi": cited.doi, "venue": cited.venue, "status": cited.state}
    return builder.record(
        citing, [builder.observation(citing, 1, cited.title, arxiv_id=cited.arxiv_id, **work)]
    )


def works_of(references):
    """The representative of each reference (a title or a `Cited`), from documents through to links."""
    documents = [document_citing(number, cited) for number, cited in enumerate(references, 1)]
    evidence = [evidence_in(json.dumps(document).encode(), IRIS) for document in documents]
    links = links_by_work(graph(*evidence))
    works = [short(each.references[0].cited) for each in evidence]
    return [short(links[work]["representative"]) if work in links else work for work in works]
