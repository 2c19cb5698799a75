"""A heuristic for either solitaire. Measure it with:

pyragym eval tripeaks py:examples/heuristic.py:free_most --deals 10000
"""


def free_most(view, rng):
    """Make the removal that frees the most cards, and leave the other turns to `tips`."""
    removals = [move for move in view.moves if move.cards]
    if not removals:
        return None
    most = max(len(move.frees) for move in removals)
    return rng.choice([move for move in removals if len(move.frees) == most])
