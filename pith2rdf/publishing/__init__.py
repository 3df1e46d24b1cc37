"""Writing a dump and its description. The guide is docs/publishing.md."""
