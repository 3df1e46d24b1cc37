"""One title for each work: its own, else the cleanest that is cited, with the debris taken off."""

import re
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING
from unicodedata import normalize

from pith2rdf.titles.fronts import without_authors
from pith2rdf.titles.glued import without_venue
from pith2rdf.titles.marks import CUES, split_mark
from pith2rdf.titles.markup import plain_text

if TYPE_CHECKING:
    from pith2rdf.linking.workspace import Row, Workspace

# A formula without braces stays as it is, as in arXiv's own titles.
_UNREADABLE_MARKUP = re.compile(
    r"""\\[^{}\s]*[{}]|[$^_]\{|\{\$|\{\\|<(?:\w+:)?math\b|\\["'`^~][a-zA-Z]|&#?\w+;"""
    r"|</(?:[ib]|em|su[bp]|scp|inf|italic)>"
)
# From PDFs: ligatures, soft hyphens, and an accent that stands before its letter (Schr¨odinger)
_LIGATURE = re.compile("[ﬀ-ﬆ]")
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_LOOSE_ACCENT = re.compile(r"(?<=[^\W\d])([¨´ˆ˜ˇ])([aeiouı]|(?<=ˇ)[crsz]|(?<=˜)n)")
# BibTeX's braces protect letters; others are text.
_PROTECTED = re.compile(r"\{(?=[^{}]*[^\W\d_{}]) ?([^{}]*?) ?\}")
_QUOTED = re.compile(r"""(?:["“‘]|``)([^"“”‘]+)(?:["”’]|'')""")
# The full stop of an abbreviation or an ellipsis stays.
_TRAILING = re.compile(r"(?:[,;:]|(?<![.\s][\w.])(?<!\betc)(?<!\bal)(?<!\.)\.)$")
_BREAK = re.compile(r"\b([^\W\d_]+)- (?=([^\W\d_]+)|\d)")
# A hyphen before one of these is suspended, as in "pre- and post-training", or is a dash.
_STAND_APART = frozenset({"and", "or", "nor", "to", "versus", "vs", "und", "A", "An", "The"})

# Of a paper's own titles, the newest. Then the group's other own titles, such as those of a catalogue.
_TITLES = r"""
CREATE TABLE own_titles AS
SELECT iri, arg_min(text, (-as_of, text)) AS label FROM own WHERE trim(text) != '' GROUP BY iri;

CREATE TABLE cited_titles AS
SELECT target, title, text, count(DISTINCT citing) AS citers, bool_or(citing IS NULL) AS is_own,
       bool_or(trusted) AS trusted, min(doubt) AS doubt
FROM mentions JOIN members USING (work) JOIN titles USING (title)
WHERE target NOT IN (SELECT work FROM works JOIN own_titles USING (iri)) GROUP BY ALL;
"""
_UNTIDY = rf"""
SELECT DISTINCT title, text FROM cited_titles WHERE regexp_matches(
    text, '(?i)[^\pL\pN :''/+-]|[ﬀ-ﬆˆˇ]|^ |[ :]$|  |{"|".join(CUES)}|arxiv|proceedings'
)
"""
# The wording that most papers cite, then its least damaged spelling.
_CHOOSE = r"""
CREATE TABLE best AS
SELECT target, label, is_own FROM (
    SELECT *, sum(citers) OVER (
        PARTITION BY target, lower(regexp_replace(label, '[^\pL\pN]+', '', 'g'))
    ) AS votes
    FROM (SELECT cited_titles.*, coalesce(tidy, text) AS label
          FROM cited_titles LEFT JOIN tidied USING (title))
    WHERE trim(label) != ''
)
QUALIFY row_number() OVER (
    PARTITION BY target
    ORDER BY NOT is_own, NOT trusted, title NOT IN (SELECT title FROM readings), votes DESC,
             length(string_split(label, '- ')), regexp_matches(label, '[\\$<\x{FFFD}]'),
             label IN (lower(label), upper(label)), label != text, citers DESC, doubt, label
) = 1;

CREATE TABLE broken AS SELECT target, label FROM best WHERE contains(label, '- ') AND NOT is_own;
"""
_WHOLE_WORDS = r"""
SELECT DISTINCT word FROM (SELECT unnest(regexp_extract_all(lower(text), '\pL+')) AS word FROM titles)
SEMI JOIN (
    SELECT replace(unnest(regexp_extract_all(lower(label), '\pL+- \pL+')), '- ', '') AS word FROM broken
) USING (word)
"""
_BROKEN = """
SELECT target, label, lower(string_agg(text, '\n')) FROM broken JOIN cited_titles USING (target) GROUP BY ALL
"""
_LABELS = """
CREATE TABLE labels AS
SELECT target, coalesce(whole, label) AS label FROM best LEFT JOIN mended USING (target);

DROP TABLE cited_titles; DROP TABLE tidied; DROP TABLE best; DROP TABLE broken; DROP TABLE mended;
"""


