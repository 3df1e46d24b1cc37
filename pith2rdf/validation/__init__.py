"""SHACL engines and their reports."""
