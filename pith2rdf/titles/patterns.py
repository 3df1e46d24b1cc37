"""The word lists in lists/, and patterns that cost nothing until they are used."""

import re
from pathlib import Path
from typing import Any, cast


def listed(name: str) -> list[str]:
    """The entries of a list. White space parts them, and a line that starts with # is a comment."""
    lines = (Path(__file__).parent / "lists" / f"{name}.txt").read_text("utf-8").splitlines()
    return [entry for line in lines if not line.startswith("#") for entry in line.split()]


def any_of(name: str) -> str:
    """A pattern for any entry of a list."""
    return f"(?:{'|'.join(listed(name))})".replace("_", r"\ ")


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        # Once it is set, the method is found without coming here.
        setattr(self, name, method := getattr(re.compile(*self._arguments), name))
        return method


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """`re.compile`, put off until the first use. Most commands read no title, and most titles are plain."""
    return cast("re.Pattern[str]", _Lazy(source, flags))
