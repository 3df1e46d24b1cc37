"""TeX, MathML and HTML in a title, as the plain text that a reader sees.

pylatexenc cuts text at a bare % and drops the macros that it does not know, and either would join works.
"""

import html
import re
import unicodedata

from pith2rdf.titles.rules import rule

GREEK = (
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|omicron|pi|rho|varsigma|sigma"
    "|tau|upsilon|phi|chi|psi|omega"
)
"""In the order of Unicode, from α."""
OVERLINE = "\u0305"

_SIGNS = {
    "to rightarrow longrightarrow textrightarrow": "→",
    "leftrightarrow": "↔",
    "pm textpm": "±",
    "mp": "∓",
    "times texttimes": "×",
    "ast star textasteriskcentered": "*",
    "prime": "′",
    "lt textless": "<",
    "gt textgreater": ">",
    "le leq leqslant": "≤",
    "ge geq geqslant": "≥",
    "lesssim": "≲",
    "gtrsim": "≳",
    "ll": "≪",
    "gg": "≫",
    "ne neq": "≠",
    "sim textasciitilde": "∼",
    "approx simeq": "≈",
    "infty": "∞",
    "sqrt surd": "√",
    "circ degree textdegree": "°",
    "cdot": "·",
    "odot sun": "⊙",
    "otimes": "⊗",
    "oplus earth": "⊕",
    "rtimes": "⋊",
    "ltimes": "⋉",
    "cong": "≅",
    "forall": "∀",
    "exists": "∃",
    "notin": "∉",
    "setminus": "∖",
    "mapsto": "↦",
    "aleph": "ℵ",
    "parallel": "∥",
    "vee": "∨",
    "partial": "∂",
    "sum": "∑",
    "prod": "∏",
    "int": "∫",
    "in": "∈",
    "subset subseteq": "⊂",
    "cup": "∪",
    "cap": "∩",
    "wedge": "∧",
    "equiv": "≡",
    "propto": "∝",
    "perp bot": "⊥",
    "langle": "⟨",
    "rangle": "⟩",
    "vert mid lvert rvert textbar": "|",
    "flat": "♭",
    "sharp": "♯",
    "textonehalf": "½",
    "nabla": "∇",
    "dagger dag": "†",
    "ell": "ℓ",
    "hbar": "ℏ",
    "ldots dots cdots": "…",
    "textendash": "–",
    "textemdash": "—",
    "textquoteright textquotesingle": "’",
    "textquoteleft": "‘",
    "textquotedblleft": "“",
    "textquotedblright": "”",
    "texttrademark": "™",
    "textregistered": "®",
    "quad qquad newline": " ",
}
_STYLES = (
    "emph em it bf rm sc sf tt sl cal bm boldsymbol boldmath bold Bbb frak text mbox hbox ensuremath "
    "operatorname left right big Big displaystyle scriptstyle protect relax xspace url textit textbf textsc "
    "texttt textrm textsf textsl textup textnormal textsubscript mathrm mathbf mathit mathsf mathtt mathcal "
    "mathbb mathfrak mathscr mathnormal itshape bfseries scshape ce hat widehat vec dot ddot mathring ion"
)
_LETTERS = {name: chr(ord("α") + place) for place, name in enumerate(GREEK.split("|"))}
_MACROS = {
    **{variant + name: letter for name, letter in _LETTERS.items() for variant in ("", "var", "up", "text")},
    **{
        variant + name.title(): letter.upper() for name, letter in _LETTERS.items() for variant in ("", "var")
    },
    **{name: sign for names, sign in _SIGNS.items() for name in names.split()},
    **dict.fromkeys([*_STYLES.split(), *"-/!()[]"], ""),
    **dict.fromkeys(",;: \\", " "),
    **{"o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "i": "i", "j": "j", "ss": "ß"},
    **{"ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "aa": "å", "AA": "Å"},
}
_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdck",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
        strict=True,
    )
)

