"""A sheet's column of dates. Whether the day or the month comes first is settled for the whole column."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d\d?)\2(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED = re.compile(rf"(?:(\d\d?)\W+)?({'|'.join(_MONTHS)})[a-z]*\W+(?(1)|(\d\d?)\W+)(\d{{4}}|\d\d)\b")
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)


def is_day_first(texts: Iterable[str]) -> bool | None:
    """None if the column reads both ways, with different results.

    >>> is_day_first(["7/3/2026", "13/3/2026"]), is_day_first(["7/3/2026"]), is_day_first(["2026-07-03"])
    (True, None, False)
    """
    found = [(int(parts[1]), parts[2], int(parts[3])) for parts in map(_YEAR_LAST.match, texts) if parts]
    if any(second > 12 for _, _, second in found):
        return False
    if any(first > 12 or sign == "." for first, sign, _ in found):
        return True
    return None if any(first != second for first, _, second in found) else False


def date_in(text: str, day_first: bool) -> date | None:
    """The day that `text` opens with.

    >>> {str(date_in(text, False)) for text in ("7/3/2026 0:00", "2026-07-03", "3 July 2026", "46206")}
    {'2026-07-03'}
    """
    with suppress(ValueError):
        if _SERIAL.fullmatch(text):
            return _SERIAL_ZERO + timedelta(int(text[:5]))
        if parts := _YEAR_LAST.match(text):
            day, month = (parts[1], parts[3]) if day_first else (parts[3], parts[1])
            return date(_year(parts[4]), int(month), int(day))
        if (parts := _YEAR_FIRST.match(text)) and (parts[2] or len(parts[0]) == 8):
            return date(int(parts[1]), int(parts[3]), int(parts[4]))
        if parts := _NAMED.search(text.lower()):
            return date(_year(parts[4]), _MONTHS.index(parts[2]) + 1, int(parts[1] or parts[3]))
    return None


def _year(digits: str) -> int:
    """Two digits are read as POSIX reads them."""
    return int(digits) + (0 if len(digits) == 4 else 1900 if int(digits) > 68 else 2000)
