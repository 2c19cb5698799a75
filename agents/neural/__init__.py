"""Trained networks: playing them without torch, and saving and loading their weights."""
