"""Matches on fixed deals, and the statistics that compare them."""

from pyragym.eval.evaluation import Evaluation, evaluate
from pyragym.eval.round_robin import round_robin

__all__ = ["Evaluation", "evaluate", "round_robin"]
