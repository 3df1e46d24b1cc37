"""Authors, venues, remarks and marks around a title, and text that only looks like them."""

import pytest

from pith2rdf.titles.marks import split_mark
from pith2rdf.titles.reading import read_title
from tests.titles.cases import TITLE, apart, cases, entries, joined

SURELY_CUT = entries("""
    @, 2021 | @ (January 2021) | @. In Proceedings of the 38th ICML | @, NeurIPS 2021 | @[J] | @, March 2020
    @.The 38th Conference on Neural Information Processing Systems (NeurIPS) | @.Machine Learning, 22(4):1–26
    @.arXiv preprint arXiv:2101.00001, 2021 | @. The Astrophysical Journal, 12 | @, Phys. Rev. D 98, 030001
    @. New England Journal of Medicine | @. Cambridge University Press | @. PhD thesis, University of Oslo
    A. Smith and B.-C. Jones. @ | Smith et al. @ | Roy et al. (2018). @ | Roy, A., Li, B. @
    van der Berg et al. @ | İ. Kaya. @, 2020
""")
LIKELY_CUT = entries("""
    Vega and L. Wei. @ | A. Vega, Lin Roy: @ | A. Vega @ | SurgeNet: @ | Halcyon: @
    @ (extended abstract) | @ [software] | @ arXiv preprint arXiv:2101.00001 | @ In Proceedings of ICML
""")
TWO_STYLES = cases("""
    @. Nature 500, 12-15 | @. Nature, vol. 500, pp. 12–15, 2013
    @, Phys. Rev. D 98, 030001 [Erratum: Phys. Rev. D 99, 019901] | @, Physical Review D 98
    @. Ph.D. thesis, 2019 | @. Doctoral dissertation
    @. In Proceedings of the 38th ICML | @. PMLR 139, pp. 12-20
    @, doi:10.5555/A_1. | @. https://doi.org/10.5555/a_1
    @, March 2020 | @, 2020
""")
OTHER_WORKS = cases("""
    @. Evidence from journal archives | @. Evidence from conference archives
    @. The case of a medical journal | @
    @. Lessons of a workshop on dikes | @
    @. Conference attendance matters | @
    @, free press | @, state press
    @, January 2021 | @, July 2021
    @ (May 2020) | @ (Nov. 2020)
    @, 3 May 2020 | @, 9 May 2020
    @, 2019. Technical report | @, 2020. Technical report
    @. Technical Report 12 | @. Technical Report 13
    @, University of Oslo | @, University of Bergen
    @. Nature 12, reply | @
    @. Phys. Rev. D 98, 030001 (Addendum) | @
    @, Phys. Rev. Lett. 116, 061102 | @, Phys. Rev. D 93, 122003
    @. Nature 500, 12-15 | @. Nature 500, 16-19
    @. Springer, 2nd edition | @. Springer, 3rd edition
    @. Cambridge University Press, Vol. 1 | @. Cambridge University Press, Vol. 2
    @, 2020, 1st quarter | @, 2020, 2nd quarter
    @. PhD thesis | @. Master's thesis
    @. Proceedings of the 3rd Workshop | @. Proceedings of the 4th Workshop
    @. arXiv preprint arXiv:2001.00001 | @. arXiv:2001.00002
    @, doi:10.5555/a1 | @, doi:10.5555/a2
    @[J] | @[D]
    @. Criminal proceedings | @. Civil proceedings
    @, Springer fibers and Hilbert schemes | @
    @. Elsevier's response | @
    Ответ: @ | @
    Berichtigung: @ | @
    Con: @ | @
    GW170817: @ | @
    Paper I. @ | @
    J. S. Bach. @ | D. Buxtehude. @
    E. coli. @ | B. subtilis. @
    Hepatitis B. @ | @
    Northern Europe. @ | @
    Matters Arising. @ | @
    Author Correction: @ | @
    Addendum. @ | @
    Reply: @ | @
    Re: @ | @
    Follow-up: @ | @
    Answering J. Roy: @ | @
    Commentary: @ | @
    Retraction Note: @ | @
    Expression of Concern: @ | @
    Replication: @ | @
    Reanalysis - @ | @
    Editorial: @ | @
    Corrigendum to “@” | @
    On “@” | @
    Extending Roy et al. (2018): @ | @
    Testing Roy et al.: @ | @
    A failure to replicate Roy et al. (2018). @ | @
    Roy et al. (2018) revisited: @ | @
    @: a replication | @
    @ (Reply) | @
    @. Authors' reply | @
    @, Part I | @, Part II
    @. I. Journal of Physics | @. II. Journal of Physics
    @, Vol. 1 | @, Vol. 2
    @, 2019, part one | @, 2019, part two
    @ 2019 | @ 2020
    @ (IEEE 802.11a) | @ (IEEE 802.11b)
    @ (ACL) injuries | @ (ACL) repair
    Gaia DR2. @ | Gaia DR3. @
    Alpha Project. @ | Beta Project. @
    FlashAttention-2: @ | FlashAttention-3: @
    FlashAttention: @ | FlashAttention-2: @
    Informer: @ | Infomer: @
    Slouch: @ | Stoop: @ | @
    Vega et al. @ | Roy et al. @
    Growth in § salted meats | E. coli growth in § salted meats
    @ | @, March 2020 | @, May 2020
""")
OTHER_WORKS += [
    ("@", other)
    for other in entries("""
    @: A Survey | @. A survey | @ revisited | @ in videos | @ (2nd edition) | @ (abstract), part 2 | Towards @
    Evaluation: @
    Erratum. @ | Rebuttal. @ | Second Thoughts. @ | Correction: @ | Retraction: @ | Comment on Smith et al.: @
    """)
]
MARKED = cases("""
    RETRACTED ARTICLE: @ | retracted
    Retracted: @ | retracted
    RETRACTED @ | retracted
    Retracted - @ | retracted
    (Retracted) @ | retracted
    @ [RETRACTED] | retracted
    @ (Retracted article. See vol. 12, pg. 3, 2011) | retracted
    @ [retracted in: Lancet 2010 Feb 6;375(9713):445] | retracted
    @: RETRACTED | retracted
    @ (now retracted) | retracted
    @ (retracted 2021) | retracted
    @. Retracted in: Lancet 2010 | retracted
    [ARTIGO RETRATADO] @ | retracted
    【撤稿】@ | retracted
    WITHDRAWN: RETRACTED: @ | retracted
    ARTICLE WITHDRAWN: @ | withdrawn
    @ (Withdrawn) | withdrawn
    TEMPORARY REMOVAL: @ | removed
""")


