"""Text that stands where a title should: a stock phrase, or the name of a journal or a publisher.

No list of names is complete, so these go by the shape of a phrase. doubts.py adds what the corpus shows.
"""

import re
from functools import lru_cache

from pith2rdf.titles.rules import rule


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


_STOCK_WORDS = """
a about abstract accepted access accessed acknowledgement acknowledgment additional address advance after
ahead all also an analysis and annual anonymous appear appendix are article as at author availability
available be been below blind board book by call chair chapter chief cited closing code column comment
commentary committee communication companion concluding conclusion conference consideration content copy
copyright correction correspondence corresponding corrigendum course currently d data date detail direction
discussion dissertation doctoral document documentation double draft e early edition editor editorial
electronic elsewhere epub eq equation erratum extended fig figure file final first for foreword forthcoming
found from front full further future general given guest guide ha here in influential information internal
international introduction introductory invited is issue journal keynote last lecture lemma letter link
literature main manual manuscript master material matter meeting memo message method mimeo more no not note
obituary observation of omitted on online only opening original overview page panel paper peer personal ph phd
preface preliminary preparation preprint present presentation presented president press print private
proceeding program progress proof provided publication published publisher reader reason reasonable reference
related remark reminiscence reply report request research reserved response resubmit result retraction
retrieved review reviewer revise revised revision right s same section see seminar series shown soon special
submission submitted summary supplement supplemental supplementary supporting survey systematic table talk
technical text the theorem therein thesis this title to under unknown unpublished untitled upon url user
version volume web website welcome will with withheld work working workshop yet
attribution common competing conflict contribution creative declaration english example funding github
interest license repository russian statement translation
en manuscrit mitteilung personliche personnelle
january february march april may june july august september october november december
"""
_STOCK = frozenset(word + ending for word in _STOCK_WORDS.split() for ending in ("", "s"))

_STATUS = re.compile(
    r"""(?:(?:note|paper|poster|talk|preprint|manuscript|article)\ )?
    (?:submitted\ (?:to|for)|accepted\ (?:for|by|in|at)|to\ (?:appear|be\ \w+ed)\ (?:in|at|to)|presented\ at
    |under\ (?:review|submission)\ (?:at|in|for)|(?:available|retrieved)\ (?:at|from|online))\ """,
    re.VERBOSE,
)

_SMALL_WORDS = "and the of its their et und de der des die di du del della la le les l d fur fuer s y e"
_SMALL = frozenset(_SMALL_WORDS.split())
_PREPOSITIONS = frozenset({"in", "on", "for"})
_SENTENCE_WORDS = frozenset({"an", "with", "to", "from", "by", "via", "using", "is", "are", "as", "at"})

