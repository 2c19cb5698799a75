"""Best-first expectimax from a view, with a value network at the leaves.

The tree alternates between moves and outcomes: the ranks that a move can bring into sight. A card
is dealt only as it would be seen, so no choice in the tree rests on one that is still hidden.
Averaging over solved deals would make that mistake.

Each round grows the leaf whose error matters most for its cost: one that is likely to be reached,
by moves that are best or nearly so.
"""

import functools
from collections.abc import Callable

import numpy as np

from pyragym.agents.core.chance import deal_ranks, revealer, standard_deviation
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.families import planning_for
from pyragym.agents.neural.clearing import NEGLIGIBLE
from pyragym.agents.neural.perceptron import sigmoid
from pyragym.agents.neural.players import judge_for
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, States, entry, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.core.cards import RANKS
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.scoring import SolitaireState

NODE = np.dtype(
    [
        ("value", np.float64),  # the chance of winning
        ("urgency", np.float64),  # of the best leaf to grow beneath
        ("chance", np.float64),  # of an outcome, given its move
        ("label", np.int32),  # a move's action, or an outcome's ranks as digits
        ("parent", np.int32),
        ("first_child", np.int32),
        ("children", np.int32),
        ("next", np.int32),  # the child that leads to that leaf
    ],
    align=True,
)

# In the game's doubts: a move this far ahead needs no more thought. It is wide, since the
# network's few large errors cost more than all its small ones.
_CLEAR_LEAD = 5.0
_LEAST_STAKE = 2e-4  # nor does a choice that can change the chance of winning by less
_MOST_MOVES = 32  # legal in one position


def tree_size(budget: int) -> int:
    """The last leaf may overshoot the budget, and an outcome that ends the game has no moves."""
    return 3 * budget + (_MOST_MOVES + 1) * (budget + RANKS**2)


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
def _leader(tree: Array, share: float) -> tuple[int, bool]:
    """The best move at the root, and whether the choice is settled."""
    root, best, runner_up = tree[0], 1, -1.0
    for child in range(2, 1 + root.children):
        if tree[child].value > tree[best].value:
            best, runner_up = child, tree[best].value
        else:
            runner_up = max(runner_up, tree[child].value)
    value_error = share * standard_deviation(root.value)
    is_clear = root.value - runner_up > _CLEAR_LEAD * value_error or value_error < _LEAST_STAKE
    return tree[best].label, is_clear or root.urgency == 0


@functools.cache
def make_expectimax(family: Solitaire, features: MoveFeatures) -> Callable[..., None]:
    step, revealed_by, judge = family.step, revealer(family), judge_for(features)
    is_hopeless, value_error = planning_for(family).is_hopeless, planning_for(family).value_error

    @kernel
    def add_moves(
        tree: Array,
        outcome: int,
        size: int,
        view: SolitaireState,
        parameters: Array,
        widths: Array,
        units: Array,
    ) -> int:
        """Give an outcome its moves, as leaves from `size` on. Returns how many."""
        node = tree[outcome]
        node.first_child, node.children = size, 0
        node.value, node.urgency = 1.0 if view.cards_left == 0 else 0.0, 0.0
        legal = 0 if is_hopeless(view) else view.legal
        while legal:
            leaf, action = tree[size + node.children], lowest_bit(legal)
            leaf.label, leaf.parent, leaf.children = action, outcome, 0
            leaf.value = sigmoid(judge(view, action, parameters, widths, units))
            cost = RANKS ** count_bits(revealed_by(view, action))
            leaf.urgency = (standard_deviation(leaf.value) + 1e-6) / cost
            node.children += 1
            legal = without_lowest(legal)
        if node.children:
            _settle_outcome(tree, outcome, value_error)
        return int(node.children)

    @kernel
    def grow(
        tree: Array,
        size: int,
        allowance: int,
        view: SolitaireState,
        parameters: Array,
        widths: Array,
        units: Array,
    ) -> tuple[int, int]:
        """Grow the most urgent leaf. Returns the tree's size, and how many moves were judged."""
        state, move = copy_of(view), int(tree[0].next)
        while tree[move].children:
            outcome = tree[tree[move].next]
            deal_ranks(state, revealed_by(state, tree[move].label), outcome.label)
            step(state, tree[move].label)
            move = outcome.next
        leaf, judged = tree[move], 0
        places = revealed_by(state, leaf.label)
        ways = RANKS ** count_bits(places)
        if ways > allowance:
            leaf.urgency = 0.0
        else:
            leaf.first_child = size
            for ranks in range(ways):
                chance = deal_ranks(state, places, ranks)
                if chance:
                    tree[size].chance, tree[size].label, tree[size].parent = chance, ranks, move
                    size, leaf.children = size + 1, leaf.children + 1
            for child in range(leaf.first_child, leaf.first_child + leaf.children):
                after = copy_of(state)
                deal_ranks(after, places, tree[child].label)
                step(after, leaf.label)
                judged += add_moves(tree, child, size + judged, after, parameters, widths, units)
            _settle_move(tree, move)
        while True:
            parent = tree[move].parent
            _settle_outcome(tree, parent, value_error)
            if parent == 0:
                return size + judged, max(judged, 1 + (ways <= allowance) * ways // 2)
            move = tree[parent].parent
            _settle_move(tree, move)

    @entry
    def expectimax_search(
        views: States,
        budget: int,
        tree: Array,
        parameters: Array,
        widths: Array,
        units: Array,
        actions: Array,
    ) -> None:
        """Replace each action with a better one, if `budget` judged moves find one."""
        for row in range(len(views)):
            view = views[row]
            if count_bits(view.legal) < 2 or is_hopeless(view):
                continue
            spent = add_moves(tree, 0, 1, view, parameters, widths, units)
            size = 1 + spent
            leader, is_settled = _leader(tree, value_error)
            while spent < budget and not is_settled:
                size, judged = grow(tree, size, budget - spent, view, parameters, widths, units)
                spent += judged
                leader, is_settled = _leader(tree, value_error)
            given = tree[1 + count_bits(view.legal & ((1 << actions[row]) - 1))]
            if tree[0].value - given.value > NEGLIGIBLE:
                actions[row] = leader

    return expectimax_search
