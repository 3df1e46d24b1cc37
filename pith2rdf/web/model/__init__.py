"""What the pages say about works. `serve` and `publish` both make it here, from nodes, with no SPARQL."""
