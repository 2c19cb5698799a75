"""Matches on fixed deals, and the statistics that compare them."""

from pyragym.eval.matches.evaluation import Evaluation, evaluate
from pyragym.eval.matches.round_robin import round_robin

__all__ = ["Evaluation", "evaluate", "round_robin"]
