"""The one normaliser of titles: what is left when nothing that depends on the typist remains."""

import re
import unicodedata
from typing import Any

from pith2rdf.titles.markup import GREEK, LOWERED, ON_THE_LINE, OVERLINE, RAISED, plain_text
from pith2rdf.titles.patterns import pattern

LONGEST_TITLE = 1000
"""Text this long is a passage of the paper. Only its start is kept, and it matches nothing."""

MINUS, STAR, PRIME, POINT, SHARP = "−∗′․♯"
"""Stand-ins for the - * ' . and # that carry meaning, while the others are taken out."""
TILDE = "\u0360"

_SPELLED = {
    **{chr(ord("α") + place): name.removeprefix("var") for place, name in enumerate(GREEK.split("|"))},
    **{"ø": "o", "ł": "l", "ı": "i", "đ": "d", "æ": "ae", "œ": "oe", "&": " and ", "→": " to ", "×": "x"},
    **{"≤": "<=", "⩽": "<=", "≲": "<=", "≥": ">=", "⩾": ">=", "≳": ">=", "≪": "<<", "≫": ">>", "≠": "≠"},
    **{"∞": "infinity", "√": " sqrt ", OVERLINE: "bar", "±": "±", "∓": "∓", "+": "+", "<": "<", ">": ">"},
    **{MINUS: "-", STAR: "*", "♭": "flat", TILDE: "tilde", PRIME: "'", POINT: ".", SHARP: "#"},
    **{sign: sign for sign in "∂∇∀∃∈∉⊂∪∩∧∨⊗⊕⊙⊥∥⋊⋉♀♂"},
    **dict.fromkeys("¨´¸ˇ˘˜ˆ™®\N{ARABIC TATWEEL}", ""),
}
_LOOK_ALIKES = str.maketrans(
    {
        **dict(zip(RAISED + LOWERED, ON_THE_LINE * 2, strict=True)),
        **{old: new for olds, new in [("‐‑‒–−", "-"), ("’′ʹʼ", "'"), ("∗⋆★＊", "*")] for old in olds},
        **{"″": "''", "＋": "+", "＜": "<", "＞": ">", "⁻": MINUS, POINT: ".", SHARP: "#", "℡": "tel"},
        **{"µ": "μ", "∆": "Δ", "☉": "⊙", "⊆": "⊂", "‖": "∥"},
    }
)

