"""Cutting off what PDF extraction glues to a title: a venue, a date or a remark after it.

Text is cut only at punctuation, and only where it reads as a venue. A colon or a dash never
starts a cut, since what follows one is a subtitle.
"""

import re

from pith2rdf.titles.rules import rule

YEAR = r"(?:19|20)\d\d[a-z]?\b"
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_ACRONYM = (
    r"(?:aaai|acl|aistats|asplos|cikm|colt|cvpr|eccv|edbt|emnlp|eurosys|focs|hpca|icassp|iccv|icde|iclr"
    r"|icml|icra|icse|ijcai|iros|isca|jmlr|kdd|miccai|mlsys|naacl|neurips|nips|nsdi|osdi|pldi|pmlr|pnas"
    r"|pods|popl|p?vldb|siggraph|sigir|sigkdd|sigmod|sosp|stoc|tmlr|tods|tpami|uai|usenix)"
)
_MEETING = r"(?:conference|conf|symposium|symp|workshop)\b"
_SMALL_WORD = r"(?:an?|about|at|by|for|from|in|of|on|to|with)"
_LEAD_IN = rf"""
    (?:(?:in|to\ (?:appear|be\ published)\ (?:in|at)|submitted\ to)\b[\s:`"“]*)?
    (?:the\s+)?(?:{YEAR}\s*|\d+(?:st|nd|rd|th)\s+)*
"""

