"""Cutting off what stands before a title: its authors, or the name of what it presents.

What announces a reply, a note or a part looks much the same, and belongs to another work.
"""

import re

from pith2rdf.titles.patterns import any_of, pattern

_FLAGS = re.IGNORECASE | re.VERBOSE
_YEAR = r"(?:19|20)\d\d[a-z]?\b"
_INITIALS = r"(?:[^\W\d]\s?\.[\s-]*){1,3}"
_SURNAME = r"[^\W\d][\w'-]+"
_AND = r"[\s,]*(?:(?:and|&)\s+)?"
_AUTHORS = pattern(
    rf"""\W*(?:
        [^:]{{0,80}}?(?:\bet\ al\b\s*(?:\.?,?\s*\(\s*{_YEAR}\s*\)\s*[.,:]|[.,:])
                       | \.\s*\(\s*{_YEAR}\s*\)\s*[.,:]?)
      | (?:{_SURNAME}\s*,)?(?:{_AND}{_INITIALS}{_SURNAME}){{1,8}}\s*\.
      | (?:{_INITIALS})?(?:{_AND}{_SURNAME}\s*,\s*{_INITIALS}){{1,8}}
    )(?<=[\s.,:)])\s*(?=["“]?\w)""",
    _FLAGS,
)
# A list of authors cut off at a middle initial: "Davidson and Christopher W"
_WHOLE_AUTHORS = pattern(r"(?:[A-Z][\w'-]*[,.]? (?:[a-z]+,? )??){1,30}and [A-Z][\w-]+ [A-Z]\.?")
_FRONT = pattern(
    rf"""[^:]{{0,70}}? (?: \w\s*\.(?=[\s"“]) | \(\s*{_YEAR}\s*\) | \b{_YEAR}\s*(?:,|(?=")) | ,(?=\s*["“]) )
    [\s.,"“]* (?=\w[\w-]|a\ )""",
    _FLAGS,
)
_NOT_A_NAME = pattern(rf"\b{any_of('not-names')}\b")
# As in GW170817: such a name says what was observed.
_DESIGNATION = pattern(r"\d{3}")
_COMMON_WORD = pattern(
    r"[a-z]{3,}(?:[st]ions?|ments?|ary|[aei]nces?|sis|ity|ies|ings?|ed|al|ive|isms?|um|ogy)"
)
_SIGN_OF_NAMES = pattern(rf"\b[^\W\d]\b|\b[A-Z]{{2}}\b|\bet al\b|{_YEAR}")
# A word in lower case, a participle, or two whole words at the start
_SIGN_OF_PROSE = pattern(
    r"\b(?!(?:and|et|al|v[ao]n|d[aeiu][lnr]?|l[ae])\b)[a-z]{2}|\w{6}(?:ing|\wed)\b"
    r"|^\W*(?![Vv][ao]n |[Dd]e[lnr] )[^\W\d]{3,} (?!et |and |[A-Z]{2}\b)[^\W\d]{2}"
)
_MOST_FRONT_WORDS = 10
_INITIAL = pattern(r"(?<![\w'.-])[^\W\d] ?\.")
_BYLINE_END = pattern(r"""(?:[:,][\s,."“]*|(?<=\b[^\W\d]\. )[^\W\d][\w'-]+ )(?=\w[\w-]|[aA] )""")
_LEADING_NAME = pattern(r"""([^\W\d_][\w+*.-]++) ?(?::| [–—-] )[\s"“]*(?=\w)""")


def is_authors(text: str) -> bool:
    return text.rstrip(".")[-2:-1] == " " and bool(_WHOLE_AUTHORS.fullmatch(text))


def without_authors(text: str) -> str:
    """`text` without what can only be authors: names with initials, or with "et al."."""
    authors = _AUTHORS.match(text) if "." in text else None
    return text[authors.end() :] if authors and _may_be_names(authors[0], text) else text


def without_likely_authors(text: str) -> str:
    """`text` without opening sentences that read as names."""
    start = 0
    while ("." in text or "," in text or "(" in text or '"' in text) and (front := _FRONT.match(text, start)):
        names = text[: front.end()]
        if 2 * len(names) > len(text) or len(re.findall(r"\w+", names)) > _MOST_FRONT_WORDS:
            break
        if not _may_be_names(names, text):
            break
        start = front.end()
    return text[start:]


def after_bylines(text: str) -> list[str]:
    """What is left of `text` for each place where its authors may end."""
    if "." not in text or not (initial := _INITIAL.search(text, 0, 30)):
        return []
    rests = []
    for end in _BYLINE_END.finditer(text, initial.end(), len(text) * 2 // 3):
        names, rest = text[: end.end()], text[end.end() :]
        if len(re.findall(r"\w\w+", names)) > _MOST_FRONT_WORDS:
            break
        if _may_be_names(names, text) and (text.islower() or not rest[0].islower()):
            rests.append(rest)
    return rests[-3:]


def _may_be_names(front: str, text: str) -> bool:
    if _NOT_A_NAME.search(front.lower()):
        return False
    words = re.findall(r"\w+", front.lower())
    if not words:
        return True
    if text.islower():
        # Without capitals, there is little else to go by.
        return not _COMMON_WORD.fullmatch(words[0])
    return bool(_SIGN_OF_NAMES.search(front)) and not _SIGN_OF_PROSE.search(front)


def split_name(text: str) -> tuple[str, str] | None:
    """The name that opens `text`, and the rest."""
    found = _LEADING_NAME.match(text) if ":" in text or " - " in text or not text.isascii() else None
    if not found:
        return None
    name = found[1]
    lower = name.lower()
    if _NOT_A_NAME.search(lower) or _DESIGNATION.search(name):
        return None
    # Inner capitals show a coined word. The lists cannot tell a name from a common word in another alphabet.
    if name in (name.title(), lower, name.upper()) and (not name.isascii() or _COMMON_WORD.fullmatch(lower)):
        return None
    return name, text[found.end() :]
