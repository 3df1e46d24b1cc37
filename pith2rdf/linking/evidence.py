"""What the linker needs to know about a document. Papers and works are IRIs; values are as in the RDF."""

from datetime import datetime

from msgspec import Struct


class Reference(Struct, array_like=True):
    """One observation."""

    citing: str
    cited: str
    index: int
    inbound: bool
    state: str
    """Pith's word for the resolution state."""
    identifiers_disagree: bool = False
    title: str | None = None
    year: int | None = None
    doi: str | None = None
    """As cited, so possibly broken. An arXiv id needs no field: where there is one, it names `cited`."""
    work_id: str | None = None


class KnownPaper(Struct, array_like=True):
    """One of an arXiv paper's own titles, and the year of its submission."""

    paper: str
    title: str | None
    year: int | None


class Evidence(Struct, array_like=True):
    """One record or bundle."""

    document: str
    paper: str
    as_of: datetime
    lists_every_reference: bool
    """True for a citation record whose outbound list is not capped."""
    papers: list[KnownPaper]
    references: list[Reference]
