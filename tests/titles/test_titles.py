import pytest

from pith2rdf.titles.near import Candidate, completed_stumps, near_pairs, sort_keys
from pith2rdf.titles.reading import read_title

BASE = "Efficient training of sparse neural networks"
LONG = "Semantic heterogeneity resolution in federated databases by metadata implantation and stepwise"


def relation(*texts: str) -> str:
    """How the first two titles match, in the presence of the others."""
    read = [read_title(text) for text in texts]
    if None in read:
        return "apart"
    if read[0].key == read[1].key:
        return "exact"
    candidates = [
        Candidate(key, *sort_keys(wording.words), *wording, title.key)
        for key, title in enumerate(read)
        for wording in title.wordings
    ]
    pairs = [
        *near_pairs(sorted(candidates, key=lambda each: (each.numbers, each.outline))),
        *completed_stumps(sorted(candidates, key=lambda each: each.words)),
    ]
    return "near" if any(pair[:2] == (0, 1) for pair in pairs) else "apart"


@pytest.mark.parametrize(
    "variant",
    [
        "EFFICIENT TRAIN- ING OF SPARSE NEURAL NET- WORKS",
        "{E}fficient training of \\emph{sparse} neural networks,",
        "Eﬃcient tráining of sparse <i>neural</i> networks",
        f"{BASE}, 2021",
        f"{BASE} (January 2021)",
        f"{BASE}. In Proceedings of the 38th ICML",
        f"{BASE}.The 38th Conference on Neural Information Processing Systems (NeurIPS)",
        f"{BASE}.arXiv preprint arXiv:2101.00001, 2021",
        f"{BASE}.Machine Learning, 22(4):1–26",
        f"{BASE}, NeurIPS 2021",
        f"{BASE}[J]",
        f"A. Smith and B.-C. Jones. {BASE}",
        f"Smith et al. {BASE}",
    ],
)
def test_noise_leaves_the_key_alone(variant):
    assert relation(BASE, variant) == "exact"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (BASE, "Efficient trainng of sparse neural networks"),
        (BASE, "Efficeint training of sparse neural network"),
        (BASE, "Ecient training of sparse neural networks"),
        (BASE, "Ecienttrainingofsparse neuralnetworks"),
        (BASE, f"The {BASE}"),
        (BASE, f"{BASE} (extended abstract)"),
        (BASE, f"Jane Smith. {BASE}"),
        ("Models of behaviour by optimisation", "Models of behavior by optimization"),
        (f"{BASE} in the presence of", f"{BASE} in the presence of label noise"),
        (LONG, f"{LONG} evolution"),
    ],
)
def test_slips_are_near(one, other):
    assert relation(one, other) == relation(other, one) == "near"


@pytest.mark.parametrize(
    "words",
    [
        "3D/2D",
        "supervised/unsupervised",
        "symmetric/asymmetric",
        "microeconomic/macroeconomic",
        "absorption/adsorption",
        "simulation/stimulation",
        "neuron/neutron",
        "causal/casual",
        "contrastive/contractive",
        "intra-domain/inter-domain",
        "online/offline",
        "ConvNet/ConvNeXt",
        "PointNet/PointNet++",
        "C/C#",
        "GPT-3/GPT-4",
        "v1.5/v15",
        "LXVII/LXVIII",
        "type A/type",
        "with/without",
        "image/video",
        "robust/",
    ],
)
def test_one_word_makes_another_work(words):
    one, other = (f"A unified framework for {word} learning in large networks" for word in words.split("/"))
    assert relation(one, other) == "apart"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"FlashAttention-2: {BASE}", f"FlashAttention-3: {BASE}"),
        (f"FlashAttention: {BASE}", f"FlashAttention-2: {BASE}"),
        (f"Informer: {BASE}", f"Infomer: {BASE}"),
        (f"{BASE}, Part I", f"{BASE}, Part II"),
        (f"{BASE}. I. Journal of Physics", f"{BASE}. II. Journal of Physics"),
        (f"{BASE}, Vol. 1", f"{BASE}, Vol. 2"),
        (f"{BASE}, 2019, part one", f"{BASE}, 2019, part two"),
        (f"{BASE} 2019", f"{BASE} 2020"),
        (f"{BASE} (IEEE 802.11a)", f"{BASE} (IEEE 802.11b)"),
        ("Anterior cruciate ligament (ACL) injuries", "Anterior cruciate ligament (ACL) repair"),
        (f"Gaia DR2. {BASE}", f"Gaia DR3. {BASE}"),
        (f"Alpha Project. {BASE}", f"Beta Project. {BASE}"),
        (BASE, f"{BASE}: A Survey"),
        (BASE, f"{BASE}. A survey"),
        (BASE, f"{BASE} revisited"),
        (BASE, f"{BASE} in videos"),
        (BASE, f"{BASE} (2nd edition)"),
        (BASE, f"Towards {BASE}"),
        (BASE, f"Erratum. {BASE}"),
        (BASE, f"Comment on Smith et al.: {BASE}"),
        (LONG, f"{LONG} revisited"),
        (LONG, f"{LONG}: Applications"),
        (LONG, f"{LONG} II"),
        (LONG, f"{LONG} in mice"),
        (LONG, f"{LONG} without labels"),
        (LONG, f"{LONG}. Further results"),
    ],
)
def test_editions_and_extensions_stay_apart(one, other):
    assert relation(one, other) == relation(other, one) == "apart"


def test_a_title_cut_short_needs_a_single_completion():
    stump = f"{BASE} in the presence of"
    assert relation(stump, f"{stump} noise", f"{stump} outliers") == "apart"


@pytest.mark.parametrize(
    "text",
    [
        "Deep learning",
        "Deep learning. Nature 521, 436–444",
        "Guest Editors' Introduction",
        "Introduction to the special issue",
        "Supplementary materials",
        "Personal communication, 2020",
        "Advances in Neural Information Processing Systems",
        "In Proceedings of the IEEE Conference on Computer Vision",
        "arXiv preprint arXiv:2101.00001",
        "Davidson and Christopher W",
        "word " * 300,
    ],
)
def test_what_identifies_no_work_has_no_key(text):
    assert not (title := read_title(text)) or not title.sort_keys
