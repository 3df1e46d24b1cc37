"""Benchmarks, and the seeded corpus that they run on."""
