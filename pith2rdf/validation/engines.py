"""pyshifty, the fast engine, and pySHACL, the reference, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Container
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pith2rdf.errors import UsageError
from pith2rdf.resources import SHAPES
from pith2rdf.validation.report import SHACL, Fault
from pith2rdf.writers.writer import quoted

if TYPE_CHECKING:
    from rdflib import Graph


class Engine(ABC):
    @abstractmethod
    def __init__(self, shapes: bytes) -> None: ...

    @abstractmethod
    def faults(self, turtle: bytes, ignored: Container[str] = ()) -> list[Fault]:
        """The violations in a graph, but for those whose focus node is `ignored`."""


class _Shifty(Engine):
    def __init__(self, shapes: bytes) -> None:
        import shifty

        # Bytes, always: pyshifty takes a string for a path or an address to fetch.
        self._validator = shifty.PreparedValidator(shapes)

    def faults(self, turtle: bytes, ignored: Container[str] = ()) -> list[Fault]:
        options: dict[str, Any] = {"graph_mode": "data", "infer": False, "on_unsupported": "error"}
        # The W3C report takes over twice as long, so it is made only when there is something to say.
        quick = self._validator.validate_algebra(turtle, sort_results=False, **options)
        if quick.conforms or all(violation.focus_node in ignored for violation in quick.violations):
            return []
        return _faults_in(self._validator.validate(turtle, **options)[1], ignored)


class _PyShacl(Engine):
    def __init__(self, shapes: bytes) -> None:
        from rdflib import Graph

        self._shapes = Graph().parse(data=shapes, format="turtle")

    def faults(self, turtle: bytes, ignored: Container[str] = ()) -> list[Fault]:
        from pyshacl import validate
        from rdflib import Graph

        data = Graph().parse(data=turtle, format="turtle")
        return _faults_in(validate(data, shacl_graph=self._shapes, do_owl_imports=False)[1], ignored)


def _faults_in(report: "Graph", ignored: Container[str]) -> list[Fault]:
    from rdflib import BNode, Literal, Namespace

    sh = Namespace(SHACL)

    def spelled(term: Any) -> str:
        if isinstance(term, Literal):
            tag = f"@{term.language}" if term.language else f"^^<{term.datatype}>" if term.datatype else ""
            return quoted(str(term)) + tag
        return "" if term is None else f"_:{term}" if isinstance(term, BNode) else f"<{term}>"

    faults = []
    for result in report.objects(None, sh.result):
        shape = report.value(result, sh.sourceShape)
        fault = Fault(
            message=str(report.value(result, sh.resultMessage)),
            path=spelled(report.value(result, sh.resultPath)),
            constraint=str(report.value(result, sh.sourceConstraintComponent)).removeprefix(SHACL),
            focus=spelled(report.value(result, sh.focusNode)),
            value=spelled(report.value(result, sh.value)),
            shape="" if isinstance(shape, BNode) else spelled(shape),
        )
        if fault.focus not in ignored:
            faults.append(fault)
    return faults


ENGINES: dict[str, type[Engine]] = {"pyshifty": _Shifty, "pyshacl": _PyShacl}


def choose_engine(name: str | None = None) -> str:
    has_shifty = find_spec("shifty") is not None
    chosen = name.lower() if name else "pyshifty" if has_shifty else "pyshacl"
    if chosen not in ENGINES:
        raise UsageError(f"there is no SHACL engine {name!r}; choose from {', '.join(ENGINES)}")
    if chosen == "pyshifty" and not has_shifty:
        raise UsageError(
            "pyshifty is not installed, and has no wheel for some platforms; use --engine pyshacl"
        )
    return chosen


@cache
def engine_for(name: str, shapes: Path = SHAPES) -> Engine:
    """Shapes are compiled once in each process."""
    return ENGINES[name](shapes.read_bytes())