# A symbol is a letter that stands alone, as the W of "W boson", or a Greek one however it is written.
_SYMBOL = rf"(?:(?<![^\W\d])[^\W\d_]|[α-ωΑ-Ω{OVERLINE}]|\b(?i:{GREEK}))"
_COMPOUND_END = (
    r"(?:(?i:\w+(?:ed|ing|en)|like|type|free|aware|specific|dependent|rays?|means|trees?|body|dimensional"
    r"|matrix|seq|waves?|branes?|(?<=\b[BT]-\ )cells?)\b|(?:and|or)\ \w-\w)"
)
# A line breaks in "nu- merical" and "chi- ral", so a charge in small letters shows only by what follows.
_AFTER_A_CHARGE = (
    rf"(?:(?i:and|or|at|in|to|from|with|(?:boson|meson|baryon|hyperon|lepton|decay|pair|collision|ion|beam|atom)s?|production"
    rf"|scattering|capture|{GREEK})\b|[^\W\d][+{MINUS}\d\s-]|→)"
)
_QUOTED = pattern(r"(?<![^\s(\[])[`‘']+(?=\w)([^`‘']*(?:'\w[^`‘']*)?)(?<=\S)'+(?!\w)")
_SIGNS: list[tuple[str, re.Pattern[str], Any]] = [
    (needed, pattern(source, re.VERBOSE), sign)
    for needed, source, sign in [
        ("->", r"-+>", "→"),
        ("!=", r"!=", "≠"),
        ("<=", r"<=", "≤"),
        (">=", r">=", "≥"),
        ("+", r"\+/-|\+-(?=[\s\d])", "±"),
        # Google Scholar writes La1. 85, and The Lancet 1·5.
        (".", r"\.(?<=\d\.)(?:(?<!\d{3}\.)\ )?(?=\d)", POINT),
        ("·", r"·(?<=\d·)\ ?(?=\d)", POINT),
        ("#", r"\#(?:(?<=\b[^\W\d_]\#)(?!\w)|(?<!\w\#)(?=[A-Z]))", SHARP),
        (
            "'",
            rf"(?=\w{{0,8}}+\W?')({_SYMBOL}(?<!\b[dlDLoO])|(?<![\w{POINT}])\d)'('?)(?![^\W\d_]|\ s\b)",
            lambda found: found[1] + PRIME * (1 + len(found[2])),
        ),
        # K*, K(892)*, and a short name that the title goes on after: RRT*. Any other star is a footnote's.
        (
            "*",
            rf"({_SYMBOL}\d?(?:\(\d+\))?\ ?\(?|\b[A-ZΑ-Ω](?:[a-z]|\d+)|(?<!\S)(?=\*-\w)"
            rf"|\b\w{{2,4}}(?=\*+[\s+{MINUS}-]*[\w(→])|\b[A-Z]{{2,3}}(?=\*:))(\*+)",
            lambda found: found[1] + STAR * len(found[2]),
        ),
        # The second of a pair of charges, or the first: e+e-, HR-/HER2+
        ("+", r"(\+[ /]?(?:[^\W\d_]{1,2}|tau))-(?![a-z]{4})", rf"\1{MINUS}"),
        ("+", rf"({_SYMBOL}|{STAR})-(?=[^\W\d_]{{1,2}}\+)", rf"\1{MINUS}"),
        ("-", rf"-(?:(?<=[\w{STAR}(/]-)(?=[/)\]])|(?<=/-)(?!\w))", MINUS),
        (
            "-",
            rf"""(?=[^\s-]{{1,9}}+-(?!\w))
            ( (?<![^\W\d])[A-Z] | [α-ωΑ-Ω{OVERLINE}{STAR}] | \b(?:[A-Z][A-Za-z]*\d+|Rh|Cl)
                | \b[A-Z]{{2,4}}(?=-\ [A-Z]?[a-z]) | {_SYMBOL}(?=-(?:\ {_AFTER_A_CHARGE}|(?!\ ))) )
            -(?=[,:;→]|\.?$|\ (?!{_COMPOUND_END}|\d))""",
            rf"\1{MINUS}",
        ),
        # A negative number, or a unit's power
        ("-", r"-(?=\d)(?:(?<![^\s(=<>≤≥]-)(?<!\d\s-)|(?<=\b(?:[fpn]b|[ck]m|yr)-)|(?<=\b[ms]-))", MINUS),
    ]
]
_HAS_SIGN = pattern(r"[+*#'<>.·=-](?<![.-](?=[a-zA-Z]))(?<!\.(?! ?\d))(?<![A-Z]-(?=\d))(?<![a-z]{3}'(?=s ))")
# After a single capital, a word goes on only where the next word has a capital too, or there is none.
_SURELY_BROKEN_WORD = pattern(
    rf"""-\ (?=[a-z]) (?: (?<=\b[afiot]-\ )
    | (?:(?<=[a-z]{{2}}-\ ) | (?<=[A-Z]-\ )(?=[a-z]+(?:\W+[A-Z]|$))) (?!{_AFTER_A_CHARGE}) )""",
    re.VERBOSE,
)
_BROKEN_WORD = pattern(r"- (?<=[a-zA-Z]- )(?=[a-z])")
_BAR = pattern(r"(?<=[b-df-hj-np-tv-xzα-ω∂])(?:\u0304|\ ?¯)", re.IGNORECASE)
_TILDE = pattern(r"(?<=[b-df-hj-mp-tv-xzα-ω])\u0303", re.IGNORECASE)


class _Folding(dict[int, str]):
    """For `str.translate`: what each character leaves in a word, worked out when it is first met."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        kind = unicodedata.category(letter)
        plain = unicodedata.normalize("NFKD", letter).casefold()
        if "\u0300" <= letter <= "\u036f" or kind == "Cf":
            folded = ""
        elif kind[0] not in "LMN":
            folded = " "
        else:
            # Outside the block of accents, a combining mark is a vowel or makes another letter.
            folded = letter if plain == letter else unicodedata.normalize("NFC", plain.translate(self))
        self[code] = folded
        return folded


_FOLDING = _Folding(str.maketrans(_SPELLED))
# Bytes are translated several times as fast as text. Of ASCII, only & folds to more than one byte.
_BYTE_FOLDING = bytes(ord(_FOLDING[code][0]) for code in range(128)).ljust(256)


def folded_words(text: str) -> list[str]:
    r"""The words of `text` without markup, case, accents or punctuation, but with its telling signs.

    >>> folded_words(r"Gödel's C++ & $W^-$: Op- timizing β-decay v1.5*")
    ['godel', 's', 'c++', 'and', 'w-', 'optimizing', 'beta', 'decay', 'v1.5']
    """
    return words_of_plain_text(plain_text(text))


def words_of_plain_text(text: str) -> list[str]:
    """`folded_words`, for text that has been through `plain_text`."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        if "\u0304" in text or "¯" in text or "\u0303" in text:
            text = _TILDE.sub(TILDE, _BAR.sub(OVERLINE, text))
        text = text.translate(_LOOK_ALIKES)
    if "^" in text or "_" in text:
        text = text.replace("^(-", MINUS).replace("^", "").replace("_", "")
    if "- " in text and "+" not in text:
        text = _SURELY_BROKEN_WORD.sub("", text)
    if _HAS_SIGN.search(text):
        text = _QUOTED.sub(r" \1 ", text) if "'" in text else text
        for needed, spelling, sign in _SIGNS:
            if needed in text:
                text = spelling.sub(sign, text)
        text = _BROKEN_WORD.sub("", text)
    if text.isascii() and "&" not in text:
        return text.encode().translate(_BYTE_FOLDING).decode().split()
    return text.translate(_FOLDING).split()
