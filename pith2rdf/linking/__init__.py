"""Which references name the same work. The rules are in docs/linking.md."""
