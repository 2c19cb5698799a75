"""What each move is worth against a known policy, in a game whose deals can all be listed."""

import itertools

import numpy as np

from pyragym.envs.compiled.jit import take_states
from pyragym.envs.core.cards import DECK_SIZE
from pyragym.envs.drinking.payoffs import flip_count
from pyragym.envs.drinking.retracing import retrace
from pyragym.kit import Agent, Array, States


def exact_values(other: Agent, view: States) -> Array:
    """For an array of one view: each action's payoff from here on, by a best response after it."""
    worlds, chances = _posterior(other, view)
    values: Array = _payoffs(other, worlds, chances, view["seat"][0]).sum(axis=0)
    return values


def _posterior(other: Agent, views: States) -> tuple[States, Array]:
    """Every deal that fits the view, and its chance, given the moves that `other` has made."""
    game, view = other.game, views[0]
    hands = view.pictures[: view.players, : view.hand].ravel()
    dealt = np.concatenate([hands, view.pyramid[: flip_count(view)]])
    deck = {4 * rank + suit for rank in range(1, view.ranks + 1) for suit in range(view.copies)}
    places = np.flatnonzero(dealt == 0)
    orders = list(itertools.permutations(sorted(deck - set(dealt)), len(places)))
    decks = np.tile(np.pad(dealt, (0, DECK_SIZE - len(dealt))), (len(orders), 1))
    decks[:, places] = orders

    worlds, chances = game.deal_decks(decks, np.zeros(len(decks))), np.ones(len(decks))
    for action in retrace(game.resample(views, np.zeros(1)), 0)[1]:
        chances *= _chances(other, worlds, view.seat)[:, action]
        worlds = game.after(worlds, action)
    chances *= (worlds["shown"] == view.shown).all(axis=(1, 2, 3))
    return worlds, chances / chances.sum()


def _payoffs(other: Agent, worlds: States, chances: Array, seat: int) -> Array:
    """As [world, action]: what `seat` gains from here on, times the chance of getting there."""
    game, by_action = other.game, _chances(other, worlds, seat) * chances[:, None]
    rows, actions = by_action.nonzero()
    if len(rows):
        after = game.after(take_states(worlds, rows), actions)
        later = _payoffs(other, after, by_action[rows, actions], seat)
        # The seat makes one choice for all the worlds that look alike to it.
        views = game.views(after, seats=np.full(len(rows), seat))
        infosets = np.unique(views.view(f"V{views.itemsize}"), return_inverse=True)[1]
        totals = np.zeros_like(later)
        np.add.at(totals, infosets, later)
        best = np.where(game.masks(after), totals[infosets], -np.inf).argmax(axis=1)
        rest = np.where(after["seat"] == seat, later[np.arange(len(rows)), best], later.sum(axis=1))
        by_action[rows, actions] = by_action[rows, actions] * after["rewards"][:, seat] + rest
    return by_action


def _chances(other: Agent, worlds: States, seat: int) -> Array:
    """Of each action. Where `seat` is to act, every legal action counts in full."""
    chances = other.game.masks(worlds).astype(float)
    rows = np.flatnonzero((worlds["seat"] != seat) & (worlds["legal"] != 0))
    views, keys = other.game.views(worlds, rows), np.zeros(len(rows), np.uint64)
    chances[rows] = other.decide_afresh(views, keys).probabilities
    return chances
