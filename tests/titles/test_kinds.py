"""Each kind of title that misleads a linker, in several fields. In a line, "|" parts two titles."""

from random import Random

import pytest

from pith2rdf.linking.groups import Basis
from pith2rdf.linking.pairs import match_titles
from pith2rdf.titles.marks import split_mark
from pith2rdf.titles.markup import plain_text
from pith2rdf.titles.reading import read_title
from pith2rdf.titles.rules import Cited
from tests.linking.corpora import works_of

FRAME = "New measurements of {} samples from the northern survey"
TITLE = "Coastal wetlands buffer winter storm surges"


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def pairs(text):
    return [tuple(side.strip() for side in line.split("|")) for line in lines(text)]


def entries(text):
    return [entry for pair in pairs(text) for entry in pair]


SIGNS = pairs(r"""
    K | K*
    D | D$^{*}$
    D* | D**
    $D_s$ | $D_s^*$
    $K^{*+}$ | $K^{*-}$
    K(892) | K(892)*
    $B \to D \tau \nu$ | $B \to D^{(*)} \tau \nu$
    C-algebra | C*-algebra
    weak topology | weak* topology
    Sgr A | Sgr A*
    RRT | RRT*
    W+ | W-
    W | W-
    W | W−
    W | $W^\pm$
    W⁺ | W⁻
    $\pi^+$ | $\pi^-$
    pi meson | pi- meson
    e+e- | e+e+
    e-e- | e+e-
    $K^-p$ | $Kp$
    Z | Z'
    Z | Z′
    W | $W^{\prime}$
    η | η’
    f' | f''
    2-O-methyl | 2'-O-methyl
    t | $\tilde{t}$
    D*-pi+ | D*pi+
    algebra | *-algebra
    P | #P
    B | B♭
    A stars | stars
    A-stable | stable
    pp | $p\bar{p}$
    z>6 | z<6
    z > 6 | z = 6
    $p \leq 2$ | $p \geq 2$
    p<2 | p≤2
    CD4+ | CD4-
    CD8 | CD8-
    ER | ER-
    Rh+ | Rh-
    HR+/HER2- | HR+/HER2+
    p53+/- | p53-/-
    p53+/+ | p53
    (+)-limonene | (-)-limonene
    (−)-menthol | menthol
    Na | Na+
    Fe2+ | Fe3+
    H | H<sup>-</sup>
    $H^{-1}$ | $H^1$
    -20 °C | 20 °C
    spin -1 | spin 1
    F | F#
    A typical | Atypical
    spin-1/2 | spin-12
    2+1 | 21
    L^2 | L^\infty
    $A \otimes B$ | $A \oplus B$
    A ∪ B | A ∩ B
    H ∥ c | H ⊥ c
    10 M⊕ | 10 M☉
    ∂ | $\bar\partial$
    P = NP | P != NP
    CO | Co
    10 MeV | 10 meV
    $\Sigma$ | σ
""")


@pytest.mark.parametrize(("one", "other"), SIGNS)
def test_a_sign_makes_another_work(one, other):
    assert match_titles(FRAME.format(one), FRAME.format(one)) is Basis.by_title
    assert match_titles(FRAME.format(one), FRAME.format(other)) is None


