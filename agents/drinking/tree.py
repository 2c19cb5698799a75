"""The whole tree of the small game, grown by playing the product's own rules."""

import functools
import itertools

import numpy as np

from pyragym.agents.core.tree import Level, Tree
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core import loops
from pyragym.envs.core.cards import DECK_SIZE, rank_of
from pyragym.envs.drinking.options import SMALL
from pyragym.envs.drinking.state import OUTCOMES
from pyragym.envs.games import Game, make_game

_CARD_FIELDS = ("pyramid", "pictures", "last_shown", "shown")


def infoset_keys(views: States) -> Array:
    """A number for all that the acting seat knows. Stored with `cfr`, so it must not change."""
    own_card = views["pictures"][np.arange(len(views)), views["seat"], 0]
    digits = [views["seat"], rank_of(own_card)]
    for flip in range(3):
        digits.append(rank_of(views["pyramid"][:, flip]))
        for seat in range(2):
            entry = slice(None), flip, seat, 0
            digits += [views["outcomes"][entry], rank_of(views["shown"][entry])]
    keys = np.zeros(len(views), np.int64)
    for digit in digits:
        keys = keys * len(OUTCOMES) + digit
    return keys


@functools.cache
def small_game_tree() -> Tree:
    game = make_game(SMALL)
    states = _deals(game)
    parents = actions = np.zeros(len(states), np.int64)
    payoffs = np.zeros((len(states), game.players))
    levels, views, infoset_count = [], [], 0
    while len(states):
        live = np.flatnonzero(states["legal"])
        level_views = _without_suits(game.views(states, live))
        _, firsts, inverse = np.unique(infoset_keys(level_views), True, True)
        infosets = np.full(len(states), -1)
        infosets[live] = infoset_count + inverse
        infoset_count += len(firsts)
        views.append(level_views.take(firsts).view(np.uint8))
        levels.append(Level(parents, actions, infosets, states["seat"].copy(), payoffs))

        parents, actions = (index.copy() for index in np.nonzero(game.masks(states)))
        states, payoffs = states.take(parents), payoffs[parents]
        loops.stepper(game.family)(states, np.arange(len(states)), actions, payoffs)
    return Tree(game, levels, np.concatenate(views).view(states.dtype))


def _deals(game: Game) -> States:
    """One deck for each order of the ranks."""
    ranks, copies = game.options["ranks"], game.options["copies"]
    cards = [4 * rank + suit for rank in range(1, ranks + 1) for suit in range(copies)]
    decks = {tuple(map(rank_of, deck)): deck for deck in itertools.permutations(cards)}
    padded = np.pad(list(decks.values()), ((0, 0), (0, DECK_SIZE - len(cards))))
    return game.deal_decks(padded, np.zeros(len(decks), np.uint64))


def _without_suits(views: States) -> States:
    """With one deck standing for all its suitings, a suit would hint at the unseen cards."""
    for field in _CARD_FIELDS:
        views[field] = 4 * rank_of(views[field])
    return views
