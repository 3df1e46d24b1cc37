"""Finding, reading and verifying Pith's documents."""