def tidy(title: str, cut_mark: bool = True) -> str:
    """A cited title without its markup, mark, authors, venue, quotation marks and closing punctuation.

    >>> tidy("RETRACTED: Are {GPUs} fast? In Proc. OSDI, 2018"), tidy("“Made in the U.S.,”")
    ('Are GPUs fast?', 'Made in the U.S.')
    """
    plain = plain_text(title) if _UNREADABLE_MARKUP.search(title) else " ".join(title.split())
    if not plain.isascii():
        plain = _retyped(plain)
    while "{" in plain and (freed := _PROTECTED.sub(r"\1", plain)) != plain:
        plain = freed
    whole = without_authors(split_mark(plain)[0] if cut_mark else plain)
    text = without_venue(whole)[0] or whole
    if whole.startswith(("?", "!"), len(text)):
        text += whole[len(text)]
    text = _unclosed(text)
    if quoted := _QUOTED.fullmatch(text) or _QUOTED.fullmatch(text + '"'):
        text = _unclosed(quoted[1])
    return text or plain or title.strip()


def _retyped(text: str) -> str:
    """
    >>> _retyped("Eﬃcient Schr¨odinger solv\\xaders")
    'Efficient Schrödinger solvers'
    """
    text = _LIGATURE.sub(lambda found: normalize("NFKC", found[0]), text.replace("\N{SOFT HYPHEN}", ""))
    return _LOOSE_ACCENT.sub(
        lambda found: normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]]), text
    )


def _unclosed(text: str) -> str:
    return _TRAILING.sub("", text.strip(" ,;:")).strip(" ,;:")


def mend(title: str, in_group: str, in_corpus: Container[str]) -> str:
    """`title` without the breaks of its lines. A hyphen goes only where the word is seen whole.

    >>> mend("Pre- and post- hoc learn- ing", "", {"learning"})
    'Pre- and post-hoc learning'
    """

    def mended(found: re.Match[str]) -> str:
        start, end = found[1], found[2] or ""
        if f"{start}-{end}".lower() in in_group.replace("- ", "\n"):
            return f"{start}-"
        if end and (start + end).lower() in in_corpus:
            return start
        return found[0] if end in _STAND_APART else f"{start}-"

    return _BREAK.sub(mended, title)


def choose_labels(space: "Workspace", cut_marks: bool) -> None:
    """Leave the papers' titles in `own_titles`, and in `labels` one for each other group that has any."""
    space.run(_TITLES)
    tidied = ((title, tidy(text, cut_marks)) for title, text in space.rows(_UNTIDY))
    space.fill("tidied", tidied, title="INTEGER", tidy="VARCHAR")
    space.run(_CHOOSE)
    space.fill("mended", _mended(space), target="INTEGER", whole="VARCHAR")
    space.run(_LABELS)


def _mended(space: "Workspace") -> Iterator["Row"]:
    in_corpus = {word for (word,) in space.rows(_WHOLE_WORDS)}
    for target, label, in_group in space.rows(_BROKEN):
        yield target, mend(label, in_group, in_corpus)