@pytest.mark.parametrize("text", SURELY_CUT)
def test_what_is_surely_no_part_of_a_title_leaves_its_key_alone(text):
    assert read_title(text.replace("@", TITLE)).key == read_title(TITLE).key


def test_a_title_joins_itself_with_text_glued_on():
    texts = [*SURELY_CUT, *LIKELY_CUT, *(text for text, _ in MARKED)]
    assert apart([("@", text) for text in texts] + TWO_STYLES) == []


def test_text_that_tells_works_apart_still_does():
    assert joined(OTHER_WORKS) == []


@pytest.mark.parametrize(("marked", "kind"), MARKED)
def test_a_mark_is_split_from_its_title(marked, kind):
    assert split_mark(marked.replace("@", TITLE)) == (TITLE, kind)


@pytest.mark.parametrize(
    "text",
    entries("""
    Retracted papers keep being cited | Withdrawn children at school | Why was this paper retracted
    RETRACTED PAPERS IN ONCOLOGY | Retraction note: Cold fusion | Twice removed | Retracted
    ‘This paper has been withdrawn.’ A survey of vanished preprints
    Removed: the lives of foster children | Drugs (withdrawn or not) in Europe
    Published, cited, retracted: the life of a paper | Shy, withdrawn: children at school
    """),
)
def test_a_title_about_retraction_has_no_mark(text):
    assert split_mark(text) == (text, None)
