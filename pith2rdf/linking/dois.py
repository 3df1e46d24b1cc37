"""What a DOI's form tells of the thing that it names."""

import re

# bioRxiv and medRxiv (whose publisher's journals have letters), SSRN, Research Square, Preprints.org,
# ChemRxiv, TechRxiv, Authorea, EarthArXiv, ESS Open Archive, JMIR's and SciELO's preprints, and OSF's servers
_PREPRINT = re.compile(
    r"""doi:10\.(?: 1101/[\d.]+$ | (?:2139|21203|20944|26434|36227|22541|64898|48550|31223)/
    | (?!17605)\d+/osf\.io/ | 1002/essoar | 2196/preprints | 1590/scielopreprints )""",
    re.VERBOSE,
)
# Zenodo, figshare, Dryad, ResearchGate, OSF, Mendeley Data, Dataverse, PANGAEA, OSTI, CERN, DESY, ETH,
# Cambridge, KIT, RWTH, Caltech, Columbia, Humanities Commons, and the hosts of theses that name themselves so
_REPOSITORY = re.compile(
    r"""doi:10\.(?: (?:5281|6084|5061|13140|17605|17632|7910|1594|2172|17181|3204|3929|17863|5445
    |18154|7907|7916|17613)/ | \d+/(?:m9\.figshare|zenodo|dryad|dvn/|thesis) )""",
    re.VERBOSE,
)
# F1000Research and its sisters, eLife, Qeios, Cochrane, and the servers that add a v
_VERSIONED = re.compile(
    r"""(doi:10\.(?: 12688/[a-z\d-]+\.\d+(?:-\d+)? | 7554/elife\.\d+ | 32388/\w+ ))(?:\.v?\d{1,2})?
    | (doi:10\.1002/14651858\.\w+)(?:\.pub\d+)? | (doi:.*\d)[./_-]?v\d{1,2}""",
    re.VERBOSE,
)


def kind_of(identifier: str) -> str:
    """Whether it is a "publisher"'s, which lists of notices follow, a "preprint"'s or a "repository"'s.

    >>> kind_of("doi:10.1101/gr.1234"), kind_of("arXiv:2001.00001"), kind_of("doi:10.6084/m9.figshare.1")
    ('publisher', 'preprint', 'repository')
    """
    if identifier.startswith("arXiv:") or _PREPRINT.match(identifier):
        return "preprint"
    return "repository" if _REPOSITORY.match(identifier) else "publisher"


def without_version(identifier: str) -> str:
    """What the DOIs of a work's versions have in common.

    >>> without_version("doi:10.12688/f1000research.99.2"), without_version("doi:10.21203/rs.3.rs-7/v1")
    ('doi:10.12688/f1000research.99', 'doi:10.21203/rs.3.rs-7')
    """
    found = _VERSIONED.fullmatch(identifier)
    return found[found.lastindex or 0] if found else identifier
