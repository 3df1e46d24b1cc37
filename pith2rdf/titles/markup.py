"""TeX, MathML and HTML in a title, as the plain text that a reader sees.

pylatexenc cuts text at a bare % and drops the macros that it does not know, and either would join works.
"""

import html
import re
import unicodedata

from pith2rdf.titles.patterns import listed, pattern

GREEK = (
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|omicron|pi|rho|varsigma|sigma"
    "|tau|upsilon|phi|chi|psi|omega"
)
"""In the order of Unicode, from α."""
OVERLINE = "\u0305"
ON_THE_LINE, RAISED, LOWERED = "0123456789+-=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"

_LETTERS = {name: chr(ord("α") + place) for place, name in enumerate(GREEK.split("|"))}
_MACROS = {
    **{form + name: letter for name, letter in _LETTERS.items() for form in ("", "var", "up", "text")},
    **{form + name.title(): letter.upper() for name, letter in _LETTERS.items() for form in ("", "var")},
    **dict(entry.split(":") for entry in listed("tex-signs")),
    **dict.fromkeys([*listed("tex-styles"), *"-/!()[]"], ""),
    **dict.fromkeys(["quad", "qquad", "newline", *",;: \\"], " "),
    **{name: f"\\{name} " for name in ("bar", "overline", "tilde", "widetilde")},
}
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328"
_ACCENTS = dict(zip("`'^~=u.\"rHvdck", _COMBINING, strict=True))
# Reference managers, and `export`, write a title's own markup with these.
_ESCAPED_SIGNS = {
    **{"backslash": "\\", "braceleft": "{", "braceright": "}", "less": "<", "greater": ">"},
    **{"asciicircum": "^", "asciitilde": "~"},
}
_ESCAPED_SIGN = pattern(rf"\\text({'|'.join(_ESCAPED_SIGNS)})(?:\{{\}}|(?![a-zA-Z]))|\\([~^])\{{\}}")
_MATHML = pattern(r"<((?:\w+:)?math)\b[^<>]*>(?:(?!<\1).)*?</\1>", re.DOTALL)
_MATHML_TOKEN = pattern(r"<(/?)(?:\w+:)?([a-z][\w-]*)[^<>]*?(/?)>|(.[^<]*)", re.DOTALL)
_MATHML_AS_TEX = {
    **{"msup": "{}^{{{}}}", "msub": "{}_{{{}}}", "msubsup": "{}_{{{}}}^{{{}}}", "mfrac": "{}/{}"},
    **{"annotation": "", "annotation-xml": ""},
}
_SCRIPT_TAG = pattern(
    r"<(?:(sup)|sub|inf)\b[^<>]*>([^<>]*(?:</?[ib]>[^<>]*)*)</(?:su[bp]|inf)>", re.IGNORECASE
)
# Only known tags, since "1<z and z>3" is none.
_TAG = pattern(
    r"""</?(?:\w+:[a-z-]+|[ibup]|em|strong|su[bp]|inf|scp?|tt|span|italic|bold|br|title|tex(?:-math)?|math
        |(?:inline-)?formula|m(?:[inos]|row|su[bp]|text))(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>""",
    re.VERBOSE | re.IGNORECASE,
)
_ACCENTED = pattern(r"\\([`'^~=.\"]|[urHvdck](?![a-zA-Z]))\s*(?:\{\s*\\?([a-zA-Z])\s*\}|\\?([a-zA-Z]))")
_BARRED = pattern(r"\\(bar|overline|tilde|widetilde)([\s{]*)([\w∂]?)")
_FOR_BOOKMARKS = pattern(r"\\texorpdfstring\s*(\{(?:[^{}]|\{[^{}]*\})*\})\s*\{[^{}]*\}")
# A digit before it is set apart, or two and a half would read 21/2.
_FRACTION = pattern(r"(\d?)\$?\\[dt]?frac\s*(\{[^{}]*\}|\w)\s*(\{[^{}]*\}|\w)")
_MACRO = pattern(r"\\(?:([a-zA-Z]+)( *)|([-/!()\[\],;: \\]))")
_SCRIPT = pattern(r"([_^])(?<!\\.) ?(?:\{((?:[^{}]|\{[^{}]*\})*)\}|([-−+]?\d+|[-−+*′°†±∓]))")
_SHIFTS = {"^": str.maketrans(ON_THE_LINE, RAISED), "_": str.maketrans(ON_THE_LINE, LOWERED)}
_SHIFTABLE = pattern(r"[\d+=()*∗′'°†±∓™®.,-]*|st|nd|rd|th|TM")
_SYNTAX = pattern(r"\\([&%#_$\{\}])|[{}$]")


