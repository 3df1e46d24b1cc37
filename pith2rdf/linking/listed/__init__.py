"""What catalogues and lists of notices add to the links. The rules are in docs/checking.md."""
