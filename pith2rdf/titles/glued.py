"""Cutting off what PDF extraction glues to a title: a venue, a date or a remark after it.

Text is cut only at punctuation, and only where it reads as a venue. A colon or a dash never
starts a cut, since what follows one is a subtitle. The patterns are for text in lower case.
"""

import re

from pith2rdf.titles.patterns import any_of, pattern

YEAR = r"(?:19|20)\d\d[a-z]?\b"
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_MEETING = r"(?:conference|conf|symposium|symp|workshop)\b"
_SMALL_WORD = r"(?:an?|about|at|by|for|from|in|of|on|to|with)"
_LEAD_IN = rf"""(?:(?:in|to\ (?:appear|be\ published)\ (?:in|at)|submitted\ to)\b[\s:`"“]*|)
    (?:the\ |)(?:{YEAR}\s*|\d+(?:st|nd|rd|th)\ )*"""
# Wording that opens the name of a venue and hardly ever a title.
_VENUE_NAME = pattern(
    rf"""\W*+{_LEAD_IN} (?: proceedings\b(?!\ against) | proceeding\ of | proc\b | corr\b
    | arxiv(?:\ preprint|\ e-?print|\s*:|$) | advances\ in\ neural\ information | lecture\ notes\ in\ computer
    | (?:(?:acm|ieee|cvf|siam|annual|international|european|joint)[\s/]+)*+
      (?:journal\ o[fn]|transactions\ on|{_MEETING}\ on)\b )""",
    re.VERBOSE,
)
_PAGES = r"\d+\s*(?:\(\s*[\d\s–-]+\)\s*[:,]?\s*\d|:\s*\d+\s*[–-])"
_VENUE = pattern(
    rf"""{_PAGES} | (?:(?<=\[)|(?<=\[\ ))[a-z]\s*\]  # the kind of publication in GB/T 7714: [J], [C]
    | {_LEAD_IN} (?: (?:{any_of("conferences")}|(?:bio|med|a)rxiv|preprint|url|doi|isbn)
      (?:\s*(?:[^\w\s-]|\d|$)|\ (?:conf|record|journal|workshop|arxiv|http))
    | (?:acm|ieee)\b(?!\ \d{{3}}\b|\ (?:vs|versus|standards?)\b|['’]s)
    | (?:springer|elsevier)\b(?!['’]s|\ (?:and|corresp\w+|fib(?:er|re)s?|represent\w+|resolutions?|theory)\b)
    | (?:annual|international|european)\ (?:\w+\ )?{_MEETING} | int(?:'?l|ernational)?\s*(?:\.|$|conf\b)
    | tech(?:nical|\s*\.)?\s*rep(?:ort)?\b | (?:ph\.?\s?d\.?|master'?s?|doctoral)\ (?:thesis|dissertation)
    | (?:university|department|dept\s*\.?)\ of\b | (?:\w++\ ){{1,2}}university(?:\ press)?\s*(?:[.,;]|$)
    | (?:academic|aaai|clarendon|crc|ios|mit|pergamon|plenum)\ press\b | (?:pp\s*\.?|p\s*\.|pages)\s*\d
    | https?\s*: | (?:available\ (?:at|online|from)|accessed(?=\W*(?:on\b|\d|{MONTH}|$)))\b
    | phys(?:\.|ical)\ ?rev | (?:nature|science)[\s,]*(?:vol\.?\s*)?\d )""",
    re.VERBOSE,
)
# A full stop is a firmer break than a comma, so after one the telling word may come later.
_VENUE_AFTER_STOP = pattern(
    rf"""(?![ivx\d]+\b\s*[.:,] | (?:part|vol|report|lessons|results|summary)\w*\b)
    (?: (?:in\b[\s:]*)? (?:(?!{_SMALL_WORD}\ )[\w/&'-]++\ ){{0,7}}
        (?:{_MEETING}|proceedings\b|journal\b|transactions\b)
        (?:\ (?:o[fn]|for|in|proc\w*)\b|\s*(?:[^\w\s-]|\d|$))
      | [a-z][a-z&\ ]{{2,60}}+,?\s*{_PAGES} | \d{{1,3}}[–-]+\d{{2,3}}\s*(?:[.,]|$) )""",
    re.VERBOSE,
)
_DATE = pattern(rf"(?:{MONTH}\s*)?({YEAR})(\W*$|[\s)\]]*[.,;]\W*)?")
# Not a decimal point, nor brackets that the title goes on after: "Anterior cruciate ligament (ACL) injuries"
_BREAK = pattern(
    r"""[,;(\[?!.] (?<!\d\.(?=\d)) (?<![(\[](?=[^()\[\]]*[)\]][\s:–—-]*[^\W\d])) [\s"'“”‘’]*+(?=.)""",
    re.VERBOSE,
)
# An erratum with a place of its own, as in "[Erratum: Phys. Rev. D 99, 1]", is cited along with the work.
_ANOTHER_WORK = pattern(
    r"\b(?:(?:part [ivx\d]+|erratum|addendum|corrigendum|comment|response)\W*$"
    r"|(?:reply|rejoinder|rebuttal|replication)\b)"
)
_KIND = r"(?:extended|full|long|short|invited|experience|system|project|panel|demo(?:nstration)?|best|paper)"
_REMARK = pattern(
    rf"""[.,(\["“”:–—-] (?<!\w-(?=\w)) [\s"']*+
    (?: (?:{_KIND}\ )* (?:abstract|version|paper|demo|demonstration|description|panel|summary|tutorial|poster
                         |award|talk|software)\s*[)\]]
      | (?:extended|full)\ (?:version|paper|abstract) | (?:group\ of|all)\ \d+\ (?:versions|»|&)
      | (?<![:–—-]\ ) (?: (?:submitted|tutorial(?:\ notes)?|demo|poster|best\ paper\ award)\W*$ | tech\s*\.
          | to\ (?:appear|be\ published)\b | in\ [^:]{{0,60}}\b(?:editors?|eds)\b
          | association\ (?:of|for)\ computing | (?:(?!{_SMALL_WORD}\ )[\w&-]++\ ){{0,4}}
            (?: (?:acm|ieee|intl?|corp|inc|univ|dept|techreport)\b(?!\ \d{{3}}) | technical\W*$ ) ) )""",
    re.VERBOSE,
)
_UNPUNCTUATED_REMARK = pattern(
    rf"""\ (?:in\ ?:?\ ?)*(?:the\ |)(?: proc\s*(?:\.|$) | proceedings\ of\b | arxiv(?:\ preprint|:\s*\d)
    | {_KIND}\ demo(?:nstration)?\W*$ | (?:demo(?:nstration)?|poster)\ (?:track|session)\b
    | (?:acm|ieee)\ trans | (?:acm\ |ieee\ |){any_of("conferences")}\ (?:record|journal|conference) )""",
    re.VERBOSE,
)
# A remark without punctuation holds one of these, and looking is faster than its pattern.
_CUE = pattern(r" (?:proc(?:eedings)?\b|arxiv|demo|poster|ieee|acm|record|journal|conference)")