def plain_text(text: str) -> str:
    r"""`text` without markup. An unknown macro leaves its name, and what is raised or lowered stays so.

    >>> plain_text(r"{G\"odel} on $\beta$ decay of <i>W</i>$^-$ in Fe$_3$O$_4$ at $10^{7} T_{c}$ &amp; \foo")
    'Gödel on β decay of W⁻ in Fe₃O₄ at 10⁷ T_c & foo'
    """
    if "\\" in text or "$" in text or "<" in text or "&" in text or "^" in text or "_" in text:
        if "\\" in text:
            text = _ESCAPED_SIGN.sub(lambda found: found[2] or _ESCAPED_SIGNS[found[1]], text)
        text = html.unescape(html.unescape(text)) if ";" in text else text
        text = _from_tags(text) if "<" in text else text
        text = _from_macros(text) if "\\" in text else text
        text = _SCRIPT.sub(_shifted, text) if "^" in text or "_" in text else text
        text = _SYNTAX.sub(lambda found: found[1] or "", text)
        # Crossref's BibTeX spells a tag with macros: $\less$i$\greater$.
        text = _from_tags(text) if "</" in text else text
    elif "{" in text or "}" in text:
        text = text.replace("{", "").replace("}", "")
    text = text if text.isascii() else unicodedata.normalize("NFC", text)
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def _shifted(script: re.Match[str]) -> str:
    """Unicode can raise and lower numbers and signs. Anything else keeps its ^ or _."""
    content = _SCRIPT.sub(_shifted, script[3] or script[2])
    content = _SYNTAX.sub("", content).replace("−", "-").replace("–", "-").strip()
    if _SHIFTABLE.fullmatch(content.replace(" ", "")):
        return content.replace(" ", "").translate(_SHIFTS[script[1]])
    return script[1] + (content if content.isalnum() or len(content) == 1 else f"({content})")


def _from_tags(text: str) -> str:
    text = _MATHML.sub(_from_mathml, text)
    text = _SCRIPT_TAG.sub(lambda found: f"{'^' if found[1] else '_'}{{{found[2]}}}", text)
    return _TAG.sub("", text)


def _from_mathml(formula: re.Match[str]) -> str:
    open_elements: list[list[str]] = [[]]
    for closes, name, is_empty, text in _MATHML_TOKEN.findall(formula[0]):
        if text.strip():
            open_elements[-1].append(OVERLINE if text in ("¯", "‾", "―") else text)
        elif name and not (closes or is_empty):
            open_elements.append(["√"] if name == "msqrt" else [])
        elif closes and len(open_elements) > 1:
            parts = open_elements.pop()
            layout = _MATHML_AS_TEX.get(name, "{}" * len(parts))
            open_elements[-1].append(layout.format(*parts, "", "", ""))
    return "".join(map("".join, open_elements))


def _from_macros(text: str) -> str:
    def expanded(macro: re.Match[str]) -> str:
        name, spaces = macro[1] or macro[3], macro[2] or ""
        # A style that gives each word a capital does not spare the macros.
        shown = _MACROS.get(name, _MACROS.get(name.lower(), name))
        # TeX swallows the space after a macro, but outside a formula authors mean it.
        return shown if shown in "øłßæœåij" else shown + spaces

    text = _FOR_BOOKMARKS.sub(r"\1", text).replace("\\not=", "≠")
    text = _ACCENTED.sub(lambda found: (found[2] or found[3]) + _ACCENTS[found[1]], text)
    text = _FRACTION.sub(lambda found: f"{found[1] and found[1] + ' '}{found[2]}/{found[3]}", text)
    return _BARRED.sub(
        lambda found: found[2].strip() + found[3] + ("\u0303" if "tilde" in found[1] else OVERLINE),
        _MACRO.sub(expanded, text),
    )
