"""Fitting a solitaire's rules: points for a few counts, such that the top move costs least."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize

from pyragym.agents.rulebooks.players import shares_of_highest
from pyragym.agents.rulebooks.rules import Points
from pyragym.envs.compiled.jit import Array
from pyragym.eval.explanation.choices import Examples

_MOST_POINTS = 30  # of one rule: few enough to add up in the head, and enough to tell rules apart
_WEIGHT_DECAY = 3e-4  # without it the softmax hardens at once, and its slope vanishes


def fit_points(examples: Examples, names: Sequence[str], most_rules: int) -> list[Points]:
    """Drop the least useful count again and again, and keep the set that costs least."""
    matters = np.bincount(examples.turns, examples.labels)[examples.turns] > 0
    if not matters.any():
        return []
    counts, turns, costs = (column[matters] for column in examples)
    turns = np.unique(turns, return_inverse=True)[1]

    def cost(points: Array) -> tuple[float, int]:
        total = float(shares_of_highest(turns, counts @ points) @ costs)
        return round(total, 6), int(np.count_nonzero(points))

    path = _SoftChoice(Examples(counts, turns, costs)).elimination_path()
    points = min((_rounded(w) for w in path if np.count_nonzero(w) <= most_rules), key=cost)
    for index in np.argsort(abs(points), kind="stable"):  # a rule may gain nothing once rounded
        points = min(points, points * (np.arange(len(points)) != index), key=cost)
    points //= np.gcd.reduce(points) or 1
    order = np.argsort(-abs(points), kind="stable")
    return [Points(feature=names[i], points=int(points[i])) for i in order if points[i]]


def _rounded(weights: Array) -> Array:
    points: Array = np.rint(weights * _MOST_POINTS / (abs(weights).max() or 1)).astype(int)
    return points


class _SoftChoice:
    """The expected cost when a move is drawn by the softmax of its points, which has a slope."""

    def __init__(self, examples: Examples) -> None:
        counts, self._turns, costs = examples
        self._starts = np.flatnonzero(np.diff(self._turns, prepend=-1))
        # Only the differences between one turn's moves matter.
        centred = counts - self._total(counts) / self._total(np.ones((len(counts), 1), np.float32))
        self._spreads = np.maximum(centred.std(axis=0), 1e-6)
        self._inputs, self._costs = centred / self._spreads, costs / costs.mean()

    def elimination_path(self) -> Iterator[Array]:
        """The best weights for all the counts, then for one fewer, and so on."""
        kept, weights = np.arange(len(self._spreads)), np.zeros(len(self._spreads))
        while len(kept):
            inputs = np.asfortranarray(self._inputs[:, kept])
            settings = {"method": "L-BFGS-B", "jac": True, "options": {"ftol": 1e-5}}
            weights = minimize(self._loss, weights, (inputs,), **settings).x
            unscaled = np.zeros(len(self._spreads))
            unscaled[kept] = weights / self._spreads[kept]
            yield unscaled
            weakest, weights = self._without_weakest(weights, inputs)
            kept = np.delete(kept, weakest)

    def _total(self, values: Array) -> Array:
        """For each move, the sum over its turn."""
        return np.add.reduceat(values, self._starts)[self._turns]

    def _chances(self, weights: Array, inputs: Array) -> Array:
        scores = inputs @ weights.astype(np.float32)
        powers = np.exp(scores - np.maximum.reduceat(scores, self._starts)[self._turns])
        chances: Array = powers / self._total(powers)
        return chances

    def _loss(self, weights: Array, inputs: Array) -> tuple[float, Array]:
        chances, turns = self._chances(weights, inputs), len(self._starts)
        expected = chances * self._costs
        slopes = (expected - chances * self._total(expected)).astype(np.float32) @ inputs
        loss = expected.sum() / turns + _WEIGHT_DECAY * weights @ weights
        return loss, slopes / turns + 2 * _WEIGHT_DECAY * weights

    def _without_weakest(self, weights: Array, inputs: Array) -> tuple[int, Array]:
        """Optimal Brain Surgeon: the count that the others can best make up for, as they do so."""
        chances = self._chances(weights, inputs)[:, None]
        deviations = inputs - self._total(chances * inputs)
        stakes = np.minimum(np.maximum.reduceat(self._costs, self._starts), 1)[self._turns, None]
        curvature = (stakes * chances * deviations).T @ deviations / len(self._starts)
        inverse = np.linalg.inv(curvature + 2 * _WEIGHT_DECAY * np.eye(len(weights)))
        weakest = int(np.argmin(weights**2 / inverse.diagonal()))
        mended = weights - inverse[weakest] * weights[weakest] / inverse[weakest, weakest]
        return weakest, np.delete(mended, weakest)
