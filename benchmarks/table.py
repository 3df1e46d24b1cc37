"""The results as Markdown."""

import os
import platform
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import LONG_SECONDS
from pith2rdf.workers import every_core

_LIBRARIES = ("pith2rdf", "msgspec", "pyoxigraph", "duckdb", "rapidfuzz", "pyshifty", "rdflib", "pyshacl")


class Row(NamedTuple):
    work: str
    measured: str
    ratio: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self):
        return "| " + " | ".join([*self[:-1], {True: "yes", False: "**no**", None: ""}[self.met]]) + " |"


def at_least(work, measured, ratio, target, aim=None):
    wanted = f"at least {target}×" + (f" (aim {aim}×)" if aim else "")
    return Row(work, measured, f"{ratio:,.2f}×", wanted, ratio >= target)


def at_most(work, measured, ratio, target, aim):
    return Row(work, measured, f"{ratio:,.2f}×", f"{target}× (aim {aim}×)", ratio <= target)


def under(work, measured, ratio, target):
    return Row(work, measured, f"{ratio:,.2f}×", f"under {target}×", ratio < target)


def _processor():
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def _version(library):
    try:
        return version(library)
    except PackageNotFoundError:
        return "not installed"


def markdown(rows, peer_versions):
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    versions = {library: _version(library) for library in _LIBRARIES} | peer_versions
    return "\n".join(
        [
            "| Work | Measured | Ratio | Target | Met |",
            "|---|---|---|---|---|",
            *map(str, rows),
            "",
            "Times are of the whole process: wall time, unless they say CPU. Memory is the peak RSS",
            "of the largest single process. Both are medians of n runs.",
            f"A command that takes over {LONG_SECONDS} s runs once, except the small corpus's bulk load,",
            "first load and one changed record, which take turns. A MB is a million bytes.",
            "",
            f"{_processor()}, {every_core()} cores, {memory:.0f} GB, {platform.system()}.",
            f"Python {platform.python_version()}, {', '.join(map(' '.join, versions.items()))}.",
            "",
        ]
    )
