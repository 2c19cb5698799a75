"""What the other seats may hold, weighed by the chance of their moves under a known policy.

A seat's *likelihoods* are those chances, as [style, hand]. Most policies have one style, and
`mixed` has four. Times the priors of `hands.py`, they give the posterior.
"""

from collections.abc import Sequence

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.drinking.response.hands import (
    counts_of,
    every_hand,
    exchange,
    lowest_rank,
    write_priors,
)
from pyragym.envs.compiled.bits import count_bits, lowest_bit, nth_bit
from pyragym.envs.compiled.jit import Array, Key, States, entry, kernel
from pyragym.envs.compiled.stack import copy_of, overwrite, scratch
from pyragym.envs.compiled.streams import below, random_bits, uniform
from pyragym.envs.core.cards import rank_of
from pyragym.envs.drinking import memory, orders, resampling, rules
from pyragym.envs.drinking.retracing import retrace
from pyragym.envs.drinking.state import FIRST_SHOW, SEATS, SHOWING, DrinkingState
from pyragym.envs.games import Game

_NEGLIGIBLE = 1e-3  # beside the likeliest hand; the policy is not asked about such a one
_LEAST_CHANCE = 1e-6  # of a move, since a policy may also go by its slots, suits or memory
_SWEEPS, _TRIES = 3, 200  # of Gibbs sampling, and at each hand in it


class Beliefs:
    def __init__(self, game: Game, styles: Sequence[Agent]) -> None:
        self._styles = styles
        self._hands = every_hand(int(game.blank_states(1)["ranks"][0]), game.options["hand"])
        self.shape = game.players, len(styles), len(self._hands)  # of a table's likelihoods

    def update(self, likelihoods: Array, world: States, first_move: int) -> None:
        """Take in the moves since `first_move`. `world` is any whole state that fits my view."""
        me = int(world["viewer"][0])
        states, actions = retrace(world, first_move)
        for row in np.flatnonzero(states["seat"] != me):
            state, action = states[row : row + 1], int(actions[row])
            self._weigh(likelihoods[state["seat"][0]], state, action, me)

    def _weigh(self, likelihoods: Array, state: States, action: int, me: int) -> None:
        priors = np.empty(len(self._hands))
        shown, unseen = _priors_of_mover(state, action, me, self._hands, priors)
        posterior = priors * likelihoods.sum(axis=0)
        asked = np.flatnonzero(posterior > _NEGLIGIBLE * posterior.max())
        chances = np.full((len(self._styles), len(asked)), _LEAST_CHANCE)
        views = np.empty(len(asked), state.dtype)
        for pictured_slot, share in enumerate(_pictured_slots(state[0], action)):
            if share:
                _imagine(state, action, pictured_slot, shown, unseen, self._hands[asked], views)
                for style, agent in enumerate(self._styles):
                    decision = agent.decide_afresh(views, np.arange(len(views), dtype=np.uint64))
                    chances[style] += share * decision.probabilities[:, action]
        # Scaled so that the hands asked about keep their weight, beside those that were not.
        weights = priors[asked] * likelihoods[:, asked]
        likelihoods[:, asked] *= chances * (weights.sum() / (weights * chances).sum())
        likelihoods[:, priors == 0] = 0
        if state[0].phase == SHOWING and rules.replaces_shown_card(state[0]):
            discard = rank_of(int(_card_shown(state[0], action)))
            _replace_card(discard, self._hands, likelihoods.copy(), likelihoods)

    def sample(
        self, likelihoods: Array, stories: States, count: int, key: Key
    ) -> tuple[States, Array]:
        """Whole states from the posterior, and each seat's style in them.

        `stories` are whole states that fit my view. They tell where the shown cards have got to.
        """
        priors = np.zeros((len(likelihoods), 1, len(self._hands)))
        _priors_of_others(stories, self._hands, priors[:, 0])
        totals = (priors * likelihoods).reshape(len(priors), -1).cumsum(axis=1)
        worlds, styles = np.empty(count, stories.dtype), np.zeros((count, SEATS), np.int64)
        _draw_worlds(stories, self._hands, totals, key, worlds, styles)
        return worlds, styles


def _pictured_slots(state: DrinkingState, action: int) -> list[float]:
    """Where the mover may have pictured the card that it shows. For another move any will do."""
    if state.phase != SHOWING:
        return [1.0]
    slot, size, seat = action - FIRST_SHOW, int(state.hand), state.seat
    was_shown = (state.shown[:, seat] != 0) & (state.slots[:, seat] == slot)
    slips = int(state.flip) - max(np.flatnonzero(was_shown.any(axis=1)).tolist(), default=-1)
    in_place = memory.chance_in_place(state, seat, slips)
    return [in_place if each == slot else (1 - in_place) / (size - 1) for each in range(size)]


