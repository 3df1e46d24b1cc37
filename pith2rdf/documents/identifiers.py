"""Public identifiers in their usual spellings, reduced to one spelling each.

`parse_…` gives what a document's IRIs are made from, and guesses nothing. `clean_…` also takes off the debris
that identifiers gather in PDFs and addresses, and gives what works are compared by.
"""

import html
import re
import unicodedata
from urllib.parse import unquote

ARXIV_DOI_PREFIX = "10.48550/arxiv."

# id = YYMM.NNNN[N] | archive[.SUBJECT]/YYMMNNN, with an optional version
_PLAIN_ARXIV = re.compile(r"\d{4}\.\d{4,5}", re.ASCII)
_ARXIV = re.compile(
    r"(?:arxiv[:.\s]\s*|(?:https?://)?(?:\w+\.)?(?:arxiv\.org/(?:abs|pdf|html)|pith\.science/paper)/)?"
    r"(?:(?P<new>\d{4}\.\d{4,5})|(?P<archive>[a-z]+(?:-[a-z]+)?)(?:\.[a-z-]+)?/(?P<number>\d{7}))"
    r"(?:v\d+)?(?:\.pdf)?/?(?:[?#]\S*|\s*\[[\w.-]+\])?",
    re.ASCII,
)
_DOI_PREFIX = re.compile(r"(?P<url>(?:https?://)?(?:dx\.|www\.)?doi\.org/)|doi:\s*")
# doi = "10." registrant "/" suffix; white space in it means that other text was glued on
_DOI = re.compile(r"10\.[0-9]{4,9}(?:\.[0-9]+)*/[^\s\x00-\x1f\x7f\ufffd]+")
_PITH_NUMBER = re.compile(
    r"(?:PITH:(?:[0-9]{4}:)?|(?:HTTPS?://)?(?:WWW\.)?PITH\.SCIENCE/PITH/)?"
    r"([A-Z2-7]{26})(?:/(?:BUNDLE\.JSON)?)?"
)

_PLAIN_DOI = re.compile(r"10\.\d{4,9}/(?:[a-z]+/)?[a-z\d._-]*[\d.]\d", re.ASCII)
_DOI_START = re.compile(r"""[\s(\[<"'“‘]*(?:doi\b[\s:.]*)*(?:\S*?[/:=])??(?=10\.\d{4})""")
# Around an id: "CoRR abs/", any mirror's address, a subject before a new id, and the year after it
_AROUND_ARXIV_ID = re.compile(
    r"""^[\s(\[<"'“‘]* (?:\S+/(?=abs/))?
      (?:(?:oai|arxiv(?:\.org)?|id|corr|preprint|e-?prints?|abs|pdf)[\s:,/]+)*
      (?:[a-z-]+(?:\.[a-z-]+)?/(?=\d{4}\.\d))?
    | (?<=\d{4}\.)\ (?=\d{4}) | (?<=[\d\]])(?:,\ ?|\ ?\(|\ )(?:19|20)\d\d[).]*$""",
    re.VERBOSE,
)
_TEX_SIGNS = {"underscore": "_", "less": "<", "greater": ">", "endash": "-", "emdash": "-", "slash": "/"}
_TEX = re.compile(
    rf"""\\text({"|".join(_TEX_SIGNS)})\ ? | \\(?:url|doi|allowbreak|-)\ ?
    | \$(?=[<>_\\]) | (?<=[<>_])\$ | [\\{{}}]""",
    re.VERBOSE,
)
# Nobody escapes a letter or a digit, so the % in "50%41" belongs to the DOI.
_PERCENT_ESCAPES = re.compile(r"%(?:2[1-9a-f]|3[a-f]|[57][b-f])|%[c-e][\da-f](?:%[89ab][\da-f])+")
_ENTITY = re.compile(r"&#?\w+;")
_SELECTOR = re.compile("[\u034f\ufe00-\ufe0f]")
# TeX's first font encoding prints < and > as ¡ and ¿.
_LOOK_ALIKES = str.maketrans({**dict.fromkeys("‐‑‒–—―⁃−", "-"), "⁄": "/", "∕": "/", "¡": "<", "¿": ">"})
_TEX_DASH = re.compile(r"(?<=\d)--(?=\d)")
_HAS_DOUBLE_HYPHENS = "10.18260/"
_CLOSING = {")": "(", "]": "[", ">": "<"}
_TAIL = re.compile(
    r"""(?: [\s.,;:!?/&*|`(\["'] | [^\w\0-~\ufffd] | (?<!-)\# | %20 | %0[ad] | </[a-z]+> | \[doi\]
      | [.,;](?:url|(?:pmid|pmcid|arxiv|issn|isbn):\S*) | (?<=\d),(?:19|20)\d\d | /\d{5,9}/[\w.-]+\.pdf
      | (?:[?&][\w.-]+|;jsessionid)=\S* | \?[a-z_]{3,} | (?<!-)\#\.?\w[\w.=:~-]+
      | /(?:abstract|abs|full(?:-?text)?|e?pdf|pdfdirect|epub|html?|xml|meta|summary|references|citedby
           |metrics|download|suppinfo|short|toc|tab-[a-z-]+|(?:figures|tables)(?:/\d+)?
           |(?:asset|suppl_file)/\S+|-/dc\w+)
      | \.(?:abstract|full(?:-text)?|short|long|article-info|supplementary-material|pdf(?:\+html)?|html?)
    )$""",
    re.VERBOSE,
)
_MOST_TAILS = 12
_LONGEST_IDENTIFIER = 1000
# A version at bioRxiv, and the number that follows the DOI in Oxford's, AIP's and MIT's addresses
_PAGE = re.compile(
    r"(10\.1101/[\d.]+)v\d+|(10\.1093/[a-z]+/[a-z]+\d+|10\.1063/\d\.\d+|10\.1162/[a-z]+_[a-z]_\d+)/\d{5,9}"
)