# Reference managers, and `export`, write a title's own markup with these.
_ESCAPED_SIGNS = {
    **{"backslash": "\\", "braceleft": "{", "braceright": "}", "less": "<", "greater": ">"},
    **{"asciicircum": "^", "asciitilde": "~"},
}
_ESCAPED_SIGN = re.compile(rf"\\text({'|'.join(_ESCAPED_SIGNS)})(?:\{{\}}|(?![a-zA-Z]))")
_HAS_MARKUP = re.compile(r"[\\${}<&^]|_[\d(]")
_ANNOTATION = re.compile(r"<((?:\w+:)?annotation(?:-xml)?)\b[^<>]*>.*?</\1>", re.DOTALL)
_MATHML = re.compile(r"<((?:\w+:)?math)\b[^<>]*>.*?</\1>", re.DOTALL)
_MATHML_STRUCTURES = [
    (re.compile(pattern), tex)
    for pattern, tex in [
        (r"(?<=>)\s+(?=<)|(?:(?<=<)|(?<=</))\w+:", ""),
        (r"<msqrt\b[^<>]*>", "√"),
        (r"<mfrac\b[^<>]*>((?:<\w+>)+[^<>]*(?:</\w+>)+)", r"\1/"),
        (r"[¯‾―_](?=(?:</\w+>)*</mover>)", OVERLINE),
        (r"[-−](?=(?:</\w+>)*</msu(?:bsu)?p>)", "⁻"),
    ]
]
# Only known tags, since "1<z and z>3" is none.
_TAG = re.compile(
    r"""</?(?:\w+:[a-z-]+|[ibup]|em|strong|su[bp]|inf|scp?|tt|span|italic|bold|br|title|tex(?:-math)?|math
        |(?:inline-)?formula|semantics|none|m(?:[inos]|row|su[bp]|subsup|text|frac|sqrt|over|under|style|space
        |fenced|padded|multiscripts|prescripts))(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>""",
    re.VERBOSE | re.IGNORECASE,
)
_ACCENTED = re.compile(r"\\([`'^~=.\"]|[urHvdck](?![a-zA-Z]))\s*(?:\{\s*\\?([a-zA-Z])\s*\}|\\?([a-zA-Z]))")
_BARRED = re.compile(r"\\(bar|overline|tilde|widetilde)(?![a-zA-Z])[\s{]*([\w∂])")
_FOR_BOOKMARKS = re.compile(r"\\texorpdfstring\s*(\{(?:[^{}]|\{[^{}]*\})*\})\s*\{[^{}]*\}")
_FRACTION = re.compile(r"\\[dt]?frac\s*(\{[^{}]*\}|\w)\s*(\{[^{}]*\}|\w)")
_MACRO = re.compile(r"\\(?:([a-zA-Z]+)( *)|([-/!()\[\],;: \\]))")
_RAISED_MINUS = re.compile(r"(?:\^|<sup>|\\textsuperscript)[\s{]*([*′]?)[\s{]*[-−–]")
_SYNTAX = re.compile(r"\\textsuperscript|\\([&%#_$\{\}])|[{}$^]|(?<=\S)_|_(?=[\d{])")


@rule(
    "Markup",
    "TeX, MathML and HTML are read as the text that they show, and a Greek letter as its name.",
    same=[(r"Search for $\beta$ decay in Fe$_3$O$_4$", "Search for β decay in Fe<sub>3</sub>O<sub>4</sub>")],
    different=[(r"Search for $\beta$ decay in iron", r"Search for $\alpha$ decay in iron")],
)
def plain_text(text: str) -> str:
    r"""`text` without markup. An unknown macro leaves its name.

    >>> plain_text(r"{G\"odel} on $\beta$ decay of <i>W</i>$^-$ in Fe$_3$O$_4$ &amp; \foo")
    'Gödel on β decay of W⁻ in Fe3O4 & foo'
    """
    if _HAS_MARKUP.search(text):
        if "\\text" in text:
            text = _ESCAPED_SIGN.sub(lambda found: _ESCAPED_SIGNS[found[1]], text)
        text = html.unescape(html.unescape(text)) if ";" in text else text
        if "math" in text:
            text = _MATHML.sub(_from_mathml, text)
        if "\\" in text:
            text = _from_macros(text)
        text = _TAG.sub("", _RAISED_MINUS.sub(r"\1⁻", text))
        text = unicodedata.normalize("NFC", _SYNTAX.sub(r"\1", text))
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def _from_mathml(formula: re.Match[str]) -> str:
    text = _ANNOTATION.sub("", formula[0])
    for pattern, tex in _MATHML_STRUCTURES:
        text = pattern.sub(tex, text)
    return text


def _from_macros(text: str) -> str:
    def expanded(macro: re.Match[str]) -> str:
        name, spaces = macro[1] or macro[3], macro[2] or ""
        if name in ("bar", "overline", "tilde", "widetilde", "textsuperscript"):
            return macro[0]
        known = _MACROS.get(name)
        # TeX swallows the space after a macro, but outside a formula authors mean it.
        return (
            name + spaces if known is None else known + (spaces if known and known not in "øłßæœåij" else "")
        )

    text = _FOR_BOOKMARKS.sub(r"\1", text).replace("\\not=", "≠")
    text = _ACCENTED.sub(lambda found: (found[2] or found[3]) + _ACCENTS[found[1]], text)
    text = _MACRO.sub(expanded, _FRACTION.sub(r"\1/\2", text))
    return _BARRED.sub(lambda found: found[2] + ("\u0303" if "tilde" in found[1] else OVERLINE), text)
