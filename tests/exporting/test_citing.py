"""Bibliographies, typeset with pdfLaTeX and BibTeX and read by pandoc."""

import json
import re
import shutil
import subprocess
import unicodedata

import pybtex.database
import pytest

import pith2rdf
from tests.conftest import need
from tests.exporting.readers import exported
from tests.outside.files import MOONS, QUEUES, SLEEP, cited, citing, notice, watch

PLAIN = [
    "Stable α−β phases of H₂O at 10⁻³ Pa and Ω ≤ ∞, “in Łódź” « or Gdańsk and Wałęsa »",
    "Go\u0308del, Erdo\u030bs and Nguyễn on x < y > z | 5% of $1 & $2, #3 a_b ~c ^d -- why?!",
    "数据 Данные 😀 ℝ and \u0301stray accents",
]
TEX = r"Unbalanced } and { with \input{/etc/passwd} and $\alpha^2$ \\"
CATALOG = f"""
@inproceedings{{DBLP:conf/moon/Roy20, title = {{{MOONS}}}, year = 2020, doi = {{10.5555/a_1}},
  author = {{Roy, {{\\'E}}va and Jan van Dąbrowski and 王, 伟 and {{Moss and Sons}} and others}},
  booktitle = {{Moons \\& Tides}}, pages = {{1--9}}}}
@article{{lee2020, title = {{{QUEUES}}}, year = 2020, author = {{Bo Lee}}, journal = {{Queues}}, volume = 7}}
"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("citing")
    (folder / "library.bib").write_text(CATALOG, "utf-8")
    references = [
        *(
            cited(title, None, doi=f"10.5555/b_{number}#%<{number}>")
            for number, title in enumerate([*PLAIN, TEX])
        ),
        *map(cited, (MOONS, QUEUES)),
        cited(SLEEP, venue="Sleep Letters"),
        cited(None),
    ]
    notices = watch(folder / "list.csv", notice(MOONS, "10.5555/a_1"), notice(SLEEP, None))
    pith2rdf.load(citing(*references), store=folder / "db", catalogs=folder / "library.bib", notices=notices)
    return folder / "db"


def _run(folder, program, *words):
    done = subprocess.run([need(shutil.which(program), program), *words], cwd=folder, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")[-2000:]
    return done.stdout.decode(errors="replace")


def _typeset(folder, bibtex, style="plainnat", packages=""):
    """What BibTeX wrote, and the text that LaTeX put on the pages."""
    (folder / "works.bib").write_bytes(bibtex)
    keys = pybtex.database.parse_bytes(bibtex, "bibtex").entries
    citations = " ".join(rf"\citet{{{key}}}" for key in keys)
    (folder / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{natbib}}{packages}\showboxdepth=9 \showboxbreadth=9999"
        rf"\tracingoutput=1 \begin{{document}}{citations}\bibliographystyle{{{style}}}\bibliography{{works}}"
        r"\end{document}"
    )
    latex = "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper"
    for words in (latex, ("bibtex", "paper"), latex, latex):
        _run(folder, *words)
    log = (folder / "paper.log").read_text("latin-1")
    assert "undefined" not in log.replace("Font shape", "") and "Missing character" not in log
    return (folder / "paper.bbl").read_text("utf-8"), "".join(re.findall(r"(?m)^\.+\\[A-Z]\S+ (\S)", log))


@pytest.mark.slow
@pytest.mark.parametrize(("style", "packages"), [("plainnat", ""), ("abbrvnat", r"\usepackage{url}")])
def test_any_text_typesets_and_a_retraction_shows(store, tmp_path, style, packages):
    written, printed = _typeset(tmp_path, exported("bibtex", store=store), style, packages)
    labels = re.findall(r"\\bibitem\[([^(]*)\(", written)
    assert len(labels) == 9 and all(labels)
    assert printed.count("RETRACTED:") == 1 and "RETRACTED:Tidal" in printed and "SleepLetters" in printed


@pytest.mark.slow
def test_the_real_files_typeset(shared, tmp_path):
    written, _ = _typeset(tmp_path, exported("bibtex", data=shared / "pith"))
    labels = re.findall(r"\\bibitem\[([^(]*)\(", written)
    assert len(labels) > 100 and all(labels)


@pytest.mark.parametrize(("format", "reader"), [("bibtex", "bibtex"), ("csl-json", "csljson")])
def test_pandoc_reads_what_the_catalogue_and_pith_gave(store, tmp_path, format, reader):
    (tmp_path / "works").write_bytes(exported(format, store=store))
    items = {
        item["id"]: item
        for item in json.loads(_run(tmp_path, "pandoc", "-f", reader, "-t", "csljson", "works"))
    }
    moons, queues = items["DBLP:conf/moon/Roy20"], items["lee2020"]
    assert moons["title"].replace('<span class="nocase">', "").startswith(f"RETRACTED: {MOONS}")
    assert (moons["type"], moons["container-title"].lower(), moons["page"]) == (
        "paper-conference",
        "moons & tides",
        "1-9",
    )
    assert (
        moons["author"][0] == {"family": "Roy", "given": "Éva"}
        and {"literal": "Moss and Sons"} in moons["author"]
    )
    assert (queues["type"], queues["volume"], queues["author"]) == (
        "article-journal",
        "7",
        [{"family": "Lee", "given": "Bo"}],
    )
    titles = {re.sub(r"</?span[^>]*>", "", item.get("title", "")) for item in items.values()}
    assert {unicodedata.normalize("NFC", title) for title in titles} >= {
        unicodedata.normalize("NFC", title) for title in PLAIN[1:]
    }


def test_bibtex_has_only_the_escapes_that_zotero_reads(store):
    titles = [
        one.fields.get("title", "")
        for one in pybtex.database.parse_bytes(exported("bibtex", store=store), "bibtex").entries.values()
    ]
    assert (
        r"{Gödel, Erdős and Nguyễn on x $<$ y > z | 5\% of {\$}1 \& {\$}2, \#3 a\_b \~{}c \^{}d -{}- why?{}!}"
        in titles
    )


def test_two_works_do_not_share_a_catalogues_key(tmp_path):
    entries = (
        f"@misc{{{key}, title = {{{title}}}, doi = {{10.5555/{number}}}}}\n"
        for number, (key, title) in enumerate([("roy", MOONS), ("ROY", QUEUES), ("lee", SLEEP)], 1)
    )
    (tmp_path / "a.bib").write_text("".join(entries))
    items = exported(
        "csl-json", data=citing(*map(cited, (MOONS, QUEUES, SLEEP))), catalogs=tmp_path / "a.bib"
    )
    assert [item["id"] for item in json.loads(items)][1:] == ["doi:10.5555_1", "doi:10.5555_2", "lee"]


def test_body_text_stays_out_of_a_bibliography():
    text = "We then compare the two methods on all of the data, as shown in Figure 3. "
    text += "The results are in Table 2, and they show that it works."
    items = json.loads(exported("csl-json", data=citing(cited(MOONS), cited(text, None))))
    assert [item["title"] for item in items] == ["Citing paper 1", MOONS]
