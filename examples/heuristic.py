"""Three heuristics. Measure them with:

pyragym eval tripeaks py:examples/heuristic.py:free_most --deals 10000
pyragym tune tripeaks py:examples/heuristic.py:weigh
pyragym eval drinking-bluff py:examples/heuristic.py:count_cards --deals 1000
"""


def free_most(view, rng):
    """Make the removal that frees the most cards, and leave the other turns to `tips`."""
    removals = [move for move in view.moves if move.cards]
    if not removals:
        return None
    most = max(len(move.frees) for move in removals)
    return rng.choice([move for move in removals if len(move.frees) == most])


def weigh(view, rng, frees=0.2, beneath=0.0):
    """Score each removal by the cards that it frees, and by those that it lies on."""

    def score(move):
        lies_on = sum(len(view.covers[card.slot]) for card in move.cards if card.slot is not None)
        return frees * len(move.frees) + beneath * lies_on + rng.random()

    return max((move for move in view.moves if move.cards), key=score, default=None)


def count_cards(view, rng):
    """Call a claim that the cards in sight make unlikely, and leave the rest to `tips`."""
    if view.phase != "respond":
        return None
    rank = view.flips[-1].rank
    in_sight = sum(card.rank == rank for card in view.hand + view.flips)
    return "call" if in_sight >= 3 else {"call": 1, "drink": 2}
