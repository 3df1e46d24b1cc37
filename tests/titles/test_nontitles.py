"""Journals, publishers, stock phrases and body text in the place of a title, and titles like them."""

import gzip
import json

import pytest

from pith2rdf.titles.prose import is_body_text
from pith2rdf.titles.reading import Strength, read_title
from tests.titles.cases import entries, joined

NO_TITLES = entries("""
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
    Guest Editors' Introduction | Introduction to the special issue | Supplementary materials
    Personal communication, 2020 | Advances in Neural Information Processing Systems
    In Proceedings of the IEEE Conference on Computer Vision | arXiv preprint arXiv:2101.00001
    Submitted to the Astrophysical Journal for review | Available at the home page of the project
    Davidson and Christopher W | Manuscript submitted for publication | Nucl. Instrum. Methods Phys. Res.
    Monthly Notices of the Royal Astronomical Society | Physical Chemistry Chemical Physics
""")
TITLES = entries("""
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
    Journal impact factors and citation habits | The third manifesto | 遥感图像分类方法
""")


def test_a_journal_a_publisher_or_a_stock_phrase_joins_nothing_on_its_own():
    assert [
        text for text in NO_TITLES if (title := read_title(text)) and title.strength > Strength.GENERIC
    ] == []
    assert joined([(text, text) for text in NO_TITLES]) == []


def test_a_title_that_resembles_one_is_read():
    assert [text for text in TITLES if not read_title(text)] == []


@pytest.mark.parametrize(
    ("text", "strength"),
    [
        ("Classical Electrodynamics", Strength.GENERIC),
        ("Review of Particle Physics", Strength.GENERIC),
        ("GPT-4 Technical Report", Strength.GENERIC),
        ("Random Forests", Strength.SHORT),
        ("Deep learning. Nature 521, 436–444", Strength.SHORT),
        ("研究进展", Strength.SHORT),
        ("Attention is all you need", Strength.ORDINARY),
        ("遥感图像分类方法", Strength.ORDINARY),
        ("Deep Residual Learning for Image Recognition", Strength.DISTINCTIVE),
    ],
)
def test_a_title_has_a_strength(text, strength):
    assert read_title(text).strength == strength


@pytest.mark.parametrize("text", ["word " * 300, "", "?!"])
def test_a_passage_or_a_text_without_words_is_no_title(text):
    assert read_title(text) is None


@pytest.mark.parametrize(
    "text",
    entries("""
    We thank the referee for pointing this out to us
    If the sequence converges, then its limit is a fixed point of the map
    The samples were annealed for two hours, which removed most of the defects
    Table 2: Masses and radii of the stars in our sample
    In the second round, each participant was shown the same set of faces
    Note that the bound is not tight for small graphs
    """),
)
def test_running_text_is_body_text(text):
    assert is_body_text(text)


@pytest.mark.parametrize(
    "text",
    entries("""
    Attention is all you need | Language models are few-shot learners | We Have Never Been Quite Modern
    Autophagy is required for the survival of neurons that lack the prion protein
    This time is different: eight centuries of financial folly | Is the universe flat, or is it only large?
    To prune, or not to prune: exploring the efficacy of pruning for model compression
    """),
)
def test_a_title_that_is_a_sentence_is_no_body_text(text):
    assert not is_body_text(text)


def test_body_text_in_real_records_and_real_titles(shared):
    record = json.loads((shared / "pith/2608.00029.citation-record.json").read_bytes())
    found = {
        each["citation"]["reference_index"]
        for each in record["outbound"]
        if is_body_text(each["citation"]["cited_work"]["title"] or "")
    }
    assert len(found) >= 10 and max(found) <= 15
    with gzip.open(shared / "linking/bibliographies.jsonl.gz") as file:
        titles = {json.loads(line)["title"] for line in file}
    assert sum(map(is_body_text, titles)) <= len(titles) / 200
