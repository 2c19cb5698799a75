"""Searching an agent's numbers on validation deals."""
