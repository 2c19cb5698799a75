"""Proximal policy optimisation with action masks. Start at learner.py."""
