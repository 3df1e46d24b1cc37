"""BibTeX's syntax, as people type it.

The libraries for it each misread something that is common: a remark inside an entry, an entry that is
commented out or has no key, or values joined by `#`.
"""

import re
from collections.abc import Iterator

ENTRY_START = re.compile(r"^[\ufeff \t]*+@ ?\w++[ \t]*+(?:[{(]|$)", re.MULTILINE)
"""No value runs past such a line, so a missing brace spoils one entry alone."""

_BETWEEN_ENTRIES = re.compile(
    r"%.* | @\ ?(?P<type>\w++)\s*+(?P<opening>[{(]) | ^[\ \t,]*+(?P<stray>title|doi|eprint)[\ \t]*+=",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_GAP = r"(?:\s++|%.*+)*+"
_KEY = re.compile(rf"{_GAP}([^,=\n{{}}%]*+){_GAP}(?=[,}}]|\n?\s*+[\w-]++\s*+=)|")
_NEXT_FIELD = re.compile(
    rf"(?:[\s,]++|(?:[%#]|//).*+)*+(?:(?P<name>[^\s,={{}}()\"%#@]++){_GAP}={_GAP}|[}})])"
)
_JOIN = re.compile(rf"{_GAP}#{_GAP}")
_BARE = re.compile(r'[^\s,={}()"%#]++|(?=[,}])')
_DELIMITER = re.compile(r'[{}]|(?<!\\)"')
_LONGEST_JOINED = 1 << 16
_NO_ENTRIES = ("comment", "preamble")
_TELLING = ("title", "doi", "eprint")
_INVALID = "not valid BibTeX; look for a missing brace, quote or comma"

BibtexEntry = dict[str, str]
"""The fields by their lower-case names, with "@type" and "@key"."""


class BibtexParser:
    """It remembers the abbreviations of `@string` from one text to the next."""

    def __init__(self) -> None:
        self._strings: dict[str, str] = {}

    def entries(self, text: str) -> Iterator[tuple[int, BibtexEntry | ValueError]]:
        """Each entry, or what is wrong with it, after its place in the text."""
        at, limit, is_reported, is_balanced = 0, 0, False, True
        while found := _BETWEEN_ENTRIES.search(text, at):
            at, kind = found.end(), (found["type"] or "").lower()
            if found["stray"] and not is_reported:
                is_reported = True
                yield found.start(), ValueError(f"a {found['stray']} stands outside any entry")
            if not kind:
                continue
            if limit < at:
                limit = following.start() if (following := ENTRY_START.search(text, at)) else len(text)
            try:
                if kind in _NO_ENTRIES:
                    # What is commented out may hold whole entries.
                    if found["opening"] == "{":
                        at = _end_of_value(text, at - 1, len(text) if is_balanced else limit)
                    continue
                entry, at = self._entry(kind, text, at, limit)
            except ValueError as error:
                at, is_reported = limit, True
                is_balanced &= kind not in _NO_ENTRIES
                yield found.start(), error
                continue
            is_reported = False
            if kind == "string":
                self._strings |= entry
            else:
                yield found.start(), entry

    def _entry(self, kind: str, text: str, at: int, limit: int) -> tuple[BibtexEntry, int]:
        key = _KEY.match(text, at, limit)
        assert key
        at, fields = key.end(), {"@type": kind, "@key": key[1] or ""}
        while (field := _NEXT_FIELD.match(text, at, limit)) and field["name"]:
            name = field["name"].lower()
            value, at = self._value(text, field.end(), limit)
            if fields.setdefault(name, value) != value and name in _TELLING:
                raise ValueError(f"it has two values for {name}")
        if not field:
            raise ValueError(_INVALID)
        return fields, field.end()

    def _value(self, text: str, at: int, limit: int) -> tuple[str, int]:
        value = ""
        while True:
            if text.startswith(("{", '"'), at, limit):
                end = _end_of_value(text, at, limit)
                part = text[at + 1 : end - 1]
            elif bare := _BARE.match(text, at, limit):
                end, part = bare.end(), self._strings.get(bare[0].lower(), bare[0])
            else:
                raise ValueError(_INVALID)
            if value and len(value) + len(part) > _LONGEST_JOINED:
                raise ValueError(f"it joins values to over {_LONGEST_JOINED:,} characters")
            value += part
            if not (join := _JOIN.match(text, end, limit)):
                return value, end
            at = join.end()


def _end_of_value(text: str, start: int, limit: int) -> int:
    """The place after the brace or quote that closes the one at `start`."""
    depth, closing = 0, "}" if text[start] == "{" else '"'
    for sign in _DELIMITER.finditer(text, start + 1, limit):
        if depth == 0 and sign[0] == closing:
            return sign.end()
        depth += (sign[0] == "{") - (sign[0] == "}")
    raise ValueError(_INVALID)
