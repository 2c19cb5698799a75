"""Estimates with 95% intervals, from running sums, so that memory does not grow with the deals."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from pyragym.envs.compiled.jit import Array
from pyragym.envs.games import Game
from pyragym.eval.results import Json

CONFIDENCE = 0.95
ROUNDING = 1e-12


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def as_json(self) -> Json:
        return {"mean": self.mean, "low": self.low, "high": self.high}

    def plus(self, other: "Estimate") -> "Estimate":
        """The sum of two whose errors are independent and symmetric."""
        mean = self.mean + other.mean
        reach = math.hypot(self.high - self.mean, other.high - other.mean)
        return Estimate(mean, mean - reach, mean + reach)


@dataclass
class Moments:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    @classmethod
    def of(cls, values: Array) -> "Moments":
        moments = cls()
        moments.add(values)
        return moments

    def add(self, values: Array) -> None:
        self.count += len(values)
        self.total += float(values.sum())
        self.squares += float((values * values).sum())


def bonferroni(intervals: int) -> float:
    """The confidence of each of several intervals, so that they all hold together."""
    return 1 - (1 - CONFIDENCE) / max(intervals, 1)


def _z(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def standard_error(low: float, high: float) -> float:
    """Of an estimate with this interval, from many deals."""
    return (high - low) / 2 / _z(CONFIDENCE)


def win_rate(wins: Moments) -> Estimate:
    """Wilson's interval, which holds up for rates near zero."""
    deals, rate, z = wins.count, wins.total / wins.count, _z(CONFIDENCE)
    centre = (wins.total + z**2 / 2) / (deals + z**2)
    reach = z * math.sqrt(deals * rate * (1 - rate) + z**2 / 4) / (deals + z**2)
    return Estimate(rate, min(max(centre - reach, 0.0), rate), max(min(centre + reach, 1.0), rate))


def win_rate_difference(differences: Moments, confidence: float = CONFIDENCE) -> Estimate:
    """A paired difference of wins, from values of -1, 0 and 1.

    Half a deal is added to each of the four outcomes, so that a few deals on which two agents
    happen never to differ do not give an interval of no width.
    """
    deals, disagreements = differences.count + 2, differences.squares + 1
    centre = differences.total / deals
    reach = _z(confidence) * math.sqrt(disagreements - deals * centre**2) / deals
    mean = differences.total / differences.count
    return Estimate(mean, max(centre - reach, -1.0), min(centre + reach, 1.0))


def mean_payoff(payoffs: Moments, confidence: float = CONFIDENCE) -> Estimate:
    """Student's interval. It needs two deals or more.

    Deals that all pay the same say nothing of the spread. The interval then allows for a share of
    other deals, as many as could have been missed, that pay the opposite and a little more.
    """
    from scipy.special import stdtrit  # slow to import

    deals, mean = payoffs.count, payoffs.total / payoffs.count
    scatter = payoffs.squares - deals * mean**2
    if scatter <= ROUNDING * (payoffs.squares + ROUNDING * deals):
        missed = 1 - ((1 - confidence) / 2) ** (1 / deals)  # Clopper and Pearson's bound
        reach = missed * (2 * abs(mean) + 1)
    else:
        error = math.sqrt(scatter / (deals - 1) / deals)
        reach = float(stdtrit(deals - 1, (1 + confidence) / 2)) * error
    return Estimate(mean, mean - reach, mean + reach)


def mean_of(payoffs: Array) -> Estimate:
    return mean_payoff(Moments.of(payoffs))


def middle_half(scores: Array) -> Array:
    """The interquartile mean, along the last axis.

    Each score counts four times, so that exactly a quarter goes at each end, whatever their number.
    """
    quarter = scores.shape[-1]
    mean: Array = np.sort(scores).repeat(4, axis=-1)[..., quarter:-quarter].mean(axis=-1)
    return mean


class Measure(NamedTuple):
    """How a game's payoffs are estimated and shown: as a rate of wins, or as they are."""

    name: str
    unit: str  # of a difference
    style: str  # for `format`
    scale: int
    fewest_deals: int  # one payoff alone has no spread
    mean: Callable[[Moments], Estimate]
    difference: Callable[[Moments, float], Estimate]  # with its confidence


_WINS = Measure("win %", "points of win rate", ".2%", 100, 1, win_rate, win_rate_difference)
_PAYOFFS = Measure("payoff", "payoff a game", "+.2f", 1, 2, mean_payoff, mean_payoff)


def measure_of(game: Game) -> Measure:
    return _WINS if game.is_solitaire else _PAYOFFS


def as_difference(estimate: Estimate) -> Json:
    return {
        "difference": estimate.mean,
        "difference_low": estimate.low,
        "difference_high": estimate.high,
        "within_noise": estimate.low <= 0 <= estimate.high,
    }
