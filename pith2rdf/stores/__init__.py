"""Embedded and remote triplestores behind one interface."""
