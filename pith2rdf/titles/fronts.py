"""Cutting off what stands before a title: its authors, or the name of what it presents.

What announces a reply, a note or a part looks much the same, and belongs to another work.
"""

import re

from pith2rdf.titles.rules import rule

_FLAGS = re.IGNORECASE | re.VERBOSE
_YEAR = r"(?:19|20)\d\d[a-z]?\b"
_INITIALS = r"(?:[^\W\d]\s?\.[\s-]*){1,3}"
_SURNAME = r"[^\W\d][\w'-]+"
_AND = r"[\s,]*(?:(?:and|&)\s+)?"
_AUTHORS = re.compile(
    rf"""\W*(?:
        [^:]{{0,80}}?(?:\bet\ al\b\s*(?:\.?,?\s*\(\s*{_YEAR}\s*\)\s*[.,:]|[.,:])
                       | \.\s*\(\s*{_YEAR}\s*\)\s*[.,:]?)
      | (?:{_SURNAME}\s*,)?(?:{_AND}{_INITIALS}{_SURNAME}){{1,8}}\s*\.
      | (?:{_INITIALS})?(?:{_AND}{_SURNAME}\s*,\s*{_INITIALS}){{1,8}}
    )(?<=[\s.,:)])\s*(?=["“]?\w)""",
    _FLAGS,
)
# A list of authors cut off at a middle initial: "Davidson and Christopher W"
_WHOLE_AUTHORS = re.compile(r"(?:[A-Z][\w'-]*[,.]? (?:[a-z]+,? )??){1,30}and [A-Z][\w-]+ [A-Z]\.?")
_FRONT = re.compile(
    rf"""[^:]{{0,70}}? (?: \w\s*\.(?=[\s"“]) | \(\s*{_YEAR}\s*\) | \b{_YEAR}\s*(?:,|(?=")) | ,(?=\s*["“]) )
    [\s.,"“]* (?=\w[\w-]|a\ )""",
    _FLAGS,
)
_NOT_A_NAME = re.compile(
    r"""\b(?:about|abstract|addend\w+|after\w*|against|an|answers?|antwort|appendix|are|at|author|beyond|book
    |by|case|chapter|clarification|code|comentario|comment\w*|concerns?|contra|correct\w+|corrigend\w+
    |counter\w+|critique|data|dataset|debate|discussion|editor\w*|epilogue|errat\w+|feedback
    |follow-?up|for|foreword|from|hepatitis|highlights?|in|interview|is|kommentar|letters?|meta|myths?
    |news|not|notes?|notice|obituary|of|on|opinion|outlook|paper|part|perspectives?|postscript|preface
    |preview|prologue|protocol|publisher|query|r[ée]ponse|re|reanalysis|rebuttal|rejoinder|replicat\w+
    |replies|reply|report|reprint|reproduc\w+|respon\w+|respuesta|results|retract\w+|review|revisit\w+
    |riposte|sequel|study|summary|supplement\w*|survey|synopsis|the|theory|to|towards?|tutorial|type
    |updates?|via|viewpoint|vitamin|volume|vs|with|withdraw\w+|[ivx]{2,})\b""",
    _FLAGS,
)
# Before a colon, these announce a piece about the work, in English or another language.
_GENRES = """
alert berichtigung con correzione digest focus guideline insight keynote leserbrief podcast point pro remark
remarks replik resenha slides software spotlight stellungnahme video watch
"""
_GENRE = frozenset(_GENRES.split())
# As in GW170817: such a name says what was observed.
_DESIGNATION = re.compile(r"\d{3}")
_CODE = re.compile(r"\b[^\W\d]{2,}\d")
_COMMON_WORD = re.compile(
    r"[a-z]{3,}(?:[st]ions?|ments?|ary|[aei]nces?|sis|ity|ies|ings?|ed|al|ive|isms?|um|ogy)"
)
_LOWER_CASE_WORD = re.compile(r"\b(?!(?:and|et|al|v[ao]n|d[aeiu][lnr]?|l[ae])\b)[a-z]{2}")
_SIGN_OF_NAMES = re.compile(rf"\b[^\W\d]\b|\b[A-Z]{{2}}\b|\bet al\b|{_YEAR}")
# Without an initial, only a given name tells "Jane Smith." from "Second Thoughts."
_GIVEN_NAMES = """
adam alan albert alex alexander ali alice ana andrea andrew ann anna anne anthony barbara ben benjamin bob
brian carl carlos catherine charles chen chris christian christopher claire dan daniel david donald edward
elena elizabeth emily emma eric eva francis frank geoffrey george giovanni hans helen henry hiroshi ian ivan
jack jacob james jan jane jason jean jeff jeffrey jennifer jian jing joe john jonathan jose joseph juan julia
jun karen karl kenneth kevin laura lei li linda lisa luca luis marco margaret maria marie mark martin mary
matthew michael ming mohammad nancy nicholas olga patrick paul peter philip pierre rachel richard robert roger
ruth samuel sara sarah scott sergey simon stefan stephen steven susan thomas tim timothy tom victor walter wei
william xin yang yi yu
"""
_GIVEN = frozenset(_GIVEN_NAMES.split())
_TWO_WORDS_FIRST = re.compile(
    r"\W*(?!v[ao]n |de[lnr] )[^\W\d]{3,} (?=[^\W\d]{2})(?!et |and )(?-i:(?![A-Z]{2}\b))", re.IGNORECASE
)
_MOST_FRONT_WORDS = 10
_INITIAL = re.compile(r"(?<![\w'.-])[^\W\d] ?\.")
_BYLINE_END = re.compile(r"""(?:[:,][\s,."“]*|(?<=\b[^\W\d]\. )[^\W\d][\w'-]+ )(?=\w[\w-]|[aA] )""")
_SENTENCE_END = re.compile(r"\w{3} ?\.")
_LEADING_NAME = re.compile(r"""([^\W\d_][\w+*.-]+) ?(?::| [–—-] )[\s"“]*(?=\w)""")

