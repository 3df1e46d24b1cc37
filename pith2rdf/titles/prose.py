"""Sentences of a paper's own text, which extractors take for entries of its bibliography."""

import re

_OPENING = re.compile(r"(?:This|These|It|We|Here,|Figure \d+:) [a-z]")
_CLAUSE = re.compile(r", (?:it|this|we|whereas) ")


def is_body_text(text: str) -> bool:
    return bool(_OPENING.match(text) or _CLAUSE.search(text))
