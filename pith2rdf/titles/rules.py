"""Each rule of linking is named where its code is, with its reason and examples.

The tests run every example through the linker, and check the list in docs/linking.md against `RULES`.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

Code = TypeVar("Code")


class Cited(NamedTuple):
    """A reference in an example that needs more than a title. Each has a citing paper of its own."""

    title: str | None = None
    year: int | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    venue: str | None = None
    state: str = "unresolved"
    seen_from: tuple[str, int] | None = None
    """For one reference that is seen twice: "citing" or "cited", and the citing paper's version."""


Example = Sequence[str | Cited]
"""A small corpus. What is claimed is about its first two references."""


class Rule(NamedTuple):
    name: str
    reason: str
    same: Sequence[Example]
    different: Sequence[Example]


RULES: dict[str, Rule] = {}


def rule(
    name: str, reason: str, same: Sequence[Example] = (), different: Sequence[Example] = ()
) -> Callable[[Code], Code]:
    RULES[name] = Rule(name, reason, same, different)
    return lambda code: code
