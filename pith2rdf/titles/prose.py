"""Sentences of a paper's own text, which extractors take for entries of its bibliography.

A title may be a sentence too ("Attention is all you need"), so no one sign decides.
"""

import re
from functools import lru_cache

from pith2rdf.titles.patterns import any_of, pattern
from pith2rdf.titles.words import LONGEST_TITLE

_FEWEST_WORDS = 6
_ENOUGH = 3
_WORDS_OF_A_LONG_TEXT = (15, 24)
"""Each length that a text reaches counts as one sign."""

_CROSS_REFERENCE = r"(?:fig(?:ure|\.)|table|section|eq(?:uation|\.)|algorithm|lemma|theorem)s?\ ?\(?\d{1,2}\b"
_INTRODUCTION = r"(?:to|at|in|for|by|with|after|when|while|as|given)\ [^,]+,"
_VERB = r"(?:is|are|was|were|ha(?:s|ve|d)|can(?:not)?|[wc]ould|should|will|must|may|be|remain(?:s|ed))"
_SIGNS = [
    (weight, pattern(source, re.VERBOSE))
    for weight, source in [
        (3, rf"^[\W\d]*(?:{any_of('sentence-openings')}[\ ,]|{_CROSS_REFERENCE})"),
        (2, rf"^(?:{_INTRODUCTION}|all|each|both|if|our|let|there)\ "),
        (2, r",\ (?:we|it|this|these|there|which|where(?:as)?|while|so|since|then)\ | \ we\ "),
        (2, rf"\b(?:{_CROSS_REFERENCE}|respectively|i\.e\.|e\.g\.)"),
        (1, rf"\ {_VERB}\ | [a-z]{{2}}[^\Wsu]s\ (?:the|an?|that)\ "),
        (1, r"\ (?:it|this|these|they|them|our|that|which|then|also|each|such|if|when|only|both)\ "),
        (1, r",\ (?:the|\w{3,}ing)\ "),
        # A subtitle, a question or a date belongs to a reference.
        (-2, r"^[^:]*[^\d]:\ | \? | \ -+\ | ^(?:why|how|what|search|measurement)\b"),
        (-1, r"\b(?:19|20)\d\d\b"),
    ]
]
_ALL_SIGNS = sum(weight for weight, _ in _SIGNS if weight > 0)


@lru_cache(maxsize=16384)
def is_body_text(text: str) -> bool:
    """Whether `text` reads as running text or a caption.

    >>> is_body_text("It overlaps the two copies with computation"), is_body_text("Attention is all you need")
    (True, False)
    """
    words = text[:LONGEST_TITLE].replace("- ", "").split()
    long_words = [word for word in words[1:] if len(word) > 3 and word.isalpha()]
    # Only titles give most of their words a capital.
    if len(words) < _FEWEST_WORDS or 2 * sum(map(str.islower, long_words)) <= len(long_words):
        return False
    lower = " ".join(words).lower()
    best_score = _ALL_SIGNS + sum(len(words) >= length for length in _WORDS_OF_A_LONG_TEXT)
    for weight, sign in _SIGNS:
        best_score += (weight if sign.search(lower) else 0) - max(weight, 0)
        if best_score < _ENOUGH:
            return False
    return True
