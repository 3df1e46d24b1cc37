"""The questions, and how their files are bound to a base and to arguments.

A file runs as it stands: its arguments are prefixes, such as `WORK:`, that name an example.
"""

import re
from collections.abc import Mapping
from importlib.resources import files
from typing import NamedTuple

from pyoxigraph import NamedNode

from pith2rdf.errors import UsageError
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris

_QUERIES = files(__package__) / "queries"
_PARAMETER = re.compile(r"(?<=[\s(])(PAPER|OTHER|WORK|ASKED):")
_DECLARATION = re.compile(r"PREFIX (?:PAPER|OTHER|WORK|ASKED): .*\n")
_FOR_ONE_PAPER = "# For one paper: "
_LEAST_COUNT = " >= 1)"


WITHOUT_LINKS = (
    "# Without links: `pith2rdf query` runs this on the facts of what Pith states. No other program does.\n"
)


def _file(name: str) -> str:
    return (_QUERIES / f"{name}.rq").read_text("utf-8")


class Question(NamedTuple):
    name: str
    parameters: tuple[str, ...] = ()
    """PAPER and OTHER take an arXiv paper; WORK takes any work."""
    is_optional: bool = False
    """With its argument, it is in the file NAME-with.rq, or gains the line that its own file marks."""

    @property
    def usage(self) -> str:
        names = " ".join(self.parameters).replace("OTHER", "PAPER")
        return f"{self.name} {f'[{names}]' if self.is_optional else names}".strip()

    @property
    def summary(self) -> str:
        first_line = _file(self.name).partition("\n")[0]
        return first_line.removeprefix("# ").partition(". ")[0].removesuffix(".") + "."

    @property
    def takes_min(self) -> bool:
        """Whether its rows are ranked by a count."""
        return _LEAST_COUNT in _file(self.name)

    def text(
        self,
        iris: Iris,
        arguments: Mapping[str, str] | None = None,
        *,
        links: bool = True,
        min: int = 1,
        limit: int | None = None,
    ) -> str:
        """The query. Without `arguments`, which are IRIs by parameter, it keeps its examples.

        ASKED is the work that was named, where another one is its representative.
        """
        name = self.name
        if arguments and self.is_optional and _FOR_ONE_PAPER not in _file(name):
            name += "-with"
        elif name == "who-cites" and "ASKED" in (arguments or ()):
            name += "-member"
        text = ("" if links else WITHOUT_LINKS) + _file(name).replace(f"<{DEFAULT_BASE}", f"<{iris.base}")
        text = text.replace(_LEAST_COUNT, f" >= {min:d})") + ("" if limit is None else f"LIMIT {limit:d}\n")
        if not arguments:
            return text
        text = text.replace(_FOR_ONE_PAPER, "")
        # In one pass, and through NamedNode, so that an argument is only ever a term.
        return _PARAMETER.sub(lambda found: str(NamedNode(arguments[found[1]])), _DECLARATION.sub("", text))


QUESTIONS = {
    question.name: question
    for question in (
        Question("who-cites", ("WORK",)),
        Question("references", ("PAPER",)),
        Question("shared-references", ("PAPER", "OTHER")),
        Question("most-cited"),
        Question("coupling", ("PAPER",), is_optional=True),
        Question("co-citation", ("WORK",), is_optional=True),
        Question("path", ("PAPER", "WORK")),
        Question("by-year", ("WORK",)),
        Question("resolution"),
        Question("standing", ("PAPER",), is_optional=True),
        Question("unchecked", ("PAPER",), is_optional=True),
        Question("flagged", ("PAPER",), is_optional=True),
        Question("suspect", ("PAPER",), is_optional=True),
        Question("frontier"),
    )
}


def question_named(name: str) -> Question:
    if name not in QUESTIONS:
        raise UsageError(f"there is no question {name!r}; choose from {', '.join(QUESTIONS)}")
    return QUESTIONS[name]
