"""A Monte Carlo search that makes use of foreseen cards, which no network can.

Each move is followed by the network's own play in the same few worlds, which keep the known cards
in place. Every line stops after the same number of draws. If lines stopped at different depths, as
in `expectimax`, one that had not yet come to an unlucky card would look better than it is.
"""

import functools
from collections.abc import Callable

import numpy as np

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.families import planning_for
from pyragym.agents.neural.clearing import NEGLIGIBLE
from pyragym.agents.neural.perceptron import sigmoid
from pyragym.agents.neural.players import Layers, MoveScorer, judge_for
from pyragym.agents.planning.beliefs import (
    RANK_TABLE,
    blank_among,
    deal_from,
    foreseen_tally,
    tallied,
)
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, States, entry, kernel
from pyragym.envs.compiled.stack import copy_of, overwrite, raw_scratch, scratch
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.core.cards import DECK_SIZE, KING
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.state import LayoutState

_WORLDS, _DRAWS = 8, 4  # tuned on validation deals


def improve(guide: MoveScorer, views: States, keys: Array, actions: Array) -> Array:
    """Each action, or one that does better with the cards that its view foresees."""
    improved, network = actions.copy(), (*guide.packed, guide.packed.new_units())
    _searcher(guide.game.solitaire, guide.features, guide.game.notation.first_draw)(
        views, keys, network, improved
    )
    return improved


@functools.cache
def _searcher(family: Solitaire, features: MoveFeatures, first_draw: int) -> Callable[..., None]:
    step, hide, seen_places = family.play, family.hide, family.seen
    judge, is_hopeless = judge_for(features), planning_for(family).is_hopeless

    @kernel
    def fill_in(view: LayoutState, key: Key) -> None:
        left = raw_scratch(RANK_TABLE, np.float64)
        foreseen = foreseen_tally(view, seen_places(view))
        for rank in range(1, KING + 1):
            left[rank] = view.unseen[rank] - tallied(foreseen, rank)
        deal_from(left, view, blank_among(view, ((1 << DECK_SIZE) - 1) & ~seen_places(view)), key)

    @kernel
    def value_ahead(world: LayoutState, action: int, network: Layers) -> float:
        state, view, draws = copy_of(world), copy_of(world), _DRAWS
        while True:
            step(state, action)
            draws -= action >= first_draw
            overwrite(view, state)
            hide(view, 0)
            if view.legal == 0 or is_hopeless(view):
                return 1.0 if view.cards_left == 0 else 0.0
            legal, action, best = view.legal, lowest_bit(view.legal), -np.inf
            while legal and (draws <= 0 or count_bits(view.legal) > 1):
                score = judge(view, lowest_bit(legal), network[0], network[1], network[2])
                if score > best:
                    action, best = lowest_bit(legal), score
                legal = without_lowest(legal)
            if draws <= 0:
                return sigmoid(best)

    @entry
    def search(views: States, keys: Array, network: Layers, actions: Array) -> None:
        for row in range(len(views)):
            view, values = views[row], scratch(64, np.float64)
            for number in range(_WORLDS if count_bits(view.legal) > 1 else 0):
                world, legal = copy_of(view), view.legal
                fill_in(world, random_bits(random_bits(keys[row], view.moves), number))
                while legal:
                    action, legal = lowest_bit(legal), without_lowest(legal)
                    values[action] += value_ahead(world, action, network) / _WORLDS
            for action in range(64):
                if values[action] > values[actions[row]] + NEGLIGIBLE:
                    actions[row] = action

    return search
