"""Text that stands where a title should: a stock phrase, or the name of a journal or a publisher.

Only what is unmistakable is refused. A name that a book could have too is left for the corpus to judge.
"""

import re
from functools import lru_cache

from pith2rdf.titles.patterns import any_of, listed, pattern

_LONGEST_NAME = 12
_LONGEST_FIELD = 6
"""Both in words."""

_STOCK = frozenset(word + ending for word in listed("stock-words") for ending in ("", "s"))
_STATUS = pattern(
    r"""(?:(?:note|paper|poster|talk|preprint|manuscript|article)\ )?
    (?:submitted\ (?:to|for)|accepted\ (?:for|by|in|at)|to\ (?:appear|be\ \w+ed)\ (?:in|at|to)|presented\ at
    |under\ (?:review|submission)\ (?:at|in|for)|(?:available|retrieved)\ (?:at|from|online))\ """,
    re.VERBOSE,
)
_SMALL = frozenset({"and", "the", "of", "in", "on", "for", "its", "their", "et", "und", "de", "der", "die"})
_SENTENCE_WORDS = frozenset({"an", "with", "to", "from", "by", "via", "using", "is", "are", "as", "at"})
_ABBREVIATED = frozenset(listed("abbreviations"))
_SOCIETIES = ("academy", "association", "institute", "society")
_CUES = frozenset([*listed("periodical-words"), *listed("publisher-words"), *_SOCIETIES])
_NAME = pattern(
    rf"""(?:\S+\ ){{0,4}}{any_of("periodical-words")}\ (?:of|on|in|for|da|de|des|der|di|du|fur|voor|d)\ .*
    | .*\ (?:{any_of("periodical-words")}|{any_of("publisher-words")})
      (?:\ (?:letters|supplements?|series|group|company|house|limited|section|part|international|\w\w?))*
    | .*\ (?:university\ press|publishers|verlag)\ .*
    | (?:\S+\ ){{0,3}}(?:{"|".join(_SOCIETIES)})\ (?:of|for)\ .*
    | \S+s\ of\ the\ (?:\S+\ ){{0,4}}(?:{"|".join(_SOCIETIES)})(?:\ .*)?""",
    re.VERBOSE,
)
_WELL_KNOWN = pattern(rf"(?:the )?{any_of('periodical-names')}\b")
_IN_OTHER_SCRIPTS = pattern(
    r"(?:学报|學報|杂志|雜誌|雑誌|出版社|学会誌|論文誌|論文集|论文集|紀要|학회지|논문지)(?: ?\w{1,7}版)?$"
    r"|^(?:\w+ ){1,3}(?:журнал|сборник|вестник)$|^(?:журнал|вестник|известия|труды|доклады|успехи) "
)
# What stands where the authors or the publisher would: a collaboration or a university
_BODY = pattern(
    r"(?:[Tt]he )?(?:(?:(?:[A-Z]\w*|and) ){1,4}Collaborations?(?: et al)?"
    r"|(?:University of(?: [A-Z]\w+)+|(?:[A-Z]\w+ )+University)(?:,(?: [A-Z][\w.]*)+)*)\.?"
)
_FIELD = pattern(any_of("fields"))


def is_no_title(text: str, words: list[str]) -> bool:
    """Whether `text`, whose folded words are given too, is a stock phrase, a periodical or a publisher."""
    if (words[0] in _STOCK or words[0].isdigit()) and _is_stock_phrase(words):
        return True
    if len(words) > _LONGEST_NAME or not _SENTENCE_WORDS.isdisjoint(words) or words[0] == "a":
        return False
    spaced = " ".join(words)
    if not text.isascii() and _IN_OTHER_SCRIPTS.search(spaced):
        return True
    if not _ABBREVIATED.isdisjoint(words) and 2 * len(_ABBREVIATED.intersection(words)) >= max(3, len(words)):
        return True
    if ("Collaboration" in text or "University" in text) and _BODY.fullmatch(text):
        return True
    if not (_WELL_KNOWN.match(spaced) or (not _CUES.isdisjoint(words) and _NAME.fullmatch(spaced))):
        return False
    # A name has capitals unless a bibliography style has lowered them, and then its length must tell.
    lowered = sum(word.islower() and word not in _SMALL for word in text.partition(":")[0].split())
    return lowered <= (7 if "journal o" in spaced else 3)


def _is_stock_phrase(words: list[str]) -> bool:
    return all(word in _STOCK or word[0].isdigit() for word in words) or bool(_STATUS.match(" ".join(words)))


@lru_cache(maxsize=65536)
def _is_of_a_field(word: str) -> bool:
    return word in _ABBREVIATED or bool(_FIELD.fullmatch(word))


def could_name_a_journal(text: str, words: list[str]) -> bool:
    """Whether a few words mostly name a field, as journals and textbooks do."""
    if len(words) > _LONGEST_FIELD or ":" in text or not _SENTENCE_WORDS.isdisjoint(words):
        return False
    named = [word for word in words if len(word) > 1 and word not in _SMALL]
    fields = sum(map(_is_of_a_field, named)) + ("&" in text)
    return words[0] not in ("a", "on") and 2 * fields >= max(1, len(named) + (len(named) > 3))
