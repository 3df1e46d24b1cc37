"""Slips that leave a title the same work's, and small differences that make another work."""

from pith2rdf.titles.near import WINDOW, candidate_pairs
from pith2rdf.titles.reading import read_title
from tests.titles.cases import apart, cases, framed, joined

LONG = "Semantic heterogeneity resolution in § federated databases by metadata implantation and stepwise"

SLIPS = cases("""
    optimising behaviour | optimizing behaviors
    paediatric anaemia | pediatric anemia
    aggregate queries | aggregation queries
    efficient algorithms | ecient algorithms
    efficient training of sparse | ecienttrainingofsparse
    performance | perfomance
    efficient networks | efficeint network
    access | acess
    10 M☉ clusters | 10 M☉ cluster
    the sparse | sparse
    bounds for the rank | bounds on the rank
    diverse data sources | diverse sources
    mediator systems | mediators
""")
OTHER_WORDS = cases("""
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
    3D | 2D
    supervised | unsupervised
    symmetric | asymmetric
    microeconomic | macroeconomic
    absorption | adsorption
    simulation | stimulation
    neuron | neutron
    causal | casual
    contrastive | contractive
    intra-domain | inter-domain
    online | offline
    ConvNet | ConvNeXt
    PointNet | PointNet++
    GPT-3 | GPT-4
    v1.5 | v15
    LXVII | LXVIII
    type A | type
    with | without
    image | video
    robust |
    infected hosts | infecting hosts
    hydrogen in graphite | hydrogen on graphite
""")
OTHER_SCRIPTS = cases("""
    高温条件下小麦产量的变化规律研究 | 低温条件下小麦产量的变化规律研究
    江戸時代におけるガラスの流通について | 江戸時代におけるカラスの流通について
    한국어 모음 체계의 역사적 변화 연구 | 한국어 자음 체계의 역사적 변화 연구
    हिंदी साहित्य में काल की अवधारणा | हिंदी साहित्य में कुल की अवधारणा
    การศึกษาการปลูกข้าวในภาคเหนือของไทย | การศึกษาการปลูกข่าวในภาคเหนือของไทย
    தமிழ் இலக்கியத்தில் கடல் பற்றிய ஆய்வு | தமிழ் இலக்கியத்தில் குடல் பற்றிய ஆய்வு
    دراسة في تاريخ الاستعمار في شمال أفريقيا | دراسة في تاريخ الاستعمارين في شمال أفريقيا
    具有时滞的线性系统的稳定性分析 | 具有时滞的非线性系统的稳定性分析
""")


def test_a_slip_leaves_the_work_the_same():
    assert apart([*framed(SLIPS), ("@", "The @")]) == []


def test_one_word_makes_another_work():
    assert joined(framed(OTHER_WORDS)) == []


def test_other_scripts_join_only_when_equal():
    equal = [(f"{one} §", f"{one} §.") for one, _ in OTHER_SCRIPTS]
    assert joined(equal + OTHER_SCRIPTS) == equal


def test_a_truncated_title_joins_the_only_title_that_completes_it():
    completed = [("@ in the presence of", "@ in the presence of label noise"), (LONG, f"{LONG} evolution")]
    endings = [" revisited", ": Applications", " II", " in mice", " without labels", ". Further results"]
    others = [(LONG, LONG + ending) for ending in endings]
    others += [("@ for", "@ for cars", "@ for ships"), ("@ for", "@ for bicycles", "@ for submarines")]
    assert joined(completed + others) == completed


def test_every_byline_finds_the_plain_title_however_many_there_are():
    title = "Coastal wetlands buffer winter storm surges"
    texts = [*(f"A. Veg{'a' * count} {title}" for count in range(1, 3 * WINDOW)), title]
    rows = sorted((key, number) for number, text in enumerate(texts) for key in read_title(text).sort_keys)
    plain = len(texts) - 1
    assert {(number, plain) for number in range(plain)} <= set(candidate_pairs(rows))


def test_candidates_grow_no_faster_than_titles():
    rows = [(">|same", number) for number in range(500)]
    assert len(list(candidate_pairs(rows))) <= WINDOW * len(rows)
