"""Fitting a table's rules: whom to aim at, and a small regression tree for each habit."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from pyragym.agents.core.features import Countables, Flag, Habit
from pyragym.agents.rulebooks.players import shares_of_highest
from pyragym.agents.rulebooks.rules import Frequency, Points, Rule
from pyragym.envs.compiled.jit import Array
from pyragym.eval.explanation.choices import Examples

_STEP = 0.05  # a frequency is rounded to this
_LEAST_GAIN = 1e-4  # in squared error a turn, for which another rule is worth learning
_LEAF = -1  # in place of a child, in scikit-learn's trees


class _Fit(NamedTuple):
    rules: list[Frequency]
    error: float


def fit_frequencies(examples: Examples, countables: Countables, most_rules: int) -> list[Rule]:
    """Each spare rule goes to the habit where it removes the most error."""
    aims: dict[str, list[Points]] = {}
    fits: dict[str, list[_Fit]] = {}  # with one rule, with two, and so on
    for habit in countables.habits:
        is_habit = examples.counts[:, countables.names.index(habit.name)] > 0
        if is_habit.any():
            own = Examples(*(column[is_habit] for column in examples))
            aims[habit.name], shares = _fit_aim(own, habit, countables)
            fits[habit.name] = list(_fit_trees(own, shares, habit, countables.names, most_rules))

    def gain(name: str) -> float:
        return fits[name][0].error - fits[name][1].error

    for _ in range(most_rules - len(fits) - sum(map(len, aims.values()))):
        neediest = max(fits, key=gain)
        if gain(neediest) > _LEAST_GAIN * examples.turns.max():
            del fits[neediest][0]
    rules: list[Rule] = []
    for name in fits:
        rules += [*aims[name], *fits[name][0].rules]
    return rules


def _chance_of_the_habit(own: Examples) -> Array:
    """For each move, the agent's chance of making any of this habit's moves at that turn."""
    return np.bincount(own.turns, own.labels)[own.turns]


def _fit_aim(own: Examples, habit: Habit, countables: Countables) -> tuple[list[Points], Array]:
    """The count that best predicts the target, if any does, and each move's share under it."""
    options = [(list[Points](), shares_of_highest(own.turns, np.zeros(len(own.turns))))]
    for (column, name), sign in itertools.product(enumerate(countables.names), (1, -1)):
        if habit.aiming and not isinstance(countables.feature(name), Flag):
            rule = Points(feature=name, points=sign, habit=habit.name)
            options.append(([rule], shares_of_highest(own.turns, sign * own.counts[:, column])))
    totals = _chance_of_the_habit(own)
    return max(options, key=lambda it: round(np.minimum(it[1] * totals, own.labels).sum(), 6))


def _fit_trees(
    own: Examples, shares: Array, habit: Habit, names: Sequence[str], most_rules: int
) -> Iterator[_Fit]:
    """From the counts of the move aimed at, to the chance of the habit."""
    totals = _chance_of_the_habit(own)
    counts, totals, weights = (column[shares > 0] for column in (own.counts, totals, shares))
    mean = np.average(totals, weights=weights)
    yield _Fit([_rule(habit, {}, mean)], float(weights @ (totals - mean) ** 2))
    for leaves in range(2, most_rules + 1):
        model = DecisionTreeRegressor(max_leaf_nodes=leaves, random_state=0)
        errors = model.fit(counts, totals, weights).predict(counts) - totals
        yield _Fit(list(_rules_under(model.tree_, 0, {}, habit, names)), weights @ errors**2)


def _rules_under(
    tree: Any, node: int, at_least: dict[str, int], habit: Habit, names: Sequence[str]
) -> Iterator[Frequency]:
    """The high side of each split comes first, so the low side's rules need not state it."""
    if tree.children_left[node] == _LEAF:
        yield _rule(habit, at_least, tree.value[node].item())
        return
    condition = {names[tree.feature[node]]: math.floor(tree.threshold[node]) + 1}
    yield from _rules_under(tree, tree.children_right[node], at_least | condition, habit, names)
    yield from _rules_under(tree, tree.children_left[node], at_least, habit, names)


def _rule(habit: Habit, at_least: dict[str, int], frequency: float) -> Frequency:
    rounded = round(round(frequency / _STEP) * _STEP, 2)
    return Frequency(habit=habit.name, at_least=at_least, frequency=rounded)
