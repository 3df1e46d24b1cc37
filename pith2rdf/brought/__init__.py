"""What users bring: decisions, and the entries of catalogues and lists. Nothing can work it out again."""