_PLACEHOLDER = re.compile(
    r"""10\.0+/.* | 10\.1145/(?:1122445\.1122456|1234567(?:890?)?(?:\.1234567(?:890?)?)?)
    | 10\.1145/(?:8888888\.7777777|0000001\.0000001) | 10\.4230/(?:lipics|oasics)\.cvit\.2016\.23
    | 10\.1109/access\.20(?:23\.0322000|24\.0429000) | 10\.1109/.*\.(?:doi(?:\.?number)?|1234567)
    | [^/]+/(?: (?:.*[./_-])? (?:x{4,}|n{4,}|y{4,}|z{4,}) (?:[./_-].*)? | (?:.*[./_-])?x{3}
              | .*\.20\d\d\.xx | [xn\#?*./_-]{3,} | 0{5,}(?:\.0+)? | [\W_]*
              | (?:(?:your|insert)[_-]?)?(?:doi|tb[ad]|todo|placeholder)(?:[_-]?here)? )""",
    re.VERBOSE,
)
# These publishers number every work, so a suffix with no digit past the stock opening was cut off.
_NUMBERING_PUBLISHERS = (
    "1001|1002|1006|1007|1016|1017|1021|1029|1037|1038|1039|1051|1056|1063|1073|1074|1080|1083|1086|1088"
    "|1090|1093|1097|1098|1101|1108|1109|1111|1112|1117|1126|1128|1136|1137|1140|1142|1143|1146|1148|1155"
    "|1158|1161|1162|1175|1177|1182|1186|1200|1209|1214|1215|1242|1257|1287|1364|1371|1515|1523|1609|2139"
    "|2307|3389|3390|3847|4007|4230|5194|5281|6084|7554|7717|18653|21468|22331|24963|48550"
)
_CUT_OFF = re.compile(
    rf"""10\.(?:{_NUMBERING_PUBLISHERS})/(?:(?:b?97[89](?:-\d)?|v1|m9)?[a-z()./_-]* | .*[_-])
    | 10\.1103/(?:p|phys[a-z]*|revmod[a-z]*|prx[a-z]*) | 10\.10(?:07|38)/s\d{{5}}
    | 10\.1016/j\.[a-z]+\.\d{{4}} | [^/]+/(?:j|arxiv)""",
    re.VERBOSE,
)
_ENDS_AT_THE_VOLUME = re.compile(
    r"""10\.(?: (?:1007|1038|1186|1140/epj[a-z]*)/s\d{5}(?:-\d{3})? | 1103/(?:phys|revmod)[a-z]+\.\d+
    | (?:1016|1051|1088|3847)/s?\d{4}-\d{3}[\dx](?:\(\d\d\))? | 1111/j\.\d{4}(?:-\d{3}[\dx])?
    | 1007/jhep\d\d(?:\(\d{4}\))? | 1101/20\d\d(?:\.\d\d){0,2} | 48550/arxiv\.\d{4} )""",
    re.VERBOSE,
)


def doi_as_written(text: str) -> str | None:
    """What has the form of a DOI in `text`, in lower case, even if it is a placeholder."""
    doi = text.strip().lower()
    if prefix := _DOI_PREFIX.match(doi):
        doi = doi[prefix.end() :]
        if prefix["url"] and "\ufffd" not in (decoded := unquote(doi)):
            doi = decoded.lower()
    return doi if _DOI.fullmatch(doi) else None


def parse_doi(text: str) -> str | None:
    """The lower-case DOI that `text` spells, if it is one and nothing more.

    >>> parse_doi("https://doi.org/10.1145/ABC"), parse_doi("10.1093/abc. Epub 2011"), parse_doi("10.1016/j.")
    ('10.1145/abc', None, None)
    """
    doi = doi_as_written(text)
    return None if doi is None or is_placeholder(doi) else doi


def is_placeholder(text: str) -> bool:
    """Whether `text` is a template's DOI, or one cut off before the part that names a work.

    >>> is_placeholder("10.1145/nnnnnnn.nnnnnnn"), is_placeholder("10.1103/PhysRevLett.")
    (True, True)
    """
    return _names_nothing(_doi_without_debris(text))


