"""What a visitor filled in on the query page, and its address."""

from typing import NamedTuple
from urllib.parse import urlencode

from pith2rdf.questions.answering import counts_all_pairs
from pith2rdf.questions.catalogue import QUESTIONS, Question
from pith2rdf.web.forms import Parameters, whole_number
from pith2rdf.web.replies import Refusal

DEFAULT_GRAPH = "default-graph-uri"
# rdflib sends its own name for the default graph, which means ours.
_RDFLIB_DEFAULT = "urn:x-rdflib:default"
DOWNLOADS = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# RFC 9110, 4.1: the least that every sender and recipient should take.
_LONGEST_ADDRESS = 8000

Graphs = tuple[tuple[str, str], ...]
"""The dataset of the SPARQL Protocol: each a parameter and a graph's name."""


class Form(NamedTuple):
    """A question with its arguments, or SPARQL."""

    question: Question | None = None
    arguments: tuple[str, ...] = ()
    limit: int | None = None
    min: int | None = None
    sparql: str = ""
    graphs: Graphs = ()
    download: str | None = None
    wants_editor: bool = False
    """The question's query is to be shown, not run."""
    mistakes: tuple[str, ...] = ()
    """What is wrong with the values that were filled in."""

    @property
    def is_complete(self) -> bool:
        if self.question:
            # Counting all pairs can be slow, so such a question waits for its form to be sent.
            needs_none = self.question.is_optional or not self.question.parameters
            is_ready = needs_none and not counts_all_pairs(self.question, ())
            return bool(self.arguments) or self.wants_editor or is_ready
        return bool(self.sparql.strip())

    @property
    def is_shareable(self) -> bool:
        return len(self.address()) <= _LONGEST_ADDRESS

    def address(self, **more: str) -> str:
        asked: list[tuple[str, object]] = [("query", self.sparql), *self.graphs]
        if self.question:
            asked = [("question", self.question.name), *(("argument", text) for text in self.arguments)]
            asked += [(name, count) for name, count in (("min", self.min), ("limit", self.limit)) if count]
        return f"/query?{urlencode([*asked, *more.items()])}"


def graphs_in(parameters: Parameters) -> Graphs:
    roles = (DEFAULT_GRAPH, "named-graph-uri")
    named = ((role, name) for role in roles for name in parameters.getlist(role))
    return tuple(dict.fromkeys((role, name) for role, name in named if name not in ("", _RDFLIB_DEFAULT)))


def form_of(parameters: Parameters) -> Form:
    download = wanted if (wanted := parameters.get("format")) in DOWNLOADS else None
    if not (name := parameters.get("question")):
        return Form(sparql=parameters.get("query", ""), graphs=graphs_in(parameters), download=download)
    if name not in QUESTIONS:
        raise Refusal(404, f"There is no question {name!r}. Choose from {', '.join(QUESTIONS)}.")
    counts, mistakes = {}, []
    for field in ("limit", "min"):
        try:
            counts[field] = whole_number(parameters, field, 1)
        except Refusal as refusal:
            mistakes.append(refusal.message)
    return Form(
        QUESTIONS[name],
        tuple(text.strip() for text in parameters.getlist("argument")),
        counts.get("limit"),
        counts.get("min"),
        download=download,
        wants_editor="edit" in parameters,
        mistakes=tuple(mistakes),
    )
