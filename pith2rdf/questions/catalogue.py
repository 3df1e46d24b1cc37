"""The questions, and how their files are bound to a base, a mode and arguments.

A file runs as it stands: its arguments are prefixes, such as `WORK:`, that name an example. A line that
ends in `# if MODE` is dropped in other modes; one that starts with `# if MODE:` is switched on in that
mode. The modes are `links` or `stated`; `all`, or `one` if there is an argument; and `representative`, or
`member` if the work that was ASKED for has another as its representative.
"""

import re
from collections.abc import Mapping
from importlib.resources import files
from typing import NamedTuple

from pyoxigraph import NamedNode

from pith2rdf.errors import UsageError
from pith2rdf.mapping.iris import DEFAULT_BASE, Iris

_LINE = re.compile(r"(?P<indent> *)(?:# if (?P<off>\w+): )?(?P<code>.*?)(?: # if (?P<on>\w+))?")
_PARAMETER = re.compile(r"(?<=[\s(])(PAPER|OTHER|WORK|ASKED):")


class Question(NamedTuple):
    name: str
    parameters: tuple[str, ...] = ()
    """PAPER and OTHER take an arXiv paper; WORK takes any work."""
    is_optional: bool = False

    @property
    def usage(self) -> str:
        names = " ".join(self.parameters).replace("OTHER", "PAPER")
        return f"{self.name} {f'[{names}]' if self.is_optional else names}".strip()

    @property
    def summary(self) -> str:
        return self._file().partition("\n")[0].removeprefix("# ").partition(". ")[0].removesuffix(".") + "."

    def _file(self) -> str:
        return (files(__package__) / "queries" / f"{self.name}.rq").read_text("utf-8")

    def text(self, iris: Iris, arguments: Mapping[str, str] | None = None, *, links: bool = True) -> str:
        """The query. Without `arguments`, which are IRIs by parameter, it keeps its examples."""
        arguments = arguments or {}
        modes = {
            "links" if links else "stated",
            "one" if arguments else "all",
            "member" if "ASKED" in arguments else "representative",
        }
        lines = []
        for line in self._file().split("\n"):
            found = _LINE.fullmatch(line)
            assert found
            if (found["off"] or found["on"]) in {None, *modes}:
                lines.append(found["indent"] + found["code"])
        text = "\n".join(lines)
        if not links:
            text = text.replace("p2r:citesWork", "cito:cites")
            if "PREFIX cito:" not in text:
                text = text.replace(
                    "PREFIX arxiv:", "PREFIX cito: <http://purl.org/spar/cito/>\nPREFIX arxiv:"
                )

        text = text.replace(f"<{DEFAULT_BASE}", f"<{iris.base}")
        for name in self.parameters:
            if name in arguments or self.is_optional:
                text = re.sub(rf"PREFIX {name}: .*\n", "", text)
        # In one pass, and through NamedNode, so that an argument is only ever a term.
        return _PARAMETER.sub(lambda found: str(NamedNode(arguments[found[1]])), text) if arguments else text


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
        Question("unchecked"),
        Question("flagged"),
        Question("suspect"),
        Question("frontier"),
    )
}


def question_named(name: str) -> Question:
    if name not in QUESTIONS:
        raise UsageError(f"there is no question {name!r}; choose from {', '.join(QUESTIONS)}")
    return QUESTIONS[name]