_CONTAINERS = _listed("""
acta annalen annales annali annals archiv archive archives berichte boletin bulletin cahiers encyclopaedia
encyclopedia gazette giornale jahrbuch journal magazine memoires mitteilungen nachrichten newsletter
proceedings quaderni quarterly rendiconti rendus revista revue rivista yearbook zeitschrift
anais anales cadernos cuadernos monatshefte telegram tijdschrift uspekhi wochenschrift
""")
_MAKERS = _listed("""
associates books editions gmbh inc llc ltd press publications publisher publishers publishing sons verlag
""")
_SOCIETIES = _listed("academy acm association ieee institute society")
_INSTITUTIONS = _listed("abstracts catalog institute laboratory library organisation organization")
_CUES = _CONTAINERS | _MAKERS | _SOCIETIES
_NAME = re.compile(
    rf"""(?:\S+\ ){{0,4}}(?:{"|".join(_CONTAINERS)})\ (?:of|on|in|for|da|de|des|der|di|du|fur|voor|d)\ .*
    | .*\ (?:{"|".join(_CONTAINERS | _MAKERS)})
      (?:\ (?:letters|supplements?|series|group|company|house|limited|section|part|international|\w\w?))*
    | .*\ (?:university\ press|publishers|verlag)\ .*
    | (?:\S+\ ){{0,3}}(?:{"|".join(_SOCIETIES)})\ (?:of|for)\ .*
    | \S+s\ of\ the\ (?:\S+\ ){{0,4}}(?:{"|".join(_SOCIETIES)})(?:\ .*)?""",
    re.VERBOSE,
)
_OPENING = re.compile(
    r"""(?:the\ )?(?:acs|acta|addison\ wesley|angewandte|annales|annual\ reviews?|birkhauser|bmc|chapman\ and
    |cochrane\ database|cold\ spring\ harbor|comptes\ rendus|current\ opinion|de\ gruyter|dover\ pub\w+
    |elsevier|ergebnisse|foundations\ and\ trends|grundlehren|ieee(?!\ \d)|jama|john\ wiley|kluwer|lancet
    |lecture\ notes|lippincott|living\ reviews|mcgraw|monthly\ notices|morgan\ kaufmann|nature\ reviews|npj
    |(?:il\ )?nuovo\ cimento|centers\ for\ disease|nber\ working|epj
    |palgrave|philosophical\ transactions|physica|physical\ review|plos|prentice\ hall|presses|publications
    |revista|revue|routledge|springer|taylor\ and\ francis|transactions\ of|wiley
    |world\ scientific)\ """,
    re.VERBOSE,
)
_SERIES = re.compile(
    r"""(?:\S+\ ){0,2}(?:advances|frontiers|trends|progress|communications|studies|seminars|topics|reviews?
    |reports|methods|letters|notes|texts|research|perspectives|surveys|monographs
    |briefings)\ (?:in|on|of)\ """,
    re.VERBOSE,
)
_FIELD = re.compile(
    r"""\w+(?:olog(?:y|ie|ia)|istry|onomy|graphy|iatry|therapy|physics|omics|[nm]ics|istics|atics|sciences?)
    |physi(?:cs|k|que)|chemie|mathemati\w+|sciences?|medicine|surgery|engineering|research|letters|reviews?
    |reports?|communications|studies|society|series|optics|genetics|acoustics|robotics|ethics|politics|affairs
    |materials|applications|algebra|geometry|philosophy|history|literature|economy|education|health|nutrition
    |methods|evolution|environment|energy|care|diseases|express|today|acta|systems|instruments|notices|humanities|therapeutics""",
    re.VERBOSE,
)
# These end the titles of papers as often as the names of journals.
_AMBIGUOUS_FIELDS = frozenset(
    {
        "dynamics",
        "methods",
        "systems",
        "applications",
        "energy",
        "environment",
        "evolution",
        "series",
        "materials",
    }
    | {"algebra", "geometry", "tomography", "cryptography", "topology", "homology", "cohomology", "diseases"}
)
_OF_A_FIELD = re.compile(
    r"""\w+(?:ical|ological)|applied|advanced|pure|nuclear|molecular|cellular|cell|experimental|computational
    |international|american|european|british|royal|national|annual|monthly|modern|current|comparative|social
    |human|environmental|planetary|earth|space|quantum|gravity|functional|general|natural|nature|organic
    |inorganic|cognitive|behaviou?ral|linear|discrete|stochastic|processes|analysis|probability|theory
    |relativity|gravitation|scientific|economic|public|geometric|algebraic|ergodic|dynamical|differential|equations|infectious|cancer
    |sustainable|renewable|programming|behaviou?r|sports|related|fields|section|weekly|clinical|internal|fluids?|solids?|condensed|matter|plasmas?""",
    re.VERBOSE,
)
_ABBREVIATIONS = """
acad adv am ann appl astron astrophys biochem biol bull chem clin comm commun comput engl eur exp geophys inst
int j lett mag mater math mech med mol mon nat natl not nucl opt philos phys proc psychol r rep res rev roy
sci ser soc stat suppl theor trans
"""
_ABBREVIATED = frozenset(_ABBREVIATIONS.split())
_SHORTENED = re.compile(r"\b[^\W\d]+\.")
_IN_OTHER_SCRIPTS = re.compile(
    r"(?:学报|學報|杂志|雜誌|雑誌|出版社|学会誌|論文誌"
    r"|論文集|论文集|概要集|紀要|학회지|논문지|학회논문집)(?:\ ?\w{1,7}版)?$"
    r"|^中国科学 |^(?:\w+ ){1,3}(?:журнал|сборник|заметки|вестник)$"
    r"|^(?:журнал|вестник|известия|труды|доклады|успехи|письма в|издательство) "
)
# What stands where the authors or the publisher would: a collaboration or a university
_BODY = re.compile(
    r"(?:[Tt]he )?(?:(?:(?:[A-Z]\w*|and) ){1,4}Collaborations?(?: et al)?"
    r"|(?:University of(?: [A-Z]\w+)+|(?:[A-Z]\w+ )+University)(?:,(?: [A-Z][\w.]*)+)*)\.?"
)
_BODY_CUES = frozenset({"collaboration", "collaborations", "university"})
_LONGEST_NAME = 12


