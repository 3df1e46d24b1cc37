"""The pages of a published site, as files for a host that runs no code. They need no extra."""
