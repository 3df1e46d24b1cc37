"""Writing a dump and a site. docs/dumps.md and docs/publishing.md describe them."""
