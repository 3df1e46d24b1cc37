"""What a catalogue's free text says about the entry itself, as against some other work."""

import re

ARXIV_ID = r"(?:\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[a-z-]+)?/\d{7})(?!\d)"
_MENTIONED_ARXIV_ID = re.compile(
    rf"""(?: arxiv(?:\.org/(?:abs|pdf|html)/|\.org:|\ e-?prints?|\ preprint|\ id)?[\s:.,{{}}~]*
    | ^_?eprint:\s* | \babs/ )({ARXIV_ID})""",
    re.VERBOSE | re.MULTILINE,
)
# "arXiv admin note: text overlap with arXiv:…" names another paper.
_OF_ANOTHER_WORK = re.compile(
    r"\b(?:see|cf|overlaps?|supersede[sd]|extends|extension|companion|sequel|follow-?up|builds|based on"
    r"|comments? on|(?:reply|response|erratum) to|related|cites)\b.*"
)
# An address must open the field: one further on in a note may be an erratum's.
_OPENS_WITH_DOI = re.compile(r"\\doi\{|(?:\\url\{)?http\S*(?:doi\.org|/doi)/|10\.\d{4,9}/")
# Zotero keeps "DOI: …" among the extras of an item whose type has no field for it.
_LABELLED_DOI = re.compile(
    r"""\b(?:errat|corrigend|correct|retract|notice|data\ ?set|data\b|code\b|supplement|reprint|original)
      [^\n:]{0,40}(?::\ ?)?\bdoi\b | \bdoi\ ?[:=]?\ ?((?:http\S{1,20})?10\.\d{4,9}/\S+)""",
    re.VERBOSE,
)
_WITHDRAWN = re.compile(
    r"\bwithdr[ae]w|\bretract(?:ed|ing)\b(?! (?:paper|article|publication)s)"
    r"|\bretract (?:this|the|our|it)\b|\bremoved by (?:the )?arxiv"
)
# A remark may tell of the withdrawal of an earlier version, of another paper or of one claim.
_OTHER_WITHDRAWAL = re.compile(
    r"""\b(?: not | no\ longer | (?:replaces|supersedes|corrects|version\ of)(?:\ [\w:./]+){0,3}
      | (?:previous|earlier|prior|older|former)(?:ly)?(?:\ (?:version|submission|paper|preprint)s?)?
      | v1 | v\d(?=\ was)
      | (?:claim|conjecture|theorem|lemma|proposition|corollary|section|appendix)s?(?:\ \w+(?:\.\d+)*)? )
    (?:\ (?:is|was|are|were|has|have|had|been|now))* \ (?:withdrawn|retracted)""",
    re.VERBOSE,
)


def own_dois(text: str) -> list[str]:
    """The parts of a lower-case address or note that hold the entry's DOI."""
    if _OPENS_WITH_DOI.match(text):
        return [text]
    labelled = set(_LABELLED_DOI.findall(_OF_ANOTHER_WORK.sub("", text))) - {""} if "doi" in text else ()
    return list(labelled) if len(labelled) == 1 else []


def own_arxiv_ids(text: str) -> list[str]:
    """The arXiv ids that a lower-case address or note may give as the entry's."""
    return _MENTIONED_ARXIV_ID.findall(_OF_ANOTHER_WORK.sub("", text))


def may_say_withdrawn(comments: str) -> bool:
    """arXiv has no field for a withdrawal, and shows the author's reason as the paper's comments.

    >>> may_say_withdrawn("Withdrawn: an error in Lemma 2"), may_say_withdrawn("v2: Lemma 2 is withdrawn")
    (True, False)
    """
    text = comments.lower()
    return bool(_WITHDRAWN.search(text) and _WITHDRAWN.search(_OTHER_WITHDRAWAL.sub("", text)))
