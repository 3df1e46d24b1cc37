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
_LEAD_IN = rf"""
    (?:(?:in|to\ (?:appear|be\ published)\ (?:in|at)|submitted\ to)\b[\s:`"“]*)?
    (?:the\s+)?(?:{_YEAR}\s*|\d+(?:st|nd|rd|th)\s+)*
"""

# Wording that opens the name of a venue and hardly ever a title.
_VENUE_NAME = rf"""
    proceedings\b | proceeding\ of | proc\b | arxiv\ (?:preprint|e-?prints?) | arxiv\s*: | corr\b
    | advances\ in\ neural\ information | lecture\ notes\ in\ computer
    | (?:(?:acm|ieee|cvf|siam|annual|international|european|joint)[\s/]+)*
      (?:journal\ o[fn]\b | transactions\ on\b | {_MEETING}\ on\b)
"""
_VENUE = rf"""{_LEAD_IN}(?:
    {_VENUE_NAME}
    | (?:{_ACRONYM}|(?:bio|med|a)rxiv|preprint|url|doi|isbn)
      (?:\s*(?:[^\w\s-]|\d|$)|\ (?:conf|record|journal|workshop|arxiv|http))
    | (?:acm|ieee|springer|elsevier)\b(?!\ \d{{3}}\b)
    | (?:annual|international|european)\ (?:\w+\ )?{_MEETING} | int(?:'?l|ernational)?\s*(?:\.|$|conf\b)
    | tech(?:nical|\s*\.)?\s*rep(?:ort)?\b | (?:ph\.?\s?d\.?|master'?s?|doctoral)\ (?:thesis|dissertation)
    | (?:university|department|dept\s*\.?)\ of\b | (?:\w+\ ){{1,2}}(?:university|press)\s*(?:[.,;]|$)
    | (?:pp\s*\.?|p\s*\.|pages)\s*\d | https?\s*: | (?:available\ (?:at|online|from)|accessed)\b
    | phys(?:\.|ical)\ ?rev | (?:nature|science)[\s,]*\d
)"""
_PAGES = r"\d+\s*(?:\(\s*[\d\s–-]+\)\s*[:,]?\s*\d|:\s*\d+\s*[–-])"
_DATE = rf"(?:{_MONTH}\s*)?(?P<year>{_YEAR})"
_FLAGS = re.IGNORECASE | re.VERBOSE

_BREAK = re.compile(r"(?:[,;(\[?!]|(?<!\d)\.|\.(?!\d))[\s\"'“”‘’]*")
_TAIL = re.compile(
    rf"""{_VENUE} | {_PAGES} | {_DATE}(?:\W*$ | [\s)\]]*[.,;]\W*(?:\d|{_VENUE}))
    | (?:(?<=\[)|(?<=\[\ ))[a-z]\s*\]  # the kind of publication in GB/T 7714: [J], [C]""",
    _FLAGS,
)
# A full stop is a firmer break than a comma, so after one the telling word may come later.
_TAIL_AFTER_STOP = re.compile(
    rf"""(?![ivx\d]+\b\s*[.:,] | (?:part|vol|report|lessons|results|summary)\w*\b)
    (?: (?:[\w/&'-]+\ ){{0,6}}(?:{_MEETING}|proceedings\b|journal\b|transactions\ on\b)
      | [a-z][a-z&\ ]{{2,60}},?\s*{_PAGES} | \d{{1,3}}[–-]+\d{{2,3}}\s*(?:[.,]|$) )""",
    _FLAGS,
)
# Brackets that the title continues after: "Anterior cruciate ligament (ACL) injuries"
_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]][\s:–—-]*[^\W\d]")
_ONLY_DATE = re.compile(rf"{_DATE}\W*$", _FLAGS)
_UNPUNCTUATED_TAIL = re.compile(r"\ (?:in\ proceedings\ of|arxiv\ preprint|arxiv:\s*\d)", _FLAGS)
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

# What follows is weaker evidence. It gives a second reading, which can only match a title that lacks it.
_FRONT = re.compile(
    rf"""[^:]{{0,70}}? (?: \w\s*\.(?=[\s"“]) | \(\s*{_YEAR}\s*\) | \b{_YEAR}\s*, | ,(?=\s*["“]) )
    [\s.,"“]* (?=\w[\w-]|a\ )""",
    _FLAGS,
)
_NOT_A_NAME = re.compile(
    r"\b(?:addend\w+|an|answer|are|at|by|comment\w*|correct\w+|corrigend\w+|discussion|editorial|errat\w+|for|from"
    r"|in|is|not|of|on|part|re|rejoinder|reply|response|retract\w+|review|revisit\w+|supplement\w*|survey|the|to"
    r"|towards?|via|vs|with|withdrawn|[ivx]{2,}|[^\W\d]+\d\w*)\b",
    re.IGNORECASE,
)
_LOWER_CASE_WORD = re.compile(r"\b(?!and\b|v[ao]n\b|de[lnr]?\b)[a-z]{2}")
_MOST_FRONT_WORDS = 10
_REMARK = re.compile(
    rf"""[.,(\[]\s*(?:
        (?:(?:extended|full|long|short|invited|experience|system|panel|demo|demonstration|best|paper|keynote)\s+)*
        (?:abstract|version|paper|demo|demonstration|description|panel|summary|tutorial|poster|award|talk)\s*[)\]]
        .* | (?:extended|full)\ version .* | submitted\W*$ | to\ (?:appear|be\ published)\b .*
        | (?:tutorial|demo|poster|best\ paper\ award)\W*$ | in\ [^:]{{0,60}}\b(?:editors?|eds)\b .*
    )
    | \s(?:in\s*:?\s*)?(?:the\ )?(?:proc\s*(?:\.|$) | (?:acm|ieee)\ (?:trans|{_ACRONYM})
                                   | {_ACRONYM}\ (?:record|journal|conference)) .*""",
    _FLAGS,
)


def is_venue_or_authors(text: str) -> bool:
    """Whether the extractor took another part of the reference for its title."""
    return bool(_WHOLE_VENUE.match(text) or _WHOLE_AUTHORS.fullmatch(text))


def without_authors(text: str) -> str:
    authors = _AUTHORS.match(text) if "." in text else None
    return text[authors.end() :] if authors and not _NOT_A_NAME.search(authors[0]) else text


def without_likely_authors(text: str) -> str:
    """Without the opening sentences that could be names, however garbled: "Raghu Ramakrishnan. "."""
    start = 0
    while ("." in text or "," in text or "(" in text) and (front := _FRONT.match(text, start)):
        names = text[: front.end()]
        if _NOT_A_NAME.search(names) or len(re.findall(r"\w+", names)) > _MOST_FRONT_WORDS:
            break
        if 2 * len(names) > len(text) or (not text.islower() and _LOWER_CASE_WORD.search(names)):
            break
        start = front.end()
    return text[start:]


def without_remark(text: str) -> str:
    """Without a closing note on the form of publication: "(extended abstract)"."""
    return _REMARK.sub("", text, count=1)


def without_venue(text: str) -> tuple[str, int | None]:
    """The title, and the year if that was all that followed it: "Cancer statistics, 2020" is an edition."""
    for mark in _BREAK.finditer(text, 1):
        start = mark.end()
        if _ASIDE.match(text, mark.start()):
            continue
        if _TAIL.match(text, start) or (mark[0][0] == "." and _TAIL_AFTER_STOP.match(text, start)):
            date = _ONLY_DATE.match(text, start)
            return text[: mark.start()], int(date["year"][:4]) if date else None
    tail = _UNPUNCTUATED_TAIL.search(text)
    return text[: tail.start()] if tail else text, None
