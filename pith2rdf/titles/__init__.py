"""A title's text to a key, and whether two titles are one. The rules are in docs/linking.md."""
