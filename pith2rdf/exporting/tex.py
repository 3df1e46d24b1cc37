"""Text as the value of a BibTeX field, which pdfLaTeX, pandoc and Zotero must all read.

Characters beyond ASCII stay as they are, since Zotero's importer reads only some of TeX's names for them.
A preamble then tells pdfLaTeX how to print those that it does not know.
"""

import re
import unicodedata
from functools import cache
from itertools import accumulate

_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#%&_{}"},
    # Without the braces, Zotero takes two dollars for mathematics.
    **{"$": r"{\$}", "^": r"\^{}", "~": r"\~{}", "<": "$<$", "\\": r"\textbackslash{}"},
}
# BibTeX counts a brace even after a backslash. pandoc drops these names, so they are a last resort.
_SIGNS_IF_UNBALANCED = _SIGNS | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
_SIGN = re.compile(f"[{re.escape(''.join(_SIGNS))}]")
_LIGATURE = re.compile(r"([-'`,])(?=\1)|([!?])(?=[!?`])")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")
# Characters that pdfLaTeX may not know or may misprint, and the signs that spoil an address
NEEDS_PREAMBLE = re.compile(r"([^\0-\x7f]|[>|])|^  (?:doi|url) = (?=.*[%#_&~^$])", re.MULTILINE)
# The letters that every font encoding has
_PLAIN_LETTER = re.compile(r"""\{?(\\(?:[`'^~=."]\\?\w|[uvrHcdb]\{\\?\w\}|ss|ae|AE|oe|OE|[oOlLi]))\}?""")
# LaTeX knows these and the letters with an ogonek, but stops at them in its default font encoding.
_NOT_IN_OT1 = {
    **{"«": "``", "»": "''", "‹": "`", "›": "'", "„": ",,", "‚": ",", "˛": ""},
    **{"ð": "d", "Ð": "D", "đ": "d", "Đ": "D", "þ": "th", "Þ": "Th", "ŋ": "ng", "Ŋ": "Ng"},
}
_OGONEK = "\u0328"
_STAND_INS = {"−": r"\ensuremath{-}", "⁄": "/"}
# Without the package latexsym, the names that are left out here are defined, but only as errors.
_IN_MATHEMATICS = re.compile(
    r"\\ensuremath\{(\\(?!(?:mho|Join|Box|Diamond|leadsto|sqsu[bp]set|(?:un)?[lr]hd)\})[A-Za-z]+)\}"
)

# \pithnew and \pithOT define a character. \pithsigns makes > and | print as themselves in the bibliography,
# and \pithverbatim prints a DOI or an address where the package url is not loaded.
# A citation may print a name before the bibliography is read, so each definition goes to the .aux file too.
# "^^40" is "@", which would start an entry for Zotero.
_MACROS = r"""
\def\pithdo#1{#1\immediate\write\csname ^^40auxout\endcsname{\unexpanded{#1}}}
\def\pithset#1#2{\pithdo{\expandafter\gdef\csname u8:\detokenize{#1}\endcsname{#2}}}
\def\pithnew#1#2{\ifcsname u8:\detokenize{#1}\endcsname\else\pithset{#1}{#2}\fi}
\def\pithOT#1#2{\ifcsname ver^^40fontenc.sty\endcsname\pithnew{#1}{#2}\else\pithset{#1}{#2}\fi}
\def\pithsign#1#2{\begingroup\lccode`\~=`#1\lowercase{\endgroup\def~}{\ifmmode\string#1\else#2{}\fi}\catcode
`#1=13 }
\ifdefined\AddToHook\AddToHook{env/thebibliography/begin}{\pithsigns}\fi
\def\pithsigns{\pithsign>\textgreater\pithsign|\textbar}
\def\pithverbatim{\begingroup\def\do##1{\catcode`##1=12 }\do\%\do\#\do\_\do\&\do\~\do\^\do\$\pithtype}
\def\pithtype#1{\texttt{#1}\endgroup}
\ifdefined\urlstyle\else\providecommand\url{\pithverbatim}\providecommand\doi{doi: \pithverbatim}\fi
"""


def tex(text: str) -> str:
    r"""The text, which prints as it stands.

    >>> print(tex("50% of $x$ < Go\u0308del"))
    50\% of {\$}x{\$} $<$ Gödel
    """
    depths = [0, *accumulate(1 if brace == "{" else -1 for brace in re.findall("[{}]", text))]
    spellings = _SIGNS if min(depths) == depths[-1] == 0 else _SIGNS_IF_UNBALANCED
    words = _CONTROL.sub("", " ".join(unicodedata.normalize("NFC", text).split()))
    return _LIGATURE.sub(r"\g<0>{}", _SIGN.sub(lambda found: spellings[found[0]], words))


def tex_name(name: str) -> str:
    r"""A name, with TeX's own accents, by which BibTeX sorts it and takes its initials.

    >>> print(tex_name("Éva Łoś"))
    {\'E}va {\L }o{\'s}
    """
    return "".join(map(_accented, tex(name)))


@cache
def _encoded(character: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    return character if character.isascii() else str(unicode_to_latex(character, unknown_char_warning=False))


def _accented(letter: str) -> str:
    if not (plain := _PLAIN_LETTER.fullmatch(_encoded(letter))):
        return letter
    # Zotero knows these two only with the space.
    return f"{{{plain[1]}{' ' if letter in 'Łł' else ''}}}"


def preamble(needs: set[str]) -> str:
    """For what `NEEDS_PREAMBLE` found in the entries."""
    definitions = ""
    for character in sorted(needs - {"", ">", "|"}):
        lacks_glyph = character in _NOT_IN_OT1 or _OGONEK in unicodedata.normalize("NFD", character)
        definitions += f"\\pith{'OT' if lacks_glyph else 'new'}{{{character}}}{{{_stand_in(character)}}}\n"
    return f"@preamble{{{{{_MACROS}{definitions}}}}}\n" if needs else ""


def _stand_in(character: str) -> str:
    """The nearest that LaTeX prints without a package, or a question mark."""
    if character.isascii():
        return tex(character)
    if (known := (_STAND_INS | _NOT_IN_OT1).get(character)) is not None:
        return known
    if re.fullmatch("[A-Za-z']+", encoded := _encoded(character)):
        return encoded
    if symbol := _IN_MATHEMATICS.fullmatch(encoded):
        return rf"\ifdefined{symbol[1]}{symbol[0]}\else?\fi"
    if (category := unicodedata.category(character)) in ("Mn", "Cf", "Pd"):
        return "-" if category == "Pd" else ""
    if (parts := unicodedata.normalize("NFKD", character)) == character:
        return "?"
    plain = _accented(unicodedata.normalize("NFC", parts[:2])[0])
    text = plain if len(plain) > 1 else "".join(map(_stand_in, parts))
    raised = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
    return f"{raised.get(unicodedata.decomposition(character).partition(' ')[0], '')}{{{text}}}"
