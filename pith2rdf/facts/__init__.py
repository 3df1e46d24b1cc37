"""What is worked out once for every reader, and reading it back. docs/model.md lists the facts."""
