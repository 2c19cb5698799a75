"""A move's value one card further on, averaged over what that card can be.

The luck of the next card is most of the noise in a game's own returns. Without it, the difference
between two close moves can be learned from few examples.
"""

import functools
from collections.abc import Callable

from pyragym.agents.core.chance import deal_ranks, revealer, sample_ranks
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.families import planning_for
from pyragym.agents.neural.perceptron import sigmoid
from pyragym.agents.neural.players import judge_for
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.core.cards import RANKS
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.scoring import SolitaireState

_NO_MOVE = -1


@functools.cache
def make_look_ahead(family: Solitaire, features: MoveFeatures) -> Callable[..., float]:
    step, revealed_by, judge = family.step, revealer(family), judge_for(features)
    is_hopeless = planning_for(family).is_hopeless

    @kernel
    def best_move(
        view: SolitaireState, parameters: Array, widths: Array, units: Array
    ) -> tuple[float, int]:
        if view.legal == 0 or is_hopeless(view):
            return 1.0 if view.cards_left == 0 else 0.0, _NO_MOVE
        legal, best, chosen = view.legal, -1e9, _NO_MOVE
        while legal:
            score = judge(view, lowest_bit(legal), parameters, widths, units)
            if score > best:
                best, chosen = score, lowest_bit(legal)
            legal = without_lowest(legal)
        return sigmoid(best), chosen

    @kernel
    def look_ahead(
        start: SolitaireState, action: int, key: Key, parameters: Array, widths: Array, units: Array
    ) -> float:
        """Play on until a card shows. Where several show at once, all but the first are sampled."""
        view = copy_of(start)
        places = revealed_by(view, action)
        while not places:
            step(view, action)
            value, action = best_move(view, parameters, widths, units)
            if action == _NO_MOVE:
                return value
            places = revealed_by(view, action)
        total, unseen = 0.0, 0
        for first in range(RANKS):
            copies = view.unseen[first + 1]
            if copies:
                after = copy_of(view)
                deal_ranks(
                    after,
                    places,
                    sample_ranks(view, first, count_bits(places), random_bits(key, first)),
                )
                step(after, action)
                total += copies * best_move(after, parameters, widths, units)[0]
                unseen += copies
        return total / unseen

    return look_ahead
