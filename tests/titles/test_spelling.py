"""Typing and markup make no difference to a title, and the signs of a formula do."""

from random import Random

from pith2rdf.titles.markup import plain_text
from pith2rdf.titles.reading import read_title
from pith2rdf.titles.words import folded_words
from tests.linking.corpora import works_of
from tests.titles.cases import apart, cases, framed, joined

SIGNS = cases(r"""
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
    $x^2$ | $x_2$
    x² | x<sub>2</sub>
    $T^c$ | $T_{c}$
    $x_1^2$ | $x^1_2$
    $\ell^\infty$ | $\ell_\infty$
    $e^{-x}$ | $e^{x}$
    <math><msup><mi>x</mi><mn>2</mn></msup></math> | x\textsubscript{2}
    $\beta$ decay | $\alpha$ decay
""")
SPELLINGS = cases(r"""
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
    تاريـخ | تاريخ
    <math><msup><mi>W</mi><mo>-</mo></msup></math> | $W^-$
    <mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML"> <mml:mi>&#x3B2;</mml:mi> </mml:math> | beta
    <math><semantics><mi>α</mi><annotation encoding="TeX">\alpha</annotation></semantics></math> | α
    <math><mi>t</mi><mover><mi>t</mi><mo>¯</mo></mover></math> | $t\bar{t}$
    <math><msqrt><mi>s</mi></msqrt></math> | $\sqrt{s}$
    <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> | 1/2
    H2O | H$_2$O
    Young O- bjects Near Gaia o- f | Young Objects near Gaia of
    {\Ensuremath{\Leq}} 3 | ≤ 3
    x\^{}2 a\~{}b | x^2 a~b
    H$_2$O | H<sub>2</sub>O
    $x^2$ | x2
    $x^{2}$ | x<SUP>2</SUP>
    $T_{\rm eff}$ | Teff
    SO$_4^{2-}$ | SO₄²⁻
    <math><msubsup><mi>D</mi><mi>s</mi><mo>+</mo></msubsup></math> | $D_s^+$
    Gödel's many-valued | GODELS MANY VAL- UED
    Eﬃcient {B}ayes | Efficient Bayes
    mass{\mdash}halo | mass -- halo
    $\less$i$\greater${LISA}$\less$/i$\greater$ | LISA
    S℡LAR | stellar
""")


def test_a_sign_makes_another_work():
    assert joined(framed(SIGNS)) == []


def test_typing_and_markup_make_no_difference():
    assert [case for case in framed(SPELLINGS) if len({read_title(title).key for title in case}) > 1] == []
    assert (
        apart([*framed(SPELLINGS), ("Oxidation of CO on § clusters", "oxidation of co on § clusters")]) == []
    )


def test_a_footnote_makes_no_difference():
    endings = ["*", " *", "∗", "**", "$^*$", "†", "-", " -", "*, 2020", "$^{\\star}$"]
    assert apart([("@", f"@{ending}") for ending in endings]) == []


def test_plain_text_keeps_what_is_no_markup():
    assert plain_text("50% of R&D at 1<z and z>3, \\unknown") == "50% of R&D at 1<z and z>3, unknown"


def test_ascii_is_folded_alike_beside_other_letters():
    for code in range(128):
        assert folded_words(f"ab{chr(code)}cd e") == folded_words(f"ab{chr(code)}cd é")


def test_changing_a_sign_a_number_or_a_negation_always_changes_the_group():
    chance = Random(12)
    negations = [("with", "without"), ("is", "is not"), ("", "no"), ("linear", "nonlinear")]
    negations += [(word, prefix + word) for prefix, word in cases("un|stable\nir|regular\na|symmetric")]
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
