"""Training runs. Importing this imports torch."""

from pyragym.train.exploit import learn_best_response
from pyragym.train.run import train

__all__ = ["learn_best_response", "train"]
