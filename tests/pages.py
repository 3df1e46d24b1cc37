"""Reading the README and the docs."""

import os
import re
import sys
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from tests.conftest import ROOT

PAGES = [
    "README.md",
    "CONTRIBUTING.md",
    *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md")),
]


def _tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text("utf-8"))


def blocks(page, *languages):
    """The language and text of each such fenced block, in order."""
    fences = (token for token in _tokens(page) if token.type == "fence")
    return [(fence.info, fence.content) for fence in fences if fence.info in languages]


def steps(page, *languages):
    """The language and text of each such block, and the output that a `text` block right after it shows."""
    return [
        (fence.info, fence.content, after.content if after and after.info == "text" else None)
        for fence, after in pairwise([*_tokens(page), None])
        if fence.type == "fence" and fence.info in languages
    ]


def block(page, language, words):
    """The one block that has these words."""
    (text,) = (text for _, text in blocks(page, language) if words in text)
    return text


def links(page):
    parts = (part for token in _tokens(page) for part in token.children or ())
    return [link for part in parts if (link := part.attrGet("href") or part.attrGet("src"))]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens, found = _tokens(page), []
    for before, heading in pairwise(tokens):
        if before.type == "heading_open":
            text = "".join(part.content for part in heading.children).lower()
            found.append(re.sub(r"[^\w -]", "", text).replace(" ", "-"))
    return {*found, *(f"{name}-{n}" for name in found for n in range(1, found.count(name)))}


def reader_environment():
    """That of someone who has activated the environment with pith2rdf in it."""
    return os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
