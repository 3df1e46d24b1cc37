"""The citation graph for other programs."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack, cast

from pith2rdf.api.sources import Source, open_source, source_facts
