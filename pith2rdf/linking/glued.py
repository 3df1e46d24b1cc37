"""Cutting off what PDF extraction glues to a title: a venue or date after it, authors before it.

Text is cut only at punctuation, and only where it reads as a venue or as names. A colon or a dash never
starts a cut, since what follows one is a subtitle.
"""

import re

_YEAR = r"(?:19|20)\d\d[a-z]?\b"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_ACRONYM = (
    r"(?:aaai|acl|aistats|asplos|cikm|colt|cvpr|eccv|edbt|emnlp|eurosys|focs|hpca|icassp|iccv|icde|iclr"
    r"|icml|icra|icse|ijcai|iros|isca|jmlr|kdd|miccai|mlsys|naacl|neurips|nips|nsdi|osdi|pldi|pmlr|pnas"
    r"|pods|popl|p?vldb|siggraph|sigir|sigkdd|sigmod|sosp|stoc|tmlr|tods|tpami|uai|usenix)"
)
_MEETING = r"(?:conference|conf|symposium|symp|workshop)\b"
_LEAD_IN = rf"(?:(?:in|to appear in|submitted to)\b\s*:?\s*)?(?:the\s+)?(?:{_YEAR}\s*|\d+(?:st|nd|rd|th)\s+)*"

# Wording that opens the name of a venue and hardly ever a title.
_VENUE_NAME = rf"""
    proceedings\b | proc\b | arxiv\ (?:preprint|e-?prints?) | arxiv\s*: | corr\b
    | advances\ in\ neural\ information | lecture\ notes\ in\ computer
    | (?:(?:acm|ieee|cvf|siam|annual|international|european|joint)[\s/]+)*
      (?:journal\ o[fn]\b | transactions\ on\b | {_MEETING}\ on\b)
"""
_VENUE = rf"""{_LEAD_IN}(?:
    {_VENUE_NAME} | {_ACRONYM}(?![a-z]) | (?:acm|ieee|springer|elsevier|[bm]\w+rxiv|arxiv|preprint)\b
    | (?:annual|international|european)\ (?:\w+\ )?{_MEETING} | int(?:'?l|ernational)?\s*(?:\.|$|conf\b)
    | tech(?:nical|\s*\.)?\s*rep(?:ort)?\b | (?:ph\.?\s?d\.?|master'?s?|doctoral)\ (?:thesis|dissertation)
    | (?:university|department|dept\s*\.?)\ of\b | (?:\w+\ ){{1,2}}(?:university|press)\s*(?:[.,;]|$)
    | (?:pp\s*\.?|pages)\s*\d | https?\s*: | (?:url|doi|isbn)\b | (?:available\ (?:at|online|from)|accessed)\b
    | phys(?:\.|ical)\ ?rev | (?:nature|science)[\s,]*\d
)"""
_PAGES = r"\d+\s*(?:\(\s*[\d\s–-]+\)\s*[:,]?|:)\s*\d"
_DATE = rf"(?:{_MONTH}\s*)?(?P<year>{_YEAR})"
_FLAGS = re.IGNORECASE | re.VERBOSE

_BREAK = re.compile(r"(?:[,;(\[?!]|(?<!\d)\.|\.(?!\d))[\s\"'“”‘’]*")
_TAIL = re.compile(
    rf"{_VENUE} | {_PAGES} | {_DATE}[\s)\]]*(?:[.,;]|$) | (?<=\[)\s*[a-z]\s*\] | (?<=\[\ )[a-z]\s*\]", _FLAGS
)
# A full stop is a firmer break than a comma, so after one the telling word may come later.
_TAIL_AFTER_STOP = re.compile(
    rf"""(?![ivx\d]+\b\s*[.:,] | part\b | vol)
    (?: (?:[\w/&'-]+\ ){{0,6}}(?:{_MEETING}|proceedings\b|journal\b|transactions\ on\b)
      | [a-z][a-z&\ ]{{2,60}},?\s*{_PAGES} )""",
    _FLAGS,
)
_ONLY_DATE = re.compile(rf"{_DATE}\W*$", _FLAGS)
_UNPUNCTUATED_TAIL = re.compile(r"\s(?:in\ proceedings\ of|arxiv\ preprint|arxiv:\s*\d)", _FLAGS)
_WHOLE_VENUE = re.compile(rf"\W*{_LEAD_IN}(?:{_VENUE_NAME})", _FLAGS)

_INITIALS = r"(?:[^\W\d]\s?\.[\s-]*){1,3}"
_SURNAME = r"[^\W\d][\w'-]+"
_AND = r"[\s,]*(?:(?:and|&)\s+)?"
_AUTHORS = re.compile(
    rf"""\W*(?:
        [^:]{{0,80}}?(?:\bet\ al\b\s*[.,:] | \.\s*\(\s*{_YEAR}\s*\)\s*[.,:]?)
      | (?:{_SURNAME}\s*,)?(?:{_AND}{_INITIALS}{_SURNAME}){{1,8}}\s*\.
      | (?:{_INITIALS})?(?:{_AND}{_SURNAME}\s*,\s*{_INITIALS}){{1,8}}
    )(?<=[\s.,:)])\s*(?=\w)""",
    _FLAGS,
)
# A list of authors cut off at a middle initial: "Davidson and Christopher W"
_WHOLE_AUTHORS = re.compile(r"(?:[A-Z][\w'-]*[,.]? (?:[a-z]+,? )??){1,30}and [A-Z][\w-]+ [A-Z]\.?")


def is_venue_or_authors(text: str) -> bool:
    """Whether the extractor took another part of the reference for its title."""
    return bool(_WHOLE_VENUE.match(text) or _WHOLE_AUTHORS.fullmatch(text))


def without_authors(text: str) -> str:
    authors = _AUTHORS.match(text) if "." in text else None
    return text[authors.end() :] if authors else text


def without_venue(text: str) -> tuple[str, int | None]:
    """The title, and the year if that was all that followed it: "Cancer statistics, 2020" is an edition."""
    for mark in _BREAK.finditer(text, 1):
        start = mark.end()
        if _TAIL.match(text, start) or (mark[0][0] in ".?!" and _TAIL_AFTER_STOP.match(text, start)):
            date = _ONLY_DATE.match(text, start)
            return text[: mark.start()], int(date["year"][:4]) if date else None
    tail = _UNPUNCTUATED_TAIL.search(text)
    return text[: tail.start()] if tail else text, None
