"""Training runs. Importing this imports torch."""

from pyragym.train.run import train

__all__ = ["train"]
