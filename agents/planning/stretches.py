"""Planning a *stretch*: the aims from a view up to the next one that turns a card up.

Nothing is left to chance within a stretch, so this is a best-first search over positions, each met
once, with a value network as its guide. The best few *endings* then get a second look: the mean,
over each card that could turn up, of the best stretch from there. A card is dealt only as it would
be seen, so no choice rests on one that is still hidden.
"""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.chance import deal_from_first, unseen_cards
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.neural.aiming import AimScorer
from pyragym.agents.neural.perceptron import sigmoid
from pyragym.agents.neural.players import Layers, judge_for
from pyragym.agents.planning.solver import find_entry
from pyragym.envs.compiled.bits import bit_indices, count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, States, copy_states, entry, kernel
from pyragym.envs.compiled.stack import copy_of, overwrite
from pyragym.envs.core.family import MOST_ACTIONS
from pyragym.envs.solitaire.state import SolitaireState

# As logits. A position so far below the best ending is not worth a look.
_MARGIN, _LOST, _WON = 0.4, -100.0, 100.0

STRETCH_NODES = 2000  # by default


class _Tree(NamedTuple):
    """Each array but the table has an item for each node. Node 0 is the root."""

    states: States
    parents: Array
    aims: Array  # that lead to it from its parent
    open: Array  # its score, if it has yet to be expanded
    endings: Array  # its score, if it ends the stretch
    table: Array  # the keys of the positions that have been met


def _new_tree(views: States, nodes: int) -> _Tree:
    size = nodes + MOST_ACTIONS + 1  # the last node's children may overshoot
    numbers, scores = np.zeros((2, size), np.int64), np.empty((2, size), np.float32)
    table = np.zeros((2 << size.bit_length(), 1), np.int64)
    return _Tree(np.empty(size, views.dtype), numbers[0], numbers[1], scores[0], scores[1], table)


class Stretches:
    """For one thread. A second look is at fewer endings, with smaller trees, the fewer `nodes`."""

    def __init__(self, guide: AimScorer, views: States, nodes: int) -> None:
        assert guide.features.shorthand
        self._shorthand, self._plan = guide.features.shorthand, _planner(guide.features)
        trees = _new_tree(views, nodes), _new_tree(views, math.isqrt(nodes))
        self._tree, self._work = trees[0], (*trees, math.isqrt(nodes) // 2, guide.chooser().data)

    def best(self, views: States) -> list[int]:
        """For an array of one view: the actions of its best stretch, if it has any."""
        return self._shorthand.spell_out(views, self._among(views, -1)[0])[0]

    def values(self, views: States) -> dict[int, float]:
        """The chance of winning by the best stretch that begins with each legal action."""
        return {a: self._among(views, a)[1] for a in bit_indices(views[0].legal)}

    def _among(self, views: States, first: int) -> tuple[list[int], float]:
        node, chance = self._plan(copy_states(views), first, *self._work)
        aims = []
        while node:
            aims.append(self._tree.aims[node])
            node = self._tree.parents[node]
        return aims[::-1], chance


@kernel
def _highest(scores: Array, size: int) -> int:
    best = 0
    for node in range(size):
        best = node if scores[node] > scores[best] else best
    return best


@functools.cache
def _grower(features: MoveFeatures) -> Callable[[SolitaireState, _Tree, Layers], int]:
    assert features.shorthand
    family, key_of, judge = features.shorthand.family, features.shorthand.key, judge_for(features)
    step, seen_places = family.play, family.seen

    @kernel
    def grow(view: SolitaireState, tree: _Tree, network: Layers) -> int:
        """Returns the number of nodes. If the budget runs out before any ending, the open count."""
        states, table = tree.states, tree.table
        for index in range(len(table)):
            table[index, 0] = 0
        overwrite(states[0], view)
        table[find_entry(table, key_of(view)), 0] = key_of(view)
        size, best, tree.open[0], tree.endings[0] = 1, _LOST, 0.0, _LOST
        while size + MOST_ACTIONS < len(states):
            parent = _highest(tree.open, size)
            if tree.open[parent] <= max(best - _MARGIN, _LOST) or best == _WON:
                break
            state, tree.open[parent], aims = states[parent], _LOST, states[parent].legal
            while aims:
                aim, aims, child = lowest_bit(aims), without_lowest(aims), states[size]
                overwrite(child, state)
                step(child, aim)
                is_won, is_ending = child.cards_left == 0, seen_places(child) != seen_places(state)
                key = -key_of(child) if is_ending else key_of(child)  # a key omits what is seen
                index = find_entry(table, key)
                if is_won or (table[index, 0] == 0 and (is_ending or child.legal)):
                    score = _WON if is_won else judge(state, aim, *network)
                    table[index, 0], tree.parents[size], tree.aims[size] = key, parent, aim
                    tree.open[size], tree.endings[size] = score, _LOST
                    if is_won or is_ending:
                        tree.open[size], tree.endings[size], best = _LOST, score, max(best, score)
                    size += 1
        for node in range(size if best == _LOST else 0):
            tree.endings[node] = tree.open[node]
        return size

    return grow


@functools.cache
def _planner(features: MoveFeatures) -> Callable[..., tuple[int, float]]:
    assert features.shorthand
    aims_of, first_move = features.shorthand.aims, features.shorthand.first_move
    grow, family = _grower(features), features.shorthand.family
    step, seen_places = family.play, family.seen

    @kernel
    def second_look(tree: _Tree, node: int, inner: _Tree, network: Layers) -> float:
        view = tree.states[tree.parents[node]]
        places = seen_places(tree.states[node]) & ~seen_places(view)
        if places == 0:
            return sigmoid(tree.endings[node])
        total, unseen = 0.0, unseen_cards(view)
        cards = unseen
        while cards:
            after, card, cards = copy_of(view), lowest_bit(cards), without_lowest(cards)
            deal_from_first(after, places, card, unseen, np.uint64(card))
            step(after, tree.aims[node])
            size = grow(after, inner, network)
            total += sigmoid(inner.endings[_highest(inner.endings, size)])
        return total / count_bits(unseen)

    @kernel
    def aims_from(view: SolitaireState, first: int) -> int:
        """Those that begin with this action, or else the action itself."""
        aims, kept = aims_of(view), 0
        while aims:
            aim, aims = lowest_bit(aims), without_lowest(aims)
            kept |= int(first_move(view, aim) == first) << aim
        return kept or 1 << first

    @entry
    def plan(
        views: States, first: int, tree: _Tree, inner: _Tree, rivals: int, network: Layers
    ) -> tuple[int, float]:
        """The best ending, and its chance. With a `first` action below 0, any may begin."""
        view = views[0]
        view.legal = aims_of(view) if first < 0 else aims_from(view, first)
        size = grow(view, tree, network)
        chosen = _highest(tree.endings, size)
        top, best, close = tree.endings[chosen], -1.0, 0
        for node in range(size):
            close += tree.endings[node] > max(top - _MARGIN, _LOST)
        if min(rivals, close) < 2:
            return chosen, sigmoid(top)
        for _ in range(min(rivals, close)):
            node = _highest(tree.endings, size)
            chance, tree.endings[node] = second_look(tree, node, inner, network), _LOST
            if chance > best:
                best, chosen = chance, node
        return chosen, best

    return plan
