"""A move's value one card further on, averaged over what that card can be.

The luck of the next card is most of the noise in a game's own returns. Without it, the difference
between two close moves can be learned from few examples.
"""

import functools
from collections.abc import Callable

from pyragym.agents.core.chance import chance_in, unseen_cards
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.families import planning_for
from pyragym.agents.neural.perceptron import sigmoid
from pyragym.agents.neural.players import judge_for
from pyragym.envs.compiled.bits import count_bits, lowest_bit, nth_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.compiled.streams import below, random_bits
from pyragym.envs.core.state import State
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.state import SolitaireState

_NO_MOVE = -1


@kernel
def _deal_after(view: State, places: int, card: int, unseen: int, key: Key) -> None:
    """Put this card in the first of the places, and cards drawn from the unseen in the others."""
    for index in range(count_bits(places)):
        view.cards[nth_bit(places, index)] = card
        unseen ^= 1 << card
        card = nth_bit(unseen, below(random_bits(key, index), count_bits(unseen)))


@functools.cache
def make_look_ahead(family: Solitaire, features: MoveFeatures) -> Callable[..., float]:
    step, judge, chance = family.play, judge_for(features), chance_in(family)
    kinds, of_kind, revealed_by = chance.kinds, chance.of_kind, chance.revealed_by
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
        total, unseen = 0.0, unseen_cards(view)
        for kind in range(kinds):
            cards = unseen & of_kind(kind)
            if cards:
                after = copy_of(view)
                _deal_after(after, places, lowest_bit(cards), unseen, random_bits(key, kind))
                step(after, action)
                total += count_bits(cards) * best_move(after, parameters, widths, units)[0]
        return total / count_bits(unseen)

    return look_ahead