@rule(
    "Stock phrase",
    "A phrase made only of the words of publishing identifies no work.",
    different=[["Manuscript submitted for publication"] * 2, ["Guest editors' introduction"] * 2],
)
def is_stock_phrase(words: list[str]) -> bool:
    if all(word in _STOCK or word[0].isdigit() for word in words):
        return True
    return words[0] in _STOCK and bool(_STATUS.match(" ".join(words)))


@rule(
    "Journal or publisher",
    "Extractors take them for the title. They are known by their shape: a word such as Annals or Press, a "
    "few words that only name a field, or a row of abbreviations.",
    same=[["Journal impact factors and citation habits"] * 2],
    different=[
        ["Monthly Notices of the Royal Astronomical Society"] * 2,
        ["Physical Chemistry Chemical Physics"] * 2,
        ["Nucl. Instrum. Methods Phys. Res."] * 2,
    ],
)
def is_periodical(text: str, words: list[str]) -> bool:
    if len(words) > _LONGEST_NAME:
        return False
    spaced = " ".join(words)
    if not spaced.isascii() and _IN_OTHER_SCRIPTS.search(spaced):
        return True
    if _is_abbreviated(text, words) or (not _BODY_CUES.isdisjoint(words) and _BODY.fullmatch(text)):
        return True
    if not _SENTENCE_WORDS.isdisjoint(words) or words[0] in ("a", "on"):
        return False
    return _has_container_word(text, words, spaced)


def is_shaped_like_a_periodical(text: str, words: list[str]) -> bool:
    if len(words) > _LONGEST_NAME or not _SENTENCE_WORDS.isdisjoint(words) or words[0] in ("a", "on"):
        return False
    return _names_a_field(text, words, " ".join(words))


def _is_abbreviated(text: str, words: list[str]) -> bool:
    if 2 * len(_ABBREVIATED.intersection(words)) >= max(3, len(words)):
        return True
    return "." in text and 3 * len(_SHORTENED.findall(text + ".")) >= 2 * len(words) > 4


def _has_container_word(text: str, words: list[str], spaced: str) -> bool:
    if not (_OPENING.match(spaced) or (not _CUES.isdisjoint(words) and _NAME.fullmatch(spaced))):
        return False
    # A name has capitals unless a bibliography style has lowered them, and then its length must tell.
    lowered = sum(word.islower() and word not in _SMALL for word in text.partition(":")[0].split())
    return lowered <= (7 if "journal o" in spaced else 3)


@lru_cache(maxsize=65536)
def is_of_a_field(word: str) -> bool:
    return bool(_FIELD.fullmatch(word) or _OF_A_FIELD.fullmatch(word))


def _names_a_field(text: str, words: list[str], spaced: str) -> bool:
    if not (any(map(is_of_a_field, words)) or "&" in text or "in" in words[:3] or words[-1] in _INSTITUTIONS):
        return False
    named = [word for word in words if len(word) > 1 and word not in _SMALL and not word.isdigit()]
    if len(named) > 8 or not named:
        return False
    if series := _SERIES.match(spaced.removeprefix("the ")):
        rest = series.string[series.end() :].split()
        named = [word for word in rest if word in named] or rest
    has_preposition = not _PREPOSITIONS.isdisjoint(named)
    named = [word for word in named if word not in _PREPOSITIONS]
    unknown = len(named) - sum(map(is_of_a_field, named))
    if not unknown:
        return True
    if ":" in text or has_preposition:
        return False
    fields = [word for word in named if is_of_a_field(word) and _FIELD.fullmatch(word)]
    ends_in_field = named[-1] in fields and named[-1] not in _AMBIGUOUS_FIELDS
    if not all(word[0].isupper() for word in text.split() if len(word) > 5):
        return ends_in_field and (len(named) <= 3 or unknown == 1)
    if series or "&" in text or named[0] == "nature" or named[-1] in _INSTITUTIONS:
        return len(named) <= 3 or (
            len(named) <= 5 and (ends_in_field or unknown == 1 or named[-1] in _INSTITUTIONS)
        )
    has_field = not _AMBIGUOUS_FIELDS.issuperset(fields)
    return len(named) <= 4 and (ends_in_field or (has_field and 2 * unknown <= len(named)))
