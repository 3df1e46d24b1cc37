"""Dumps: writing them, describing them, signing them and checking them. The guide is docs/publishing.md."""
