"""Proximal policy optimisation, by MaskablePPO on a network that scores each move."""