_TITLE = "Posture changes how people judge risk"


def is_authors(text: str) -> bool:
    return text.rstrip(".")[-2:-1] == " " and bool(_WHOLE_AUTHORS.fullmatch(text))


@rule(
    "Authors",
    "Names with initials or et al. before a title are cut, but not with a word that makes the text a reply.",
    same=[(_TITLE, f"A. Vega and B. Roy. {_TITLE}")],
    different=[(_TITLE, f"Replicating Vega et al. (2019): {_TITLE}")],
)
def without_authors(text: str) -> str:
    authors = _AUTHORS.match(text) if "." in text else None
    return text[authors.end() :] if authors and _may_be_names(authors[0], text) else text


@rule(
    "Likely authors",
    "An opening sentence that only reads as names, such as “Jane Smith.”, is cut on one side only.",
    same=[(_TITLE, f"Jane Smith. {_TITLE}")],
    different=[(_TITLE, f"Rebuttal. {_TITLE}"), (_TITLE, f"Second Thoughts. {_TITLE}")],
)
def without_likely_authors(text: str) -> str:
    start = 0
    while ("." in text or "," in text or "(" in text or '"' in text) and (front := _FRONT.match(text, start)):
        names = text[: front.end()]
        if 2 * len(names) > len(text) or len(re.findall(r"\w+", names)) > _MOST_FRONT_WORDS:
            break
        if not _may_be_names(names, text):
            break
        start = front.end()
    return text[start:]


@rule(
    "Byline",
    "Names with an initial may also end in a comma, a colon or nothing, and are then cut on one side only.",
    same=[(_TITLE, f"A. Vega, Lin Roy: {_TITLE}"), (_TITLE, f"A. Vega {_TITLE}")],
    different=[("Growth in salted meat and fish", "E. coli growth in salted meat and fish")],
)
def after_bylines(text: str) -> list[str]:
    """What is left of `text` for each place where its authors may end."""
    initial = _INITIAL.search(text, 0, 30) if "." in text else None
    rests = []
    for end in _BYLINE_END.finditer(text, initial.end(), len(text) * 2 // 3) if initial else ():
        names, rest = text[: end.end()], text[end.end() :]
        if _SENTENCE_END.search(names) or len(re.findall(r"\w\w+", names)) > _MOST_FRONT_WORDS:
            break
        if _may_be_names(names, text) and (text.islower() or not rest[0].islower()):
            rests.append(rest)
    return rests[-3:]


def _may_be_names(front: str, text: str) -> bool:
    if _NOT_A_NAME.search(front) or _CODE.search(front):
        return False
    words = re.findall(r"\w+", front.lower())
    if not words:
        return True
    if text.islower():
        # Without capitals, there is little else to go by.
        return not _COMMON_WORD.fullmatch(words[0])
    if _LOWER_CASE_WORD.search(front) or any(
        len(word) > 8 and word.endswith(("ing", "ed")) for word in words
    ):
        return False
    if words[0] in _GIVEN:
        return len(words) > 1
    return bool(_SIGN_OF_NAMES.search(front)) and not _TWO_WORDS_FIRST.match(front)


@rule(
    "Leading name",
    "The name of a system or a method is often left out. It is one word that is no common one, it stands on "
    "one side only, and no other name stands before the same words.",
    same=[(_TITLE, f"Slouch: {_TITLE}")],
    different=[
        (_TITLE, f"Correction: {_TITLE}"),
        (f"Slouch: {_TITLE}", f"Stoop: {_TITLE}", _TITLE),
    ],
)
def split_name(text: str) -> tuple[str, str] | None:
    """The name that opens `text`, and the rest."""
    found = _LEADING_NAME.match(text)
    if not found:
        return None
    name = found[1]
    is_coined = name not in (name.title(), name.lower(), name.upper())
    # The lists cannot tell a name from a common word in another alphabet.
    is_common = not name.isascii() or name.lower() in _GENRE or _COMMON_WORD.fullmatch(name.lower())
    if _NOT_A_NAME.search(name) or _DESIGNATION.search(name) or (is_common and not is_coined):
        return None
    return name, text[found.end() :]