@pytest.mark.parametrize(
    ("one", "other"),
    pairs(r"""
    Alzheimer's | Alzheimers
    Crohn’s | Crohn's
    Stokes' | Stokes
    d'Alembert | d’ Alembert
    'plan B' | plan B
    ``type A'' | “type A”
    X-ray | X ray
    T- and B-cell | T and B- cell
    $x \in A \subset B$ | x ∈ A ⊂ B
    nu- merical chi- ral | numerical chiral
    X- ray | X−ray
    k-means | k- means
    $\gamma$-ray | gamma ray
    $\gamma-$ray | γ-ray
    GPU- accelerated | GPU-accelerated
    pre- and post-war | pre and post war
    COVID-19 | COVID 19
    IL-6 | IL6
    1914–1918 | 1914--1918
    1914 - 1918 | 1914-1918
    10,000 | 10000
    K* | $K^{\ast}$
    K∗ | K<sup>*</sup>
    C*-algebra | $C^*$-algebra
    C*-algebra | C * -algebra
    Z' | $Z^\prime$
    W- | $W^{-}$
    W− | W⁻
    e+e- | $e^+e^-$
    e+ e− | e<sup>+</sup>e<sup>−</sup>
    π+π-π0 | $\pi^+\pi^-\pi^0$
    mu+ mu- | $\mu^{+}\mu^{-}$
    $B \to K \ell \ell$ | B → K l l
    B -> K | $B\rightarrow K$
    $t\bar t$ | tt̄
    ttbar | $t\overline{t}$
    $\sqrt{s}=13$ TeV | √s = 13 TeV
    36 fb$^{-1}$ | 36 fb-1
    $z \geq 6$ | z ≥ 6
    z&gt;6 | $z>6$
    1<z<3 and z>4 | $1 < z < 3$ and $z > 4$
    $\Lambda$CDM | LambdaCDM
    $\varepsilon$-nets | ϵ-nets
    5 $\mu$m | 5 µm
    $\mathbb{R}^n$ | ℝn
    $\mathcal{N}=4$ | N=4
    {\cal N}=4 | N = 4
    $\ell_1$ | l1
    spin-$\frac{1}{2}$ | spin-1/2
    spin-½ | spin-1/2
    $2\times 2$ | 2x2
    $\mathrm{CO}_2$ | CO₂
    \ce{H2O} | H<sub>2</sub>O
    $^{13}$C | ¹³C
    Ca$^{2+}$ | Ca²⁺
    50\% | 50%
    R\&D | R&amp;D
    Erd\H{o}s--R\'enyi | Erdős–Rényi
    Schr{\"o}dinger | Schrodinger
    {\v C}ech and {\L}ojasiewicz | Čech and Łojasiewicz
    Mart\'{\i}n | Martín
    Māori | Maori
    \textit{E. coli} | <i>E. coli</i>
    $\log n$ | log n
    NF-κB | NF-kappaB
    $10\,M_\odot$ | 10 M☉
    $G \rtimes H$, $\forall x$ | G ⋊ H, ∀x
    $\bar\partial$ | ∂̄
    $\Delta$ | ∆
    $\dot{H}^1$ | Ḣ1
    \texorpdfstring{$\alpha_{s}$}{alpha-s} | αs
    La$_{1.85}$ | La1. 85
    1.5 °C | 1·5°C
    ｶﾞﾗｽ | ガラス
    تاريـخ | تاريخ
    <math><msup><mi>W</mi><mo>-</mo></msup></math> | $W^-$
    <mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML"> <mml:mi>&#x3B2;</mml:mi> </mml:math> | beta
    <math><semantics><mi>α</mi><annotation encoding="TeX">\alpha</annotation></semantics></math> | α
    <math><mi>t</mi><mover><mi>t</mi><mo>¯</mo></mover></math> | $t\bar{t}$
    <math><msqrt><mi>s</mi></msqrt></math> | $\sqrt{s}$
    <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> | 1/2
    """),
)
def test_typing_and_markup_make_no_difference(one, other):
    assert match_titles(FRAME.format(one), FRAME.format(other)) is Basis.by_title


@pytest.mark.parametrize("ending", ["*", " *", "∗", "**", "$^*$", "†", "-", " -", "*, 2020", "$^{\\star}$"])
def test_a_footnote_makes_no_difference(ending):
    assert match_titles(TITLE, TITLE + ending) is Basis.by_title


def test_plain_text_keeps_what_is_no_markup():
    assert plain_text("50% of R&D at 1<z and z>3, \\unknown") == "50% of R&D at 1<z and z>3, unknown"


def test_changing_a_sign_a_number_or_a_negation_always_changes_the_group():
    chance = Random(12)
    negations = [("with", "without"), ("is", "is not"), ("", "no"), ("linear", "nonlinear")]
    negations += [(word, prefix + word) for prefix, word in pairs("un|stable\nir|regular\na|symmetric")]
    numerals = [("II", "III"), ("XVII", "XVIII"), ("two", "three"), ("first", "second"), ("1.5", "15")]
    references, changed = [], []
    for _ in range(150):
        number = chance.randrange(1, 3000)
        numbers = (str(number), str(number + chance.choice([1, 9, 9 * number])))
        words = ["".join(chance.choices("bdgklmprstaeiou", k=7)) for _ in range(chance.randint(4, 14))]
        place = chance.randrange(len(words))
        change = chance.choice(chance.choice([SIGNS, negations, numerals, [numbers]]))
        one, other = (" ".join([*words[:place], side, *words[place:]]) for side in change)
        references += [one, f"{one}.", other]
        changed.append(change)
    works = works_of(references)
    assert works[0::3] == works[1::3]
    assert [
        change for change, one, other in zip(changed, works[0::3], works[2::3], strict=True) if one == other
    ] == []


