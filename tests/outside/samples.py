"""Two works in each format of catalogue, one work with all that a citation needs, and some lists."""

import json

from tests.outside.files import MOONS, QUEUES, WATCH

CSL = [
    {"id": 1, "title": MOONS, "issued": {"date-parts": [["2020", 3]]}, "DOI": "10.5555/A_1"},
    {"id": "b", "title": QUEUES, "issued": {"raw": "May 2019"}, "number": "arXiv:1901.00002"},
]
OPENALEX = [
    {
        "id": "https://openalex.org/W1",
        "title": MOONS,
        "publication_year": 2020,
        "doi": "https://doi.org/10.5555/a_1",
        "locations": [{"landing_page_url": None}],
    },
    {
        "id": "https://openalex.org/W2",
        "title": None,
        "display_name": QUEUES,
        "publication_year": 2019,
        "doi": None,
        "locations": [{"landing_page_url": "http://arxiv.org/abs/1901.00002v2"}],
    },
]


def lines(items):
    return "".join(json.dumps(item) + "\n" for item in items)


SAMPLES = {
    "plain.bib": f"""% Two works
@string{{moons = "{MOONS}"}}
@Article{{a, TITLE = moons, Year = 2020, DOI = {{10.5555/a\\_1}}}}
@misc{{a, title = "{QUEUES}", date = {{2019-01-05}}, eprint = {{1901.00002}}, eprinttype = {{arXiv}}}}""",
    "dblp.bib": f"""@article{{a, title = {{{MOONS}}}, year = {{2020}}, url = {{https://doi.org/10.5555/a\\_1}}}}
@article{{b, title = {{{QUEUES.replace(" with", chr(10) + "    with")}}}, year = {{2019}},
  journal = {{CoRR}}, volume = {{abs/1901.00002}}}}""",
    "misc.bib": f"""@misc{{a, title = {{{MOONS}}}, year = 2020,
  note = {{\\url{{https://a.org/doi/10.5555/a_1}}}}}}
@misc{{b, title = {{{QUEUES}}}, year = 2019, eprint = {{1901.00002}},
  note = {{Erratum: https://doi.org/10.5555/e1}}}}""",
    "csl.json": json.dumps(CSL, indent=2),
    "csl.jsonl": lines(CSL),
    "openalex.jsonl": "\ufeff" + lines(OPENALEX).replace("\n", "\r\n\r\n"),
    "page.json": json.dumps({"meta": {"count": 2, "of": [1]}, "results": OPENALEX}),
    "zotero.csv": f'''\ufeff"Key","Publication Year","Title","DOI","Url","Extra"
"A","2020","{MOONS}","10.5555/a_1","",""
"B","2019","{QUEUES}","","","Citation Key: b\narXiv:1901.00002 [cs]"''',
    "openalex.csv": f"""id,display_name,publication_year,doi,locations.landing_page_url
https://openalex.org/W1,{MOONS},2020,https://doi.org/10.5555/a_1,https://example.org/1
https://openalex.org/W2,{QUEUES},2019,,https://example.org/2|https://arxiv.org/abs/1901.00002
""",
    "sheet.txt": f"My reading\r\n\r\nYear; Paper title; DOI\r\n2020; {MOONS}; doi:10.5555/A_1\r\n;;\r\n"
    f"2019; {QUEUES}; 10.48550/arXiv.1901.00002\r\n",
    "typed.bib": f"""@string{{pre = "10.5555/"}} @preamble{{"\\def\\x{{@y(}}"}}
% @article{{old, title = {{Commented out}}, doi = {{10.5555/old1}}}}
@comment{{
@article{{older, title = {{Commented out too}}, doi = {{10.5555/old2}}}}
}}
@article
{{
  title = "{MOONS[:5]}" # {{{MOONS[5:]}}}, % the title, as printed}}
  % doi = {{10.5555/old3}},
  // checked
  # twice
  year = 2020 % or so
  , abstract = {{Up to 5
  % of them}}, doi = pre # "a_1"
}}
@misc(b, title = {{{QUEUES}}}, year = 2019, note = {{DOI: 10.48550/arXiv.1901.00002}})""",
    "export.ris": f"""Provider: An example\r\n\r\nTY  - JOUR\r\nT1  - {MOONS[:13]}\r\n{MOONS[14:]}\r
Y1  - 2020/03/01/\r\nDO  - https://doi.org/10.5555/A_1\r\nER  -\r\n\r
TY - UNPB\r\nTI\xa0 – {QUEUES}\r\nPY - 2019\r\nUR - https://arxiv.org/abs/1901.00002""",
    "tagged.txt": f"\ufeffPT\tTI\tPY\tDI\nJ\t{MOONS}\t2020\t10.5555/a_1\t\n"
    f"\ufeffPT\tTI\tPY\tDI\nJ\t{QUEUES}\t2019\t10.48550/arXiv.1901.00002\t\n",
    "extra.csv": f"""Journal title,Title of study,Pub Year,DOI,Extra
Moons,{MOONS},2020,n/a,Publisher: Example DOI: 10.5555/a_1
Queues,{QUEUES},2019,="10.48550/arXiv.1901.00002",Erratum DOI: 10.5555/e1""",
    "arrays.json": json.dumps(CSL[:1]) + json.dumps(CSL[1:], indent=1),
    "indented.json": "\n".join(json.dumps(work, indent=2) for work in OPENALEX),
    "commas-first.json": lines(CSL).replace(', "title"', '\n, "title"'),
    "pages.jsonl": lines(
        [{"results": OPENALEX[:1], "group_by": []}, {"results": OPENALEX[1:]}, {"results": []}]
    ),
    "crossref.jsonl": lines(
        [{"status": "ok", "message": CSL[0]}, {"message": {"facets": {}, "items": CSL[1:]}}]
    ),
    "mixed.jsonl": lines([CSL[0], {"meta": {}, "results": OPENALEX[1:]}]),
}