@kernel
def _card_shown(state: DrinkingState, action: int) -> int:
    return int(state.hands[state.seat, action - FIRST_SHOW]) if state.phase == SHOWING else 0


@entry
def _priors_of_mover(
    states: States, action: int, me: int, hands: Array, priors: Array
) -> tuple[int, int]:
    """Also returns its cards that are shown, by this move too, and all that I have not seen."""
    state, now_shown = copy_of(states[0]), 1 << _card_shown(states[0], action)
    state.viewer = me
    unseen = resampling.unseen_cards(state) & ~now_shown
    shown = resampling.cards_of(state, state.seat) & ~unseen
    write_priors(state, state.seat, shown, unseen, hands, priors)
    return shown, unseen


@entry
def _priors_of_others(worlds: States, hands: Array, priors: Array) -> None:
    world = worlds[0]
    unseen = resampling.unseen_cards(world)
    for seat in range(world.players):
        shown = resampling.cards_of(world, seat) & ~unseen
        write_priors(world, seat, shown, unseen, hands, priors[seat])


@entry
def _imagine(
    states: States,
    action: int,
    pictured_slot: int,
    shown: int,
    unseen: int,
    hands: Array,
    views: States,
) -> None:
    """Write the mover's view with each of these hands."""
    view, seat = copy_of(states[0]), states[0].seat
    if view.phase == SHOWING:
        memory.move_to_slot(view.pictures[seat], _card_shown(view, action), action - FIRST_SHOW)
        memory.move_to_slot(view.pictures[seat], _card_shown(view, action), pictured_slot)
    rules.hide(view, seat)
    hidden, known = resampling.cards_of(view, seat) & ~shown, counts_of(shown)
    for row in range(len(hands)):
        overwrite(views[row], view)
        cards = _any_cards(hands[row] - known, unseen, np.uint64(row))
        exchange(views[row], seat, hidden, cards)


@kernel
def _any_cards(counts: int, among: int, key: Key) -> int:
    """Cards with these counts of each rank, their suits drawn evenly."""
    cards = 0
    while counts:
        rank = lowest_rank(counts)
        suits = among & ~cards & 15 << 4 * rank
        cards |= 1 << nth_bit(suits, below(random_bits(key, count_bits(cards)), count_bits(suits)))
        counts -= 1 << 4 * rank
    return cards


@entry
def _replace_card(discard: int, hands: Array, before: Array, after: Array) -> None:
    """Any card of the new hand may be the one drawn, since no card shown has yet been kept."""
    for index in range(len(hands)):
        left, size = hands[index], 0
        after[:, index] = 0
        while left:
            drawn = 1 << 4 * lowest_rank(left)
            earlier = np.searchsorted(hands, hands[index] - drawn + (1 << 4 * discard))
            left, size = left - drawn, size + 1
            for style in range(len(after)):  # a running mean
                after[style, index] += (before[style, earlier] - after[style, index]) / size


@entry
def _draw_worlds(
    stories: States, hands: Array, totals: Array, key: Key, worlds: States, styles: Array
) -> None:
    unseen = resampling.unseen_cards(stories[0])
    for row in range(len(worlds)):
        world, bits = worlds[row], random_bits(key, row)
        overwrite(world, stories[row % len(stories)])
        world.luck = random_bits(bits, 0)
        orders.sample_own_order(world, random_bits(bits, 1))
        held = _draw_hands(world, unseen, hands, totals, random_bits(bits, 2), styles[row])
        resampling.deal_the_rest(world, unseen & ~held, random_bits(bits, 3))


@kernel
def _draw_hands(
    world: DrinkingState, unseen: int, hands: Array, totals: Array, key: Key, styles: Array
) -> int:
    """Each seat draws from its own posterior until it wants no other seat's card: Gibbs sampling.

    Returns all their hidden cards.
    """
    hidden, held = scratch(SEATS, np.int64), 0
    for _ in range(_SWEEPS):
        for seat in range(world.players):
            mine = resampling.cards_of(world, seat)
            known = counts_of(mine & ~unseen)
            has_secret = mine & unseen or totals.shape[1] > len(hands)  # a card, or its style
            for _ in range(_TRIES if has_secret and totals[seat, -1] else 0):
                key = random_bits(key, SEATS)
                pick = np.searchsorted(totals[seat], uniform(key) * totals[seat, -1], "right")
                cards = _any_cards(hands[pick % len(hands)] - known, unseen, key)
                if not cards & held & ~hidden[seat]:
                    held, hidden[seat] = held & ~hidden[seat] | cards, cards
                    styles[seat] = pick // len(hands)
                    break
    for seat in range(world.players):
        old = resampling.cards_of(world, seat) & unseen
        while count_bits(hidden[seat]) < count_bits(old):  # at a full table no try may fit
            hidden[seat] |= 1 << lowest_bit(unseen & ~held)
            held |= hidden[seat]
        exchange(world, seat, old, hidden[seat])
    return held