@pytest.mark.parametrize(
    "text",
    entries("""
    The Astrophysical Journal Supplement Series | Astronomy & Astrophysics | Classical and Quantum Gravity
    Nuclear Instruments and Methods in Physics Research Section A | Reports on Progress in Physics
    Publications of the Astronomical Society of the Pacific | Earth and Planetary Science Letters
    Journal of Physics A: Mathematical and Theoretical | The European Physical Journal C
    Reviews of Modern Physics | Geophysical Research Letters | Physical Review Accelerators and Beams
    Geochimica et Cosmochimica Acta | Zeitschrift für Physik C Particles and Fields
    Mon. Not. R. Astron. Soc. Lett. | Proc Natl Acad Sci U S A | Ann. Inst. Fourier (Grenoble)
    Communications in Mathematical Physics | Inventiones mathematicae | Mathematische Zeitschrift
    Linear Algebra and its Applications | Probability Theory and Related Fields | Duke Mathematical Journal
    Communications on Pure and Applied Mathematics | Graduate Texts in Mathematics
    Archive for Rational Mechanics and Analysis | SIAM Journal on Numerical Analysis
    Journal für die reine und angewandte Mathematik | Stochastic Processes and their Applications
    Nucleic acids research | Molecular Biology and Evolution | Trends in Ecology & Evolution
    Frontiers in Human Neuroscience | Current Opinion in Structural Biology | Nature Communications
    Angewandte Chemie International Edition | ACS Applied Materials & Interfaces | Chemical Society Reviews
    Biochemical and Biophysical Research Communications | Science of the Total Environment
    The New England Journal of Medicine | The Lancet Infectious Diseases | Annals of Internal Medicine
    Cochrane Database of Systematic Reviews | Clinical Infectious Diseases
    American journal of respiratory and critical care medicine
    The American Historical Review | Comparative Studies in Society and History | Modern Language Quarterly
    Philosophy and Phenomenological Research | The Review of Economic Studies | Psychological Bulletin
    Cambridge University Press | Oxford University Press, Oxford | Springer Berlin Heidelberg
    John Wiley & Sons, Ltd | American Mathematical Society | Society for Industrial and Applied Mathematics
    Springer Science & Business Media | Presses Universitaires de France | University of Chicago Press
    Association for Computational Linguistics | Lawrence Erlbaum Associates | Kluwer Academic Publishers
    Unpublished doctoral dissertation | Manuscript in preparation | Accepted for publication
    Data available upon reasonable request | To be published elsewhere | Private communication with the author
    See Supplemental Material for details | Paper presented at the annual meeting | Proof of the main theorem
    The LIGO Scientific Collaboration | Planck Collaboration et al. | University of California, Berkeley
    Declaration of competing interest | Communication personnelle | Last accessed 12 March 2020
    Deutsche Medizinische Wochenschrift | Cadernos de Saúde Pública | Математический сборник
    Reminiscences on influential papers | 中国科学技术大学学报
    Журнал экспериментальной и теоретической физики
    """),
)
def test_a_journal_a_publisher_or_a_stock_phrase_has_no_key(text):
    assert not (title := read_title(text)) or not title.sort_keys


@pytest.mark.parametrize(
    "text",
    entries("""
    Large Language Models in Medicine | Advances in quantum metrology with cold atoms
    Trends in childhood obesity in rural Europe | The Structure of Scientific Revolutions
    Journal Rankings and the Careers of Young Economists | Statistical mechanics of complex networks
    The printing press as an agent of change | A Mathematical Theory of Communication
    Quantum Computation and Quantum Information | Letters from a Stoic to his Friends
    Physical properties of carbon nanotubes | Deep Residual Learning for Image Recognition
    Muscle activation during the bench press | Freedom of the press in wartime Britain
    The role of civil society in peace building | Electrical Transport in Graphene Ribbons
    Progress in the search for dark matter axions | Random Matrices and Free Probability
    Elliptic curves and modular forms | Review of deep learning methods for protein folding
    Studies on the chemical nature of the transforming substance
    Hydrogenation of aromatic rings on Pt and Co | Archives of empire and the writing of colonial history
    Optical Coherence Tomography | Nonlinear Dynamics and Chaos
    AgentVerse: Facilitating Multi-Agent Collaboration | The University of the Future
    Why Most Published Research Findings Are False
    """),
)
def test_a_title_that_resembles_one_has_a_key(text):
    assert read_title(text)


