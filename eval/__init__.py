"""Matches on fixed deals, and the statistics that compare them."""

from pyragym.eval.evaluation import Evaluation, evaluate

__all__ = ["Evaluation", "evaluate"]
