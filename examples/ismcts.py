"""Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012), for any game.

pyragym eval tripeaks py:examples/ismcts.py:ismcts --deals 100
pyragym eval drinking-bluff py:examples/ismcts.py:ismcts:iterations=100 --deals 20
"""

import math


class Node:
    """A series of moves, as tried in all the worlds that allowed it."""

    def __init__(self):
        self.children = {}  # by the name of the next move
        self.visits = 0
        self.offers = 0  # how often its last move was legal
        self.total = 0.0  # of the payoffs to the seat that made that move

    def bound(self, exploration):
        if self.visits == 0:
            return math.inf
        return self.total / self.visits + exploration * math.sqrt(
            math.log(self.offers) / self.visits
        )


def ismcts(view, rng, iterations=600, exploration=1.0, expand_after=100):
    """A node gets children only after many visits, as until then `tips` plays on better."""
    if len(view.moves) == 1:
        return view.moves[0]
    root, lowest, highest = Node(), math.inf, -math.inf
    for _ in range(iterations):
        world, node, path = view.sample(rng), root, []
        while not world.over and (node is root or node.visits >= expand_after):
            moves = view.moves if node is root else world.moves
            for move in moves:
                if move.name not in node.children:
                    node.children[move.name] = Node()
                node.children[move.name].offers += 1
            scale = exploration * max(highest - lowest, 1.0)
            move = max(moves, key=lambda move, node=node: node.children[move.name].bound(scale))
            node = node.children[move.name]
            path.append((node, world.seat))
            world.step(move)
        payoffs = world.playout("tips", rng)
        lowest, highest = min(lowest, *payoffs), max(highest, *payoffs)
        for node, seat in path:
            node.visits += 1
            node.total += payoffs[seat]
    if highest == lowest:
        return None  # no playout told the moves apart, so leave it to the tips
    return max(view.moves, key=lambda move: root.children[move.name].visits)
