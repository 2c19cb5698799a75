"""Agents on the same deals, and the tables and files that compare them."""