@pytest.mark.parametrize(
    ("marked", "kind"),
    pairs("""
    RETRACTED ARTICLE: {} | retracted
    Retracted: {} | retracted
    RETRACTED {} | retracted
    Retracted - {} | retracted
    (Retracted) {} | retracted
    {} [RETRACTED] | retracted
    {} (Retracted article. See vol. 12, pg. 3, 2011) | retracted
    {} [retracted in: Lancet 2010 Feb 6;375(9713):445] | retracted
    {}: RETRACTED | retracted
    {} (now retracted) | retracted
    {} (retracted 2021) | retracted
    {}. Retracted in: Lancet 2010 | retracted
    [ARTIGO RETRATADO] {} | retracted
    【撤稿】{} | retracted
    WITHDRAWN: RETRACTED: {} | retracted
    ARTICLE WITHDRAWN: {} | withdrawn
    {} (Withdrawn) | withdrawn
    TEMPORARY REMOVAL: {} | removed
    """),
)
def test_a_mark_is_split_from_its_title(marked, kind):
    assert split_mark(marked.format(TITLE)) == (TITLE, kind)
    assert match_titles(TITLE, marked.format(TITLE)) is Basis.by_title


@pytest.mark.parametrize(
    "text",
    entries("""
    Retracted papers keep being cited | Withdrawn children at school | Why was this paper retracted
    RETRACTED PAPERS IN ONCOLOGY | Retraction note: Cold fusion | Twice removed | Retracted
    Removed: the lives of foster children | Drugs (withdrawn or not) in Europe
    Published, cited, retracted: the life of a paper | Shy, withdrawn: children at school
    """),
)
def test_a_title_about_retraction_has_no_mark(text):
    assert split_mark(text) == (text, None)


@pytest.mark.parametrize(
    ("one", "other"),
    pairs("""
    高温条件下小麦产量的变化规律研究 | 低温条件下小麦产量的变化规律研究
    江戸時代におけるガラスの流通について | 江戸時代におけるカラスの流通について
    한국어 모음 체계의 역사적 변화 연구 | 한국어 자음 체계의 역사적 변화 연구
    हिंदी साहित्य में काल की अवधारणा | हिंदी साहित्य में कुल की अवधारणा
    การศึกษาการปลูกข้าวในภาคเหนือของไทย | การศึกษาการปลูกข่าวในภาคเหนือของไทย
    தமிழ் இலக்கியத்தில் கடல் பற்றிய ஆய்வு | தமிழ் இலக்கியத்தில் குடல் பற்றிய ஆய்வு
    دراسة في تاريخ الاستعمار في شمال أفريقيا | دراسة في تاريخ الاستعمارين في شمال أفريقيا
    """),
)
def test_other_scripts_join_only_when_equal(one, other):
    assert match_titles(one, f"{one}.") is Basis.by_title
    assert match_titles(one, other) is None


@pytest.mark.parametrize(
    ("one", "other"),
    pairs("""
    {}. Evidence from journal archives | {}. Evidence from conference archives
    {}. The case of a medical journal | {}
    {}. Lessons of a workshop on dikes | {}
    {}. Conference attendance matters | {}
    {}, free press | {}, state press
    {}, January 2021 | {}, July 2021
    {} (May 2020) | {} (Nov. 2020)
    {}, 3 May 2020 | {}, 9 May 2020
    {}, 2019. Technical report | {}, 2020. Technical report
    {}. Technical Report 12 | {}. Technical Report 13
    {}, University of Oslo | {}, University of Bergen
    {}. Nature 12, reply | {}
    {}. Phys. Rev. D 98, 030001 (Addendum) | {}
    {}, Phys. Rev. Lett. 116, 061102 | {}, Phys. Rev. D 93, 122003
    {}. Nature 500, 12-15 | {}. Nature 500, 16-19
    {}. Springer, 2nd edition | {}. Springer, 3rd edition
    {}. Cambridge University Press, Vol. 1 | {}. Cambridge University Press, Vol. 2
    {}, 2020, 1st quarter | {}, 2020, 2nd quarter
    {}. PhD thesis | {}. Master's thesis
    {}. Proceedings of the 3rd Workshop | {}. Proceedings of the 4th Workshop
    {}. arXiv preprint arXiv:2001.00001 | {}. arXiv:2001.00002
    {}, doi:10.5555/a1 | {}, doi:10.5555/a2
    {}[J] | {}[D]
    {}. Criminal proceedings | {}. Civil proceedings
    {}, Springer fibers and Hilbert schemes | {}
    {}. Elsevier's response | {}
    Ответ: {} | {}
    Berichtigung: {} | {}
    Con: {} | {}
    GW170817: {} | {}
    Paper I. {} | {}
    J. S. Bach. {} | D. Buxtehude. {}
    E. coli. {} | B. subtilis. {}
    Hepatitis B. {} | {}
    Northern Europe. {} | {}
    Matters Arising. {} | {}
    Author Correction: {} | {}
    Addendum. {} | {}
    Reply: {} | {}
    Re: {} | {}
    Follow-up: {} | {}
    Answering J. Roy: {} | {}
    Commentary: {} | {}
    Retraction Note: {} | {}
    Expression of Concern: {} | {}
    Replication: {} | {}
    Reanalysis - {} | {}
    Editorial: {} | {}
    Corrigendum to “{}” | {}
    On “{}” | {}
    Extending Roy et al. (2018): {} | {}
    Testing Roy et al.: {} | {}
    A failure to replicate Roy et al. (2018). {} | {}
    Roy et al. (2018) revisited: {} | {}
    {}: a replication | {}
    {} (Reply) | {}
    {}. Authors' reply | {}
    """),
)
def test_cut_text_that_tells_works_apart(one, other):
    assert match_titles(one.format(TITLE), other.format(TITLE)) is None