def clean_doi(text: str) -> str | None:
    """The DOI in `text` without debris. The few real DOIs that end in a full stop lose it too.

    >>> clean_doi("(doi:10.1007/978-3-030\\\\_8/abstract)."), clean_doi("10.1000/a(1)")
    ('10.1007/978-3-030_8', '10.1000/a(1)')
    """
    doi = _doi_without_debris(text)
    # Older DOIs, such as the APA's, are written both with two slashes and with one.
    if "//" in doi:
        doi = re.sub(r"^([^/]+)/+", r"\1/", doi)
    return doi if _DOI.fullmatch(doi) and not _names_nothing(doi) else None


def names_a_volume(doi: str) -> bool:
    """Whether a clean DOI was cut off after its journal's code, volume or year.

    >>> names_a_volume("10.1103/physrevd.98"), names_a_volume("10.1103/physrevd.98.030001")
    (True, False)
    """
    return bool(_ENDS_AT_THE_VOLUME.fullmatch(doi))


def _names_nothing(doi: str) -> bool:
    return doi.startswith("10.") and bool(_PLACEHOLDER.fullmatch(doi) or _CUT_OFF.fullmatch(doi))


def _doi_without_debris(text: str) -> str:
    doi = text.lower()
    if len(doi) > _LONGEST_IDENTIFIER:
        return ""
    if _PLAIN_DOI.fullmatch(doi) and "--" not in doi:
        return doi
    doi = _unescaped(doi)
    if start := _DOI_START.match(doi):
        doi = doi[start.end() :]
    prefix, slash, suffix = doi.partition("/")
    if "--" in suffix and not doi.startswith(_HAS_DOUBLE_HYPHENS):
        suffix = _TEX_DASH.sub("-", suffix)
    doi = prefix + slash + _without_tail(suffix)
    return page[1] or page[2] if (page := _PAGE.fullmatch(doi)) else doi


def _unescaped(text: str) -> str:
    """Escapes may be nested, as in an address that was copied into BibTeX."""
    for _ in range(3):
        before = text
        text = _TEX.sub(lambda found: _TEX_SIGNS.get(found[1], ""), text)
        text = _PERCENT_ESCAPES.sub(lambda found: unquote(found[0]), text)
        text = _ENTITY.sub(lambda found: html.unescape(found[0]), text)
        if text == before:
            break
    if text.isascii():
        return text
    visible = "".join(letter for letter in _SELECTOR.sub("", text) if unicodedata.category(letter) != "Cf")
    return unicodedata.normalize("NFKC", visible).translate(_LOOK_ALIKES).lower()


def _without_tail(text: str) -> str:
    for _ in range(_MOST_TAILS):
        last = text[-1:]
        if last in _CLOSING and text.count(last) > text.count(_CLOSING[last]):
            text = text[:-1]
        elif tail := _TAIL.search(text):
            text = text[: tail.start()]
        else:
            break
    return text


def parse_arxiv_id(text: str) -> str | None:
    """The arXiv id, without its version, that an id, address or arXiv DOI spells.

    >>> parse_arxiv_id("arxiv.org/pdf/2506.20807v2.pdf"), parse_arxiv_id("10.48550/arXiv.math.GT/0309136")
    ('2506.20807', 'math/0309136')
    """
    if _PLAIN_ARXIV.fullmatch(text):
        return text
    doi = doi_as_written(text)
    found = _ARXIV.fullmatch(doi.removeprefix(ARXIV_DOI_PREFIX) if doi else text.strip().lower())
    return (found["new"] or f"{found['archive']}/{found['number']}") if found else None


def clean_arxiv_id(text: str) -> str | None:
    """The arXiv id in `text` without debris. Numbers had four digits until 2015, so a fifth is padding.

    >>> clean_arxiv_id("CoRR abs/1412.00123,"), clean_arxiv_id("10.48550/arXiv.2001.00456.")
    ('1412.0123', '2001.00456')
    """
    found = parse_arxiv_id(text)
    if not found and len(text) <= _LONGEST_IDENTIFIER:
        rest = _AROUND_ARXIV_ID.sub("", _unescaped(text.lower()))
        found = parse_arxiv_id(clean_doi(text) or _without_tail(rest))
    if found and len(found) == 10 and found < "1501" and found[5] == "0":
        return found[:5] + found[6:]
    return found


def plain_arxiv_id(checked: str) -> str:
    return parse_arxiv_id(checked) or checked


def year_in_arxiv_id(arxiv_id: str) -> int:
    year = int(arxiv_id.rpartition("/")[2][:2])
    return year + (1900 if year > 90 else 2000)


def parse_pith_number(text: str) -> str | None:
    """The 26-character suffix of a Pith Number, given whole, bare or as an address."""
    found = _PITH_NUMBER.fullmatch(text.strip().upper())
    return found[1] if found else None
