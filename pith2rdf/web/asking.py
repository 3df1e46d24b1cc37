"""What a visitor filled in on the query page, and its address."""

from typing import NamedTuple
from urllib.parse import urlencode

from pith2rdf.questions.catalogue import QUESTIONS, Question
from pith2rdf.web.forms import Parameters, whole_number
from pith2rdf.web.replies import Refusal

DEFAULT_GRAPH = "default-graph-uri"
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

    @property
    def is_complete(self) -> bool:
        if self.question:
            # Over the whole corpus a question can be slow, so one with a blank waits for the form to be sent.
            return bool(self.arguments) or self.wants_editor or not self.question.parameters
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
    return tuple(dict.fromkeys((role, name) for role in roles for name in parameters.getlist(role) if name))


def form_of(parameters: Parameters) -> Form:
    download = wanted if (wanted := parameters.get("format")) in DOWNLOADS else None
    if not (name := parameters.get("question")):
        return Form(sparql=parameters.get("query", ""), graphs=graphs_in(parameters), download=download)
    if name not in QUESTIONS:
        raise Refusal(404, f"There is no question {name!r}. Choose from {', '.join(QUESTIONS)}.")
    return Form(
        QUESTIONS[name],
        tuple(text.strip() for text in parameters.getlist("argument")),
        whole_number(parameters, "limit", 1),
        whole_number(parameters, "min", 1),
        download=download,
        wants_editor="edit" in parameters,
    )
