"""Agents from a kernel that shortlists moves: the tips of a solitaire, `greedy` and `random`."""

import functools
from collections.abc import Callable

import numpy as np

from pyragym.agents.core.agent import Agent, Chooser, Decision, Memory
from pyragym.envs.compiled.bits import count_bits, lowest_bit, nth_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, States, entry, inline, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.compiled.streams import below, random_bits
from pyragym.envs.core.state import OwnState, State
from pyragym.envs.games import Game
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.state import SolitaireState

# A kernel that narrows down two or more legal actions: (view, weights) -> a bit for each one kept.
Shortlist = Callable[[OwnState, Array], int]


class KernelAgent(Agent):
    """Picks evenly from the shortlist that a kernel draws up."""

    thread_safe = True

    def __init__(self, name: str, game: Game, shortlist: Shortlist, weights: Array) -> None:
        super().__init__(name, game)
        self.shortlist = shortlist
        self.weights = weights

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        listed = self._choose(views, keys)[0][:, None] >> np.arange(self.game.action_count) & 1
        return Decision(listed / listed.sum(axis=1, keepdims=True))

    def act(self, views: States, keys: Array) -> Array:
        return self._choose(views, keys)[1]

    def chooser(self) -> Chooser:
        return Chooser(_picker(self.shortlist), self.weights)

    def _choose(self, views: States, keys: Array) -> tuple[Array, Array]:
        lists, actions = np.empty((2, len(views)), np.int64)
        _chooser(self.shortlist)(views, keys, self.weights, lists, actions)
        return lists, actions


@functools.cache
def _chooser(shortlist: Shortlist) -> Callable[..., None]:
    @entry
    def choose(views: States, keys: Array, weights: Array, lists: Array, actions: Array) -> None:
        for row in range(len(views)):
            view = views[row]
            lists[row] = shortlist(view, weights) if count_bits(view.legal) > 1 else view.legal
            actions[row] = _pick_evenly(lists[row], view, keys[row])

    return choose


@functools.cache
def _picker(shortlist: Shortlist) -> Callable[[State, Key, Array], int]:
    @inline
    def pick(view: State, key: Key, weights: Array) -> int:
        listed = shortlist(view, weights) if count_bits(view.legal) > 1 else view.legal
        return _pick_evenly(listed, view, key)

    return pick


@inline
def _pick_evenly(actions: int, view: State, key: Key) -> int:
    return nth_bit(actions, below(random_bits(key, view.moves), count_bits(actions)))


@inline
def keep_best(best: float, tied: int, score: float, action: int) -> tuple[float, int]:
    """Fold one more scored action into the best score so far and the set that has it."""
    is_better, is_as_good = score > best + 1e-9, score > best - 1e-9
    return (score if is_better else best), tied * (not is_better) | is_as_good << action


@kernel
def legal_below(view: State, first_shunned: Array) -> int:
    return int(view.legal & ((1 << int(first_shunned[0])) - 1))


def random_agent(game: Game) -> Agent:
    """Picks evenly among the legal actions."""
    return KernelAgent("random", game, legal_below, np.array([game.action_count], float))


def greedy_agent(game: Game) -> Agent:
    """Picks evenly among the moves that remove cards, and makes another only if there is none."""
    if not game.has_notation:
        return KernelAgent("greedy", game, _clearing_moves(game.solitaire), np.zeros(1))
    # Such a game numbers its removals first, and a draw and a redeal are never both legal.
    first_draw = game.variants[0].notation.first_draw
    return KernelAgent("greedy", game, legal_below, np.array([first_draw], float))


@functools.cache
def _clearing_moves(family: Solitaire) -> Shortlist:
    step = family.play

    @kernel
    def clearing_moves(view: SolitaireState, _weights: Array) -> int:
        clearing, legal = 0, view.legal
        while legal:
            after, action, legal = copy_of(view), lowest_bit(legal), without_lowest(legal)
            step(after, action)
            clearing |= int(after.cards_left < view.cards_left) << action
        return clearing or int(view.legal)

    return clearing_moves
