"""Reading catalogues of works and lists of notices. The formats are in docs/catalogs.md."""
