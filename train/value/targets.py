"""What the value learner learns from, besides a game's result: a solver, and a look ahead."""

import functools
from collections.abc import Callable

from pyragym.agents.core.chance import chance_in, deal_from_first, unseen_cards
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.families import planning_for
from pyragym.agents.neural.perceptron import sigmoid
from pyragym.agents.neural.players import judge_for
from pyragym.agents.planning.solver import Workspace, loss_prover
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, States, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.core.cards import DECK_SIZE
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.state import SolitaireState

# A kernel: (the position after each move of a game, workspace) -> the index of the first that is
# proved lost, or their number if none is.
Teacher = Callable[[States, Workspace], int]


@functools.cache
def solver_teacher(family: Solitaire) -> Teacher:
    """It finds the move that lost a game, if nothing was hidden by then.

    A game can be lost long before it ends, and its result alone spreads the blame over many moves.
    Winnable positions get no label. Told that all of them are worth 1, a network no longer prefers
    those that it can win itself, and it plays worse.
    """
    is_proved_lost, seen_places = loss_prover(family), family.seen

    @kernel
    def first_lost(positions: States, work: Workspace) -> int:
        # Backwards, since the late positions are quick to solve, and a won game stops at once.
        for index in range(len(positions) - 1, -1, -1):
            hides_a_card = count_bits(seen_places(positions[index])) < DECK_SIZE
            if hides_a_card or not is_proved_lost(positions[index], work):
                return index + 1
        return 0

    return first_lost


@kernel
def no_teacher(positions: States, _work: Workspace) -> int:
    return len(positions)


_NO_MOVE = -1


@functools.cache
def make_look_ahead(family: Solitaire, features: MoveFeatures) -> Callable[..., float]:
    """A move's value one card further on, averaged over what that card can be.

    The luck of the next card is most of the noise in a game's own returns. Without it, the
    difference between two close moves can be learned from few examples.
    """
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
                deal_from_first(after, places, lowest_bit(cards), unseen, random_bits(key, kind))
                step(after, action)
                total += count_bits(cards) * best_move(after, parameters, widths, units)[0]
        return total / count_bits(unseen)

    return look_ahead
