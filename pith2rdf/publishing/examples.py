"""Arguments for a dump's queries, from its own data, so that each has something to find."""

import re

from pith2rdf.exporting.graph import CitationGraph

_MOST_CITED = "SELECT iri FROM works ORDER BY citers DESC, iri LIMIT 1"
_ITS_CITERS = f"SELECT citing FROM citations WHERE cited = ({_MOST_CITED}) ORDER BY citing LIMIT 2"


def example_arguments(graph: CitationGraph, paper: str) -> dict[str, str]:
    """The most cited work and two of its citers. `paper` stands in where nothing is cited."""
    (work,) = next(graph.space.rows(_MOST_CITED), (paper,))
    citers = [citer for (citer,) in graph.space.rows(_ITS_CITERS)] or [paper]
    return {"WORK": work, "PAPER": citers[0], "OTHER": citers[-1]}


def with_examples(query: str, examples: dict[str, str]) -> str:
    """The arguments stay prefixes, so that a reader changes each in one place."""
    return re.sub(
        r"(?m)^PREFIX (WORK|PAPER|OTHER): .*",
        lambda found: f"PREFIX {found[1]}: <{examples[found[1]]}>",
        query,
    )
