"""The kinds of notice, in the words that lists have for them."""

import re
from typing import Literal, NamedTuple

from pith2rdf.outside.sheets import column_name

NoticeKind = Literal["retraction", "expression_of_concern", "correction", "reinstatement"]


class Meaning(NamedTuple):
    kind: NoticeKind | None
    """None for an update that casts no doubt on a work, such as an addendum."""
    qualifier: str | None = None


_RETRACT = "retract(ion|ed)?"
_MEANINGS = {
    f"({_RETRACT}|withdraw(al|n)|remov(al|ed))(article|paper|publication|(by|dueto).+)?": Meaning(
        "retraction"
    ),
    f"part(ial|ial?ly|ly){_RETRACT}|{_RETRACT}(partial(ly)?|inpart)": Meaning(
        "retraction", "partial retraction"
    ),
    f"{_RETRACT}(and|with)?(replace(ment|d)?|republi(cation|sh(ed)?))": Meaning(
        "retraction", "retracted and replaced"
    ),
    "temporar(y|ily)remov(al|ed)": Meaning("retraction", "temporary removal"),
    "(editorial)?(expressions?of)?concerns?|eoc": Meaning("expression_of_concern"),
    "(author|publisher)?correct(ion|ed)|errat(um|a)|corrigend(um|a)": Meaning("correction"),
    "reinstate(ment|d)": Meaning("reinstatement"),
    "addend(um|a)|clarification|comment(ary)?|reply|response|new(version|edition)": Meaning(None),
}
_SEPARATOR = re.compile(r"[;,|/+&\n]|\b(?:and|then)\b|-?>|→", re.IGNORECASE)
_LONGEST_CELL = 200


def meanings_in(cell: str) -> list[Meaning | None]:
    """What each kind that a cell names means, with None for words that name no kind.

    >>> [meaning and meaning.kind for meaning in meanings_in("Erratum; Retraction notice; Rumour")]
    ['correction', 'retraction', None]
    """
    if len(cell) > _LONGEST_CELL:
        return [None]
    if whole := _meaning(cell):
        return [whole]
    return list(dict.fromkeys(_meaning(part) for part in _SEPARATOR.split(cell) if part.strip())) or [None]


def _meaning(text: str) -> Meaning | None:
    word = column_name(text).removeprefix("noticeof").removesuffix("notice").removesuffix("note")
    return next((meaning for pattern, meaning in _MEANINGS.items() if re.fullmatch(pattern, word)), None)