@pytest.mark.parametrize(
    "variant",
    entries("""
    {}. The Astrophysical Journal, 12 | {}. New England Journal of Medicine | {}. Cambridge University Press
    {}, Phys. Rev. D 98, 030001 | {}. PhD thesis, University of Oslo | Roy et al. (2018). {}
    Roy, A., Li, B. {}
    van der Berg et al. {} | Maria Vega and Li Wei. {} | SurgeNet: {} | Halcyon: {} | {}, March 2020
    """),
)
def test_cut_text_that_does_not(variant):
    assert match_titles(TITLE, variant.format(TITLE)) is not None


@pytest.mark.parametrize(
    ("one", "other"),
    pairs("""
    {}. Nature 500, 12-15 | {}. Nature, vol. 500, pp. 12–15, 2013
    {}, Phys. Rev. D 98, 030001 [Erratum: Phys. Rev. D 99, 019901] | {}, Physical Review D 98
    {}. Ph.D. thesis, 2019 | {}. Doctoral dissertation
    {}. In Proceedings of the 38th ICML | {}. PMLR 139, pp. 12-20
    {}, doi:10.5555/A_1. | {}. https://doi.org/10.5555/a_1
    """),
)
def test_one_venue_in_two_styles(one, other):
    assert match_titles(one.format(TITLE), other.format(TITLE)) is Basis.by_title


@pytest.mark.parametrize(
    ("one", "other"),
    pairs("""
    transfer to mothers | transfer from mothers
    evidence for inflation | evidence against inflation
    heat and light | heat or light
    attacks on models | attacks by models
    effect of sleep on pain | effect of pain on sleep
    effect of sleep on pain | effect on sleep of pain
    English to German | German to English
    hypertension | hypotension
    isotopic | isotropic
    silicon | silicone
    sulfate | sulfite
    ileum | ilium
    cyclohexane | cyclohexene
    nephritic | nephrotic
    homology | cohomology
    employer | employee
    elastic | inelastic
    influenza A virus | influenza virus
    the inflaton | the inflation
    homomorphisms | homeomorphisms
    In-doped oxide | doped oxide
    retinal ON cells | retinal cells
    simple $A_n$ singularities | simple singularities
    Young A Stars | Young Stars
    """),
)
def test_the_guards_of_the_near_rules(one, other):
    assert match_titles(FRAME.format(one), FRAME.format(other)) is None


def test_the_corpus_finds_the_near_titles_that_a_pair_shows():
    near = pairs("""
        Halcyon: Coastal wetlands buffer winter storm surges | Coastal wetlands buffer winter storm surges
        Lower bounds for the rank of tensor products | Lower bounds on the rank of tensor products
        Iron and zinc uptake by barley seedlings | Zinc and iron uptake by barley seedlings
        Reading Dante: exile in the Comedy's last cantos | Exile in the Comedy's last cantos: reading Dante
        Paediatric anaemia after cardiac surgery | Pediatric anemia after cardiac surgery
    """)
    works = works_of([title for pair in near for title in pair])
    assert works[0::2] == works[1::2] and len(set(works)) == len(near)


def test_a_title_between_two_months_joins_neither_unless_a_paper_bears_it():
    months = [f"{TITLE}, March 2020", f"{TITLE}, May 2020"]
    assert len(set(works_of([TITLE, *months]))) == 3
    plain, paper, *_ = works_of([TITLE, Cited(TITLE, 2020, arxiv_id="2003.00001"), *months])
    assert plain == paper
