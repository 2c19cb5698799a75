"""Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012), for any game.

pyragym eval tripeaks py:examples/ismcts.py:ismcts --deals 100
pyragym eval drinking-bluff py:examples/ismcts.py:ismcts:worlds=40 --deals 20
"""

import math
from collections import defaultdict


class Node:
    """A series of moves, as tried in all the worlds that allowed it."""

    def __init__(self):
        self.children = defaultdict(Node)  # by the name of the next move
        self.visits = 0
        self.offers = 0  # how often its last move was legal
        self.total = 0.0  # of the payoffs to the seat that made that move

    def upper_bound(self, exploration):
        if self.visits == 0:
            return math.inf
        bonus = math.sqrt(math.log(self.offers) / self.visits)
        return self.total / self.visits + exploration * bonus

    def select(self, moves, exploration):
        for move in moves:
            self.children[move.name].offers += 1
        return max(moves, key=lambda move: self.children[move.name].upper_bound(exploration))


def simulate(root, world, move, seed, exploration, expand_after):
    """Play `move`, go down the tree, let `tips` finish the game, and credit the path."""
    node, path = root, []
    while True:
        node = node.children[move.name]
        path.append((node, world.seat))
        world.step(move)
        if world.over or node.visits < expand_after:  # until then `tips` plays on better
            break
        move = node.select(world.moves, exploration)
    payoffs = world.playout("tips", seed)
    for node, seat in path:
        node.visits += 1
        node.total += payoffs[seat]


def ismcts(view, rng, worlds=200, exploration=0.5, expand_after=100):
    if len(view.moves) == 1:
        return view.moves[0]
    root = Node()
    for _ in range(worlds):
        # Common random numbers: all first moves meet the same cards and the same luck. Otherwise
        # the noise of the playouts drowns the small differences between moves.
        world, seed = view.sample(rng), rng.integers(2**32)
        for move in view.moves:
            simulate(root, world.clone(), move, seed, exploration, expand_after)
    totals = {move: root.children[move.name].total for move in view.moves}
    if len(set(totals.values())) == 1:
        return None  # no playout told the moves apart, so leave it to the tips
    return max(totals, key=totals.get)
