"""The order of moves of Bjarnason, Fern and Tadepalli (2009), and four tips on top of it."""

import numpy as np

from pyragym import kit
from pyragym.agents.klondike.countables import SIZE, as_record, write_countables
from pyragym.envs.klondike.rules import KlondikeState

ADVICE = {
    "uncover": "Prefer a move that turns a card up, in the pile with most face-down cards.",
    "low-first": "Put aces and twos on the foundations at once.",
    "level": "Keep the foundations level, and leave a card in play while something could still "
    "need to lie on it.",
    "king-ready": "Empty a pile only when a king can fill it.",
}

# Each is added to a move's place in the order of `greedy`. The columns are for a spread stock with
# draws of three, one with single draws, and a face-down stock. Tuned on validation deals.
WEIGHT_TABLE = {
    # A move that turns a card up, and each face-down card of its pile.
    "uncover.turns": (5.0, 3.0, 5.0),
    "uncover.face-down": (1.2, 0.4, 0.3),
    # Each pile that could turn a card up after a move from the stock.
    "uncover.next": (2.5, 0.6, 0.01),
    "low-first.home": (5.0, 5.0, 7.5),
    # Against each rank above the lowest foundation, and against a card that could be needed.
    "level.lead": (0.1, 0.1, 0.06),
    "level.needed": (1.5, 1.5, 2.5),
    # For emptying a pile when a king waits, and against it when none does.
    "king-ready.waiting": (4.0, 2.5, 2.5),
    "king-ready.none": (0.1, 0.06, 0.5),
}
_TURNS, _FACE_DOWN, _NEXT, _LOW, _LEAD, _NEEDED, _KING, _NO_KING = range(len(WEIGHT_TABLE))


@kit.inline
def _place_in_order(move: kit.Record) -> float:
    """The paper has no draws, and forbids a repeated position, which takes a memory to do."""
    if move.is_draw:
        return -1.0 if move.draws_in_vain else 2.0
    if move.goes_home:
        return 1.0 if move.may_undo else 6.0 if move.turns_up else 5.0
    if move.turns_up or move.from_stock:
        return 4.0 if move.turns_up else 3.0
    return 1.0 if move.comes_back or move.may_undo or not move.is_across else 0.0


@kit.kernel
def shortlist_by_tips(view: KlondikeState, weights: kit.Array) -> int:
    best, tied, legal = -np.inf, 0, view.legal
    while legal:
        action, legal = kit.lowest_bit(legal), kit.without_lowest(legal)
        best, tied = kit.keep_best(best, tied, _score(view, action, weights), action)
    return tied


@kit.kernel
def _score(view: KlondikeState, action: int, weights: kit.Array) -> float:
    row = kit.scratch(SIZE, np.float32)
    write_countables(view, action, row)
    move = as_record(row)
    score = _place_in_order(move) + weights[_LOW] * move.is_low
    score += weights[_TURNS] * move.turns_up + weights[_FACE_DOWN] * move.face_down
    score += weights[_NEXT] * move.turns_next * move.from_stock
    score -= weights[_LEAD] * move.lead + weights[_NEEDED] * move.is_needed
    score += weights[_KING] * move.empties_for_king - weights[_NO_KING] * move.empties_in_vain
    return float(score)


def greedy_agent(game: kit.Game) -> kit.Agent:
    return kit.KernelAgent("greedy", game, shortlist_by_tips, np.zeros(len(WEIGHT_TABLE)))
