"""Best-first expectimax from a view, with a guide that values the moves at its leaves.

The tree alternates between moves and outcomes: the cards that a move can bring into sight. A card
is dealt only as it would be seen, so no choice in the tree rests on one that is still hidden.
Averaging over solved deals would make that mistake.

Each round grows the leaf whose error matters most for its cost: one that is likely to be reached,
by moves that are best or nearly so.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyragym.agents.core.chance import (
    chance_in,
    standard_deviation,
    unseen_cards,
)
from pyragym.agents.families import planning_for
from pyragym.envs.compiled.bits import lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.state import SolitaireState

NODE = np.dtype(
    [
        ("value", np.float64),  # the chance of winning
        ("urgency", np.float64),  # of the best leaf to grow beneath
        ("chance", np.float64),  # of an outcome, given its move
        ("label", np.int32),  # a move's action, or an outcome's number
        ("parent", np.int32),
        ("first_child", np.int32),
        ("children", np.int32),
        ("next", np.int32),  # the child that leads to that leaf
    ],
    align=True,
)

# A kernel: (view, legal action, guide, number) -> the chance of winning after the move. The number
# counts the views that one leaf leads to.
LeafValue = Callable[[SolitaireState, int, Any, int], float]

# In the game's doubts: a move this far ahead needs no more thought. It is wide, since the
# network's few large errors cost more than all its small ones.
_CLEAR_LEAD = 5.0
_LEAST_STAKE = 2e-4  # nor does a choice that can change the chance of winning by less


def tree_size(budget: int, action_count: int) -> int:
    """The last leaf may overshoot the budget, and an outcome that ends the game has no moves."""
    return 3 * budget + (action_count + 1) * (budget + 1)


@kernel
def _settle_outcome(tree: Array, index: int, share: float) -> None:
    """The player takes the best move, and its close rivals stay worth a look."""
    node = tree[index]
    node.value = node.urgency = 0.0
    for child in range(node.first_child, node.first_child + node.children):
        node.value = max(node.value, tree[child].value)
    value_error = share * standard_deviation(node.value) + 1e-12
    for child in range(node.first_child, node.first_child + node.children):
        urgency = tree[child].urgency * np.exp((tree[child].value - node.value) / value_error)
        if urgency > node.urgency:
            node.urgency, node.next = urgency, child


@kernel
def _settle_move(tree: Array, index: int) -> None:
    node = tree[index]
    node.value = node.urgency = 0.0
    for child in range(node.first_child, node.first_child + node.children):
        node.value += tree[child].chance * tree[child].value
        if tree[child].chance * tree[child].urgency > node.urgency:
            node.urgency, node.next = tree[child].chance * tree[child].urgency, child


@kernel
def _is_clear(tree: Array, share: float) -> bool:
    """Whether the choice at the root needs no more thought."""
    best = runner_up = -1.0
    for child in range(1, 1 + tree[0].children):
        best, runner_up = max(best, tree[child].value), max(runner_up, min(best, tree[child].value))
    value_error = share * standard_deviation(best)
    return bool(best - runner_up > _CLEAR_LEAD * value_error or value_error < _LEAST_STAKE)


class Growth(NamedTuple):
    """The kernels that grow one game's tree. `guide` is whatever their `LeafValue` reads."""

    plant: Callable[[Array, SolitaireState, Any], int]
    find_leaf: Callable[[Array, SolitaireState], int]
    grow: Callable[[Array, int, int, SolitaireState, Any], tuple[int, int]]
    goes_on: Callable[[Array, int, bool], bool]


@functools.cache
def growth(family: Solitaire, leaf_value: LeafValue) -> Growth:
    step, (_, _, revealed_by, count_outcomes, deal, _) = family.play, chance_in(family)
    is_hopeless, value_error = planning_for(family).is_hopeless, planning_for(family).value_error

    @kernel
    def add_moves(
        tree: Array, outcome: int, size: int, view: SolitaireState, guide: Any, number: int
    ) -> int:
        """Give an outcome its moves, as leaves from `size` on. Returns how many."""
        node = tree[outcome]
        node.first_child, node.children = size, 0
        node.value, node.urgency = 1.0 if view.cards_left == 0 else 0.0, 0.0
        legal = 0 if is_hopeless(view) else view.legal
        while legal:
            leaf, action = tree[size + node.children], lowest_bit(legal)
            leaf.label, leaf.parent, leaf.children = action, outcome, 0
            leaf.value = leaf_value(view, action, guide, number)
            cost = count_outcomes(revealed_by(view, action))
            leaf.urgency = (standard_deviation(leaf.value) + 1e-6) / cost
            node.children += 1
            legal = without_lowest(legal)
        if node.children:
            _settle_outcome(tree, outcome, value_error)
        return int(node.children)

    @kernel
    def plant(tree: Array, view: SolitaireState, guide: Any) -> int:
        """Make the root and its moves. Returns how many moves were judged."""
        return add_moves(tree, 0, 1, view, guide, 0)

    @kernel
    def find_leaf(tree: Array, state: SolitaireState) -> int:
        """The most urgent one. `state` goes from the root's view to the one before that move."""
        move = int(tree[0].next)
        while tree[move].children:
            outcome = tree[tree[move].next]
            deal(state, unseen_cards(state), revealed_by(state, tree[move].label), outcome.label)
            step(state, tree[move].label)
            move = outcome.next
        return move

    @kernel
    def grow(
        tree: Array, size: int, allowance: int, view: SolitaireState, guide: Any
    ) -> tuple[int, int]:
        """Grow the most urgent leaf. Returns the tree's size, and how many moves were judged."""
        state = copy_of(view)
        move = find_leaf(tree, state)
        leaf, judged = tree[move], 0
        places, unseen = revealed_by(state, leaf.label), unseen_cards(state)
        ways = count_outcomes(places)
        if ways > allowance:
            leaf.urgency = 0.0
        else:
            leaf.first_child = size
            for label in range(ways):
                chance = deal(state, unseen, places, label)
                if chance:
                    tree[size].chance, tree[size].label, tree[size].parent = chance, label, move
                    size, leaf.children = size + 1, leaf.children + 1
            for number in range(leaf.children):
                after, child = copy_of(state), leaf.first_child + number
                deal(after, unseen, places, tree[child].label)
                step(after, leaf.label)
                judged += add_moves(tree, child, size + judged, after, guide, number)
            _settle_move(tree, move)
        while True:
            parent = tree[move].parent
            _settle_outcome(tree, parent, value_error)
            if parent == 0:
                return size + judged, max(judged, 1 + (ways <= allowance) * ways // 2)
            move = tree[parent].parent
            _settle_move(tree, move)

    @kernel
    def goes_on(tree: Array, allowance: int, only_to_choose: bool) -> bool:
        if allowance <= 0 or tree[0].urgency == 0:
            return False
        return not (only_to_choose and _is_clear(tree, value_error))

    return Growth(plant, find_leaf, grow, goes_on)


@kernel
def read_values(tree: Array, values: Array) -> None:
    """Write the value of each of the root's moves."""
    for child in range(1, 1 + tree[0].children):
        values[tree[child].label] = tree[child].value