def _lower(text: str) -> str:
    """In lower case and of the same length, so that places in one hold for the other."""
    return text.replace("İ", "I").lower()


def is_venue(text: str) -> bool:
    """Whether the extractor took the venue for the title."""
    return bool(_VENUE_NAME.match(text.lower()))


def without_remark(text: str) -> str:
    """`text` without a closing note on the form of publication, such as "(extended abstract)"."""
    lower = _lower(text)
    remark = _REMARK.search(lower) or (_CUE.search(lower) and _UNPUNCTUATED_REMARK.search(lower))
    return text[: remark.start()] if remark and not _ANOTHER_WORK.search(lower, remark.start()) else text


def without_venue(text: str) -> tuple[str, int | None]:
    """The title, and the year if one came next: "Cancer statistics, 2020" is an edition."""
    for mark in _BREAK.finditer(text, 1):
        lower, start = _lower(text), mark.end()
        date = _DATE.match(lower, start)
        # What follows a date decides: its end, a number or a venue.
        after = date.end() if date and date[2] is not None else start
        if (
            (after > start and (after == len(text) or text[after].isdigit()))
            or _VENUE_NAME.match(lower, after)
            or _VENUE.match(lower, after)
            or (mark[0][0] == "." and _VENUE_AFTER_STOP.match(lower, start))
        ):
            if _ANOTHER_WORK.search(lower, start):
                break
            return text[: mark.start()], int(date[1][:4]) if date else None
    return text, None