DESCRIBED = {
    "a.bib": "@Article{k, title = {Gull}, subtitle = {Wings}, author = {Roy, Ann and Jan van Dam}, "
    "journal = {Birds}, volume = 7, pages = {1--9}}",
    "a.ris": "TY  - JOUR\nID  - k\nTI  - Gull: Wings\nAU  - Roy, Ann\nAU  - van Dam, Jan\n"
    "T2  - Birds\nVL  - 7\nSP  - 1\nEP  - 9",
    "zotero.csv": "Key,Item Type,Author,Title,Subtitle,Publication Title,DOI,Pages,Volume\n"
    'k,journalArticle,"Roy, Ann; van Dam, Jan",Gull,Wings,Birds,,1–9,7',
    "tagged.txt": "PT\tAF\tTI\tSO\tDT\tVL\tBP\tEP\tDI\tUT\n"
    "J\tRoy, Ann; van Dam, Jan\tGull: Wings\tBirds\tArticle\t7\t1\t9\t\tk",
    "crossref.json": json.dumps(
        {
            "id": "k",
            "type": "journal-article",
            "title": ["Gull"],
            "subtitle": ["Wings"],
            "DOI": None,
            "container-title": ["Birds"],
            "volume": 7,
            "page": "1-9",
            "author": [
                {"family": "Roy", "given": "Ann"},
                {"family": "Dam", "non-dropping-particle": "van", "given": "Jan"},
            ],
        }
    ),
    "openalex.json": json.dumps(
        {
            "id": "k",
            "type": "article",
            "title": "Gull: Wings",
            "doi": None,
            "primary_location": {"source": {"display_name": "Birds"}},
            "biblio": {"volume": "7", "first_page": "1", "last_page": "9"},
            "authorships": [{"author": {"display_name": name}} for name in ("Ann Roy", "Jan van Dam")],
        }
    ),
}


LISTS = {
    "watch.csv": f'{WATCH}\n7,"{MOONS}",,,,,,,,,7/3/2026 0:00,10.5555/n1,0,1/2/2020 0:00,'
    '10.5555/a1,0,Retraction,+A;+B;,No,"a\nb",',
    "own.csv": "DOI;Original DOI;Type;Date;arXiv\n"
    '10.5555/n1;="10.5555/a1";Erratum, partial retraction;3 July 2026;1901.00002\n'
    ";0.5555/a2;addendum;46206;",
    "two.txt": "doi\tlink\tkind\tdate\n"
    "10.5555/a1 10.5555/a2\t10.5555/b1\treinstated\t2026-07-03\n#REF!\t\tconcern\t13.1.26",
}
