"""Matches on fixed deals, and the statistics that compare them."""

from pyragym.eval.matches.evaluation import Evaluation
from pyragym.eval.matches.round_robin import round_robin

__all__ = ["Evaluation", "round_robin"]
