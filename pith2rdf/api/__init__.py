"""The jobs that the command line and Python users share. `pith2rdf` exports them."""
