"""Fetching Pith's documents."""

# The limits of `fetch` stand here, where `--help` can read them without loading the rest.
MAX_DEPTH = 3
USUAL_MAX_FILES = 1000
MAX_FILES = 100_000
PAUSE = 1.0
MAX_PAUSE = 3600
