"""Writes examples/checking/invented.citation-record.json. Run it as `python -m examples.invented`.

The paper and all that it cites are invented, so that no real work is shown as retracted. There is no month
99, and 10.5555 is the DOI prefix for examples.
"""

import json
from pathlib import Path

from examples.builder import observation, paper, record

FOLDER = Path(__file__).parent / "checking"
RECORD = FOLDER / "invented.citation-record.json"

REFERENCES = [
    ("Lunar cheese as a substrate for tensor compilers", 2019, {}),
    ("Scheduling kernels by the phases of the moon", 2020, {"doi": "10.5555/example.2"}),
    ("A cache that predicts tomorrow's weather", 2018, {"doi": "10.5555/example.3"}),
    ("Loop unrolling improves the taste of coffee", 2021, {}),
    ("Registers of the imaginary islands: a census", 2017, {}),
    ("Branch prediction with trained pigeons", 2022, {"arxiv_id": "2299.00006"}),
    ("Field notes on compilers that were never written", 2016, {}),
]


def content():
    about = paper("2699.00001", "An Invented Paper That Cites Invented Works", "2026-08-01T00:00:00Z")
    outbound = [
        observation(about, index, title, year=year, **identifiers)
        for index, (title, year, identifiers) in enumerate(REFERENCES, 1)
    ]
    return (json.dumps(record(about, outbound), indent=2, sort_keys=True) + "\n").encode()


if __name__ == "__main__":
    RECORD.write_bytes(content())
