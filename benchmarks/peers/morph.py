"""Morph-KGC's input: the observations as CSV, an RML mapping and a configuration."""

import csv
import json

from benchmarks.peers.observations import BASE, CLASSES, COLUMNS, P2R, check_iri, flatten

REQUIREMENT = "morph-kgc"
_PREFIXES = """\
@prefix rr: <http://www.w3.org/ns/r2rml#> .
@prefix rml: <http://semweb.mmlab.be/ns/rml#> .
@prefix ql: <http://semweb.mmlab.be/ns/ql#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def _triples_map(table, columns, classes=()):
    subject = [f'rr:template "{BASE}observation/{{digest}}"', *(f"rr:class <{iri}>" for iri in classes)]
    lines = [
        f"<urn:map:{table.stem}> a rr:TriplesMap",
        f"rml:logicalSource [ rml:source {json.dumps(str(table))} ; rml:referenceFormulation ql:CSV ]",
        f"rr:subjectMap [ {' ; '.join(subject)} ]",
    ]
    for name, (iri, kind) in columns.items():
        term = {"iri": "rr:termType rr:IRI", "text": "rr:termType rr:Literal"}.get(kind)
        value = f'[ rml:reference "{name}" ; {term or f"rr:datatype xsd:{kind}"} ]'
        lines.append(f"rr:predicateObjectMap [ rr:predicate <{iri}> ; rr:objectMap {value} ]")
    return " ;\n  ".join(lines) + " .\n"


def _write_tables(corpus, observations, sources):
    """An observation gets one row, though two records may list it."""
    with (
        observations.open("w", encoding="utf-8", newline="") as first,
        sources.open("w", encoding="utf-8", newline="") as second,
    ):
        rows, checks, met = csv.DictWriter(first, COLUMNS), csv.writer(second), set()
        rows.writeheader()
        checks.writerow(["digest", "check"])
        for path in sorted(corpus.iterdir()):
            record = json.loads(path.read_bytes())
            for seen in record["outbound"] + record["inbound"]:
                values = flatten(seen)
                if values["digest"] not in met:
                    met.add(values["digest"])
                    rows.writerow(values)
                    receipts = seen["standing_notice"]["source_receipts"]
                    checks.writerows([values["digest"], check_iri(**check)] for check in receipts)


def prepare(corpus, folder, output):
    """Returns the configuration file. All but the paths is left at Morph-KGC's defaults."""
    observations, sources = folder / "observations.csv", folder / "sources.csv"
    mapping, configuration = folder / "mapping.rml.ttl", folder / "config.ini"
    folder.mkdir()
    _write_tables(corpus, observations, sources)
    mapping.write_text(
        _PREFIXES
        + _triples_map(observations, COLUMNS, CLASSES)
        + _triples_map(sources, {"check": (P2R + "standingSource", "iri")})
    )
    configuration.write_text(f"[CONFIGURATION]\noutput_dir={output}\n[Observations]\nmappings={mapping}\n")
    return configuration
