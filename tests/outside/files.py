"""Small catalogues, lists and records, all invented."""

import csv
import json

from examples.builder import observation, paper, record
from pith2rdf import ask

MOONS = "Tidal heating of icy moons with porous cores"
QUEUES = "Verifying lock-free queues with separation logic"
SLEEP = "Sleep length and recall in older adults"
WATCH = (
    "Record ID,Title,Subject,Institution,Journal,Publisher,Country,Author,URLS,ArticleType,RetractionDate,"
    "RetractionDOI,RetractionPubMedID,OriginalPaperDate,OriginalPaperDOI,OriginalPaperPubMedID,"
    "RetractionNature,Reason,Paywalled,Notes,"
)


def cited(title=None, year=2020, **fields):
    return {"title": title, "year": year, **fields}


def citing(*references, number=1, as_of="2026-08-19T00:00:00Z"):
    about = paper(f"2601.{number:05}", f"Citing paper {number}", "2026-01-01T00:00:00Z")
    return record(about, [observation(about, at, **one) for at, one in enumerate(references, 1)], as_of=as_of)


def catalog(path, *entries):
    """Of (title, year, DOI, arXiv id), of which the last may be left out."""
    keys = ("title", "year", "doi", "arxiv_id")
    path.write_text("".join(json.dumps(dict(zip(keys, one, strict=False))) + "\n" for one in entries))
    return path


def notice(title, doi, kind="Retraction", date="7/3/2023", published="1/1/2020", reason="Invented;"):
    return {
        "Title": title,
        "OriginalPaperDOI": doi or "unavailable",
        "RetractionNature": kind,
        "RetractionDate": f"{date} 0:00",
        "OriginalPaperDate": f"{published} 0:00",
        "Reason": reason,
    }


def watch(path, *rows):
    """A list in the format of Retraction Watch."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, WATCH.split(","))
        writer.writeheader()
        writer.writerows({"Record ID": number, **row} for number, row in enumerate(rows, 1))
    return path


def cells(question, *columns, arguments=(), **source):
    table = ask(question, *arguments, **source)
    places = [table.columns.index(name) for name in columns]
    return [tuple(row[place] for place in places) for row in table.rows]