# Wording that opens the name of a venue and hardly ever a title.
_VENUE_NAME = rf"""
    proceedings\b(?!\ against) | proceeding\ of | proc\b | arxiv\ (?:preprint|e-?prints?) | arxiv\s*: | corr\b
    | advances\ in\ neural\ information | lecture\ notes\ in\ computer
    | (?:(?:acm|ieee|cvf|siam|annual|international|european|joint)[\s/]+)*
      (?:journal\ o[fn]\b | transactions\ on\b | {_MEETING}\ on\b)
"""
_VENUE = rf"""{_LEAD_IN}(?:
    {_VENUE_NAME}
    | (?:{_ACRONYM}|(?:bio|med|a)rxiv|preprint|url|doi|isbn)
      (?:\s*(?:[^\w\s-]|\d|$)|\ (?:conf|record|journal|workshop|arxiv|http))
    | (?:acm|ieee)\b(?!\ \d{{3}}\b|\ (?:vs|versus|standards?)\b|['’]s)
    | (?:springer|elsevier)\b(?!['’]s|\ (?:and|corresp\w+|fib(?:er|re)s?|represent\w+|resolutions?|theory)\b)
    | (?:annual|international|european)\ (?:\w+\ )?{_MEETING} | int(?:'?l|ernational)?\s*(?:\.|$|conf\b)
    | tech(?:nical|\s*\.)?\s*rep(?:ort)?\b | (?:ph\.?\s?d\.?|master'?s?|doctoral)\ (?:thesis|dissertation)
    | (?:university|department|dept\s*\.?)\ of\b | (?:\w+\ ){{1,2}}university(?:\ press)?\s*(?:[.,;]|$)
    | (?:academic|acm|aaai|clarendon|crc|ieee|ios|mit|pergamon|plenum)\ press\b
    | (?:pp\s*\.?|p\s*\.|pages)\s*\d | https?\s*:
    | (?:available\ (?:at|online|from)|accessed(?=\W*(?:on\b|\d|{MONTH}|$)))\b
    | phys(?:\.|ical)\ ?rev | (?:nature|science)[\s,]*(?:vol\.?\s*)?\d
)"""
_PAGES = r"\d+\s*(?:\(\s*[\d\s–-]+\)\s*[:,]?\s*\d|:\s*\d+\s*[–-])"
_DATE = rf"(?:{MONTH}\s*)?(?P<year>{YEAR})"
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
    (?: {_LEAD_IN} (?:(?!{_SMALL_WORD}\ )[\w/&'-]+\ ){{0,6}}
        (?:{_MEETING}|proceedings\b|journal\b|transactions\b)
        (?:\ (?:o[fn]|for|in|proc\w*)\b|\s*(?:[^\w\s-]|\d|$))
      | [a-z][a-z&\ ]{{2,60}},?\s*{_PAGES} | \d{{1,3}}[–-]+\d{{2,3}}\s*(?:[.,]|$) )""",
    _FLAGS,
)
# Brackets that the title continues after: "Anterior cruciate ligament (ACL) injuries"
_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]][\s:–—-]*[^\W\d]")
_CLOSING_DATE = re.compile(_DATE, _FLAGS)
# An erratum with a place of its own, as in "[Erratum: Phys. Rev. D 99, 1]", is cited along with the work.
_ANOTHER_WORK = re.compile(
    r"""\b(?:part\ [ivx\d]+|erratum|addendum|corrigendum|comment|response)\W*$
    | \b(?:reply|rejoinder|rebuttal|replication)\b""",
    _FLAGS,
)
_UNPUNCTUATED_TAIL = re.compile(r"\ (?:in\ proceedings\ of|arxiv\ preprint|arxiv:\s*\d)", _FLAGS)
_WHOLE_VENUE = re.compile(rf"\W*{_LEAD_IN}(?:{_VENUE_NAME})", _FLAGS)

_FORM = r"(?:abstract|version|paper|demo|demonstration|description|panel|summary|tutorial|poster|award|talk)"
_KIND = r"""(?:extended|full|long|short|invited|experience|system|project|panel|demo|demonstration|best|paper
    |keynote)"""
_REMARK = re.compile(
    rf"""[.,(\[]\s*(?:
        (?:{_KIND}\s+)* {_FORM}\s*[)\]] .* | (?:extended|full)\ (?:version|paper|abstract) .* | submitted\W*$
        | to\ (?:appear|be\ published)\b .* | (?:tutorial|demo|poster|best\ paper\ award)\W*$
        | in\ [^:]{{0,60}}\b(?:editors?|eds)\b .* | association\ (?:of|for)\ computing .* | tech\s*\. .*
    )
    | [.,("“”][\s"']* (?:(?!{_SMALL_WORD}\ )[\w&-]+\ ){{0,4}}
      (?: (?:acm|ieee|intl?|corp|inc|univ|dept|techreport)\b(?!\ \d{{3}}) .*
        | (?:technical|tutorial\ notes)\W*$ )
    | \s*[:–—-]\s*(?:(?:extended|full)\ (?:version|abstract)\W*$ | (?:group\ of|all)\ \d+\ (?:versions|»|&).*)
    | [\s.,:(]+(?:in\ )*(?:{_KIND}\ demo(?:nstration)?\W*$
                           | (?:demo(?:nstration)?|poster)\ (?:track|session)\b.*)
    | \s(?:in\s*:?\s*)?(?:the\ )?(?:proc\s*(?:\.|$) | (?:acm|ieee)\ (?:trans|{_ACRONYM})
                                   | {_ACRONYM}\ (?:record|journal|conference)) .*""",
    _FLAGS,
)
# Every remark holds one of these. Most titles hold none, and looking is faster than the pattern.
_REMARK_CUES: tuple[str, ...] = (*'.,(["“”»&', "version", "abstract", "demo", "poster", "proc")
_REMARK_CUES += ("acm ", "ieee ", "record", "journal", "conference")

_TITLE = "Household spending during the lockdown"


def is_venue(text: str) -> bool:
    """Whether the extractor took the venue for the title."""
    return bool(_WHOLE_VENUE.match(text))


@rule(
    "Remark",
    "A closing note on the form of publication, such as “(extended abstract)”, is cut.",
    same=[(_TITLE, f"{_TITLE} (extended abstract)")],
    different=[(_TITLE, f"{_TITLE} (2nd edition)"), (_TITLE, f"{_TITLE} (abstract), part 2")],
)
def without_remark(text: str) -> str:
    remark = _REMARK.search(text) if any(map(text.lower().__contains__, _REMARK_CUES)) else None
    return text[: remark.start()] if remark and not _ANOTHER_WORK.search(remark[0]) else text


@rule(
    "Venue or date",
    "What follows a title's punctuation and reads as a venue or a date is cut. Text after a colon or a dash "
    "is a subtitle, and stays.",
    same=[(_TITLE, f"{_TITLE}. In Proceedings of the 12th Workshop"), (_TITLE, f"{_TITLE}, 2020")],
    different=[(_TITLE, f"{_TITLE}. Evidence from journal entries"), (_TITLE, f"{_TITLE}: A survey")],
)
def without_venue(text: str) -> tuple[str, int | None]:
    """The title, and the year if one came next: "Cancer statistics, 2020" is an edition."""
    for mark in _BREAK.finditer(text, 1):
        start = mark.end()
        if start == len(text) or _ASIDE.match(text, mark.start()):
            continue
        if _TAIL.match(text, start) or (mark[0][0] == "." and _TAIL_AFTER_STOP.match(text, start)):
            if _ANOTHER_WORK.search(text, start):
                break
            date = _CLOSING_DATE.match(text, start)
            return text[: mark.start()], int(date["year"][:4]) if date else None
    lower = text.lower()
    tail = _UNPUNCTUATED_TAIL.search(text) if "arxiv" in lower or "proceedings" in lower else None
    return text[: tail.start()] if tail else text, None
