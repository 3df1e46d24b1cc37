"""The same work, done with other tools. Nothing here uses pith2rdf."""
