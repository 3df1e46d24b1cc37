"""The stock questions: one SPARQL file each, and the code that runs them."""
