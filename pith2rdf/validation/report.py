"""What validation found, for people and as a W3C validation report."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from pith2rdf.errors import ShapeError
from pith2rdf.mapping.vocabulary import compact
from pith2rdf.reporting import counted
from pith2rdf.writers.writer import quoted

SHACL = "http://www.w3.org/ns/shacl#"
_EXAMPLES = 3


class Fault(NamedTuple):
    """One SHACL violation. Terms are spelled as in N-Triples; "" stands for none."""

    message: str
    path: str
    constraint: str
    """The local name of the constraint component, such as MinCountConstraintComponent."""
    focus: str
    value: str = ""
    shape: str = ""


def _short(term: str) -> str:
    if term.startswith("<") and (curie := compact(term[1:-1])) != term[1:-1]:
        return curie
    return term if len(term) <= 200 else f"{term[:200]}…"


@dataclass
class ValidationReport:
    engine: str
    documents: int = 0
    """Pith documents that were converted and validated."""
    triples: int = 0
    """Triples read from RDF files."""
    faults: list[Fault] = field(default_factory=list)
    screened: bool = False
    """The compiled checks went first, and the engine got only what they did not pass."""

    @property
    def conforms(self) -> bool:
        return not self.faults

    def __str__(self) -> str:
        sizes = [
            counted(size, noun)
            for size, noun in ((self.documents, "document"), (self.triples, "triple"))
            if size
        ]
        means = "against the shapes" if self.screened else f"by {self.engine}"
        scope = f"{' and '.join(sizes)} checked {means}"
        if self.conforms:
            return f"Conforms: {scope}."
        groups = defaultdict(list)
        for fault in sorted(set(self.faults)):
            groups[fault.message, fault.path, fault.constraint].append(fault)
        lines = []
        for (message, path, constraint), faults in groups.items():
            rule = constraint.removesuffix("ConstraintComponent")
            lines.append(
                f"{message}\n  {counted(len(faults), 'fault')}: {rule}{path and ' of '}{_short(path)}"
            )
            for fault in faults[:_EXAMPLES]:
                has = f" has {_short(fault.value)}" if fault.value not in ("", fault.focus) else ""
                lines.append(f"    {fault.focus}{has}")
            if len(faults) > _EXAMPLES:
                lines.append(f"    and {len(faults) - _EXAMPLES:,} more")
        return "\n".join([*lines, f"Does not conform: {counted(len(set(self.faults)), 'fault')} in {scope}."])

    def require(self) -> None:
        if not self.conforms:
            raise ShapeError(f"{self}\nNothing was changed.")

    def turtle(self) -> bytes:
        """The report of https://www.w3.org/TR/shacl/#validation-report."""
        statements = ["[] a sh:ValidationReport", f"sh:conforms {str(self.conforms).lower()}"]
        for fault in sorted(set(self.faults)):
            values = {
                "a": "sh:ValidationResult",
                "sh:resultSeverity": "sh:Violation",
                "sh:focusNode": fault.focus,
                "sh:resultPath": fault.path,
                "sh:value": fault.value,
                "sh:sourceConstraintComponent": f"sh:{fault.constraint}",
                "sh:sourceShape": fault.shape or "[]",
                "sh:resultMessage": quoted(fault.message),
            }
            body = " ;\n        ".join(f"{name} {value}" for name, value in values.items() if value)
            statements.append(f"sh:result [\n        {body}\n    ]")
        return "@prefix sh: <{}> .\n\n{} .\n".format(SHACL, " ;\n    ".join(statements)).encode()
