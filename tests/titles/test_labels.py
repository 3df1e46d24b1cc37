import pytest

from pith2rdf.titles.labels import tidy


@pytest.mark.parametrize(
    ("cited", "label"),
    [
        ("A sample of 10^{7} stars", "A sample of 10⁷ stars"),
        ("A sample of 10<sup>4</sup> stars", "A sample of 10⁴ stars"),
        (r"A sample of 10\textsuperscript{4} stars", "A sample of 10⁴ stars"),
        (r"Masses of $10^{\mathrm{12}}\,M_{\odot}$", "Masses of 10¹² M_⊙"),
        ("Rates of 10${}^{-4}$ &amp; $10^5$", "Rates of 10⁻⁴ & 10⁵"),
        ("Towers of $2^{2^{n}}$ and $e^{-x}$", "Towers of 2^(2^n) and e^(-x)"),
        ("Up to <math><msup><mn>10</mn><mrow><mn>9</mn></mrow></msup></math> K", "Up to 10⁹ K"),
        ("Ions of Ca<sup>2+</sup> in H<sub>2</sub>O", "Ions of Ca²⁺ in H₂O"),
        ("Counting in $10_{2}$ in the 21<sup>st</sup> century", "Counting in 10₂ in the 21st century"),
        (r"A period of $2\frac{1}{2}$ days", "A period of 2 1/2 days"),
        ("A sample of $10^7$ stars", "A sample of $10^7$ stars"),
    ],
)
def test_a_label_keeps_what_is_raised_or_lowered(cited, label):
    assert tidy(cited) == label
