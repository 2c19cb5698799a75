"""Estimates with 95% intervals, from running sums, so that memory does not grow with the deals."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

from pyragym.envs.jit import Array

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


@dataclass
class Moments:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, values: Array) -> None:
        self.count += len(values)
        self.total += float(values.sum())
        self.squares += float((values * values).sum())


def win_rate(wins: Moments) -> Estimate:
    """Wilson's interval, which holds up for rates near zero."""
    deals, rate = wins.count, wins.total / wins.count
    centre = (wins.total + _Z**2 / 2) / (deals + _Z**2)
    reach = _Z * math.sqrt(deals * rate * (1 - rate) + _Z**2 / 4) / (deals + _Z**2)
    return Estimate(rate, min(max(centre - reach, 0.0), rate), max(min(centre + reach, 1.0), rate))


def win_rate_difference(differences: Moments) -> Estimate:
    """A paired difference of wins, from values of -1, 0 and 1.

    Half a deal is added to each of the four outcomes, so that a few deals on which two agents
    happen never to differ do not give an interval of no width.
    """
    deals, disagreements = differences.count + 2, differences.squares + 1
    centre = differences.total / deals
    reach = _Z * math.sqrt(disagreements - deals * centre**2) / deals
    mean = differences.total / differences.count
    return Estimate(mean, max(centre - reach, -1.0), min(centre + reach, 1.0))


def mean_payoff(payoffs: Moments) -> Estimate:
    """Student's interval. It needs two deals or more."""
    from scipy.special import stdtrit  # slow to import

    deals, mean = payoffs.count, payoffs.total / payoffs.count
    variance = max(payoffs.squares - deals * mean**2, 0.0) / (deals - 1)
    reach = float(stdtrit(deals - 1, (1 + CONFIDENCE) / 2)) * math.sqrt(variance / deals)
    return Estimate(mean, mean - reach, mean + reach)
