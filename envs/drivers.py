"""Compiled loops over arrays of states, each written once by closing over a game's rules."""

import functools
from collections.abc import Callable

import numpy as np

from pyragym.envs.deals import TYPED_DECK, shuffle, training_deal
from pyragym.envs.encoding import Encoding
from pyragym.envs.family import Family
from pyragym.envs.intrinsics import has_bit, overwrite, prefetch
from pyragym.envs.jit import Array, State, States, entry, inline
from pyragym.envs.streams import below, draw

ALL_PLAYED = -1

# Each env's own stream of deals.
DEALER = np.dtype([("key", np.uint64), ("games", np.int64), ("deal", np.int64)], align=True)


@inline
def next_deal(dealer: State, suite: Array) -> int:
    """Any deal of a suite, or of the whole training range if the suite is empty."""
    bits = draw(dealer.key, dealer.games)
    deal = int(suite[below(bits, len(suite))]) if len(suite) else training_deal(bits)
    dealer.games += 1
    dealer.deal = deal
    return deal


@inline
def _write_mask(legal: int, actions: int, out: Array) -> None:
    for action in range(actions):
        out[action] = (legal >> action) & 1


@entry()
def draw_deals(dealers: Array, suite: Array, rows: Array) -> None:
    for row in rows:
        next_deal(dealers[row], suite)


@functools.cache
def starter(family: Family) -> Callable[[States, Array, Array, Array], None]:
    rules = family.rules

    @entry(family.name)
    def start(states: States, rows: Array, deals: Array, typed_keys: Array) -> None:
        """A typed deck is already in its state, and takes its chance events from `typed_keys`."""
        for index in range(len(rows)):
            state, deal = states[rows[index]], deals[index]
            key = typed_keys[index] if deal == TYPED_DECK else shuffle(state.cards, deal)
            rules.start(state, key)

    return start


@functools.cache
def observer(family: Family, encoding: Encoding) -> Callable[..., None]:
    write, action_count = encoding.write, family.rules.ACTIONS

    @entry(family.name, encoding.name)
    def observe(states: States, rows: Array, seats: Array, out: Array, masks: Array) -> None:
        for index in range(len(rows)):
            state, seat = states[rows[index]], seats[index]
            write(state, seat, out[index])
            # The acting seat's mask could give its hand away, so an idle seat's is empty.
            _write_mask(state.legal if seat == state.seat else 0, action_count, masks[index])

    return observe


@functools.cache
def advancer(family: Family, encoding: Encoding) -> Callable[..., int]:
    rules, write, action_count = family.rules, encoding.write, family.rules.ACTIONS

    @entry(family.name, encoding.name)
    def advance(
        states: States,
        dealers: Array,
        suite: Array,
        actions: Array,
        refuse_illegal: bool,
        out: Array,
        masks: Array,
        rewards: Array,
        ended: Array,
    ) -> int:
        """One whole step of a batch, in which a finished game is dealt anew.

        Returns ALL_PLAYED, or else the row of a refused action, with nothing changed.
        """
        for row in range(len(states)):
            action = actions[row]
            if refuse_illegal or not 0 <= action < action_count:
                legal = states[row].legal
                if legal and not (0 <= action < action_count and has_bit(legal, action)):
                    return row
        for row in range(len(states)):
            state, action = states[row], actions[row]
            prefetch(states[min(row + 1, len(states) - 1)])  # a batch of tables outgrows the cache
            if state.legal == 0:
                rules.start(state, shuffle(state.cards, next_deal(dealers[row], suite)))
            elif has_bit(state.legal, action):
                rules.step(state, action)
            else:
                rules.forfeit(state)
            observation = out[row]
            for index in range(len(observation)):  # here, so that it passes through the cache once
                observation[index] = 0
            write(state, int(state.seat), observation)
            _write_mask(state.legal, action_count, masks[row])
            for seat in range(rewards.shape[1]):
                rewards[row, seat] = state.rewards[seat]
            ended[row] = state.legal == 0
        return ALL_PLAYED

    return advance


@functools.cache
def stepper(family: Family) -> Callable[[States, Array, Array, Array], None]:
    rules = family.rules

    @entry(family.name)
    def step(states: States, rows: Array, actions: Array, payoffs: Array) -> None:
        """Play actions that are in range, and add each seat's reward to `payoffs`."""
        for index in range(len(rows)):
            row, action = rows[index], actions[index]
            state = states[row]
            if has_bit(state.legal, action):
                rules.step(state, action)
            else:
                rules.forfeit(state)
            for seat in range(payoffs.shape[1]):
                payoffs[row, seat] += state.rewards[seat]

    return step


@functools.cache
def viewer(family: Family) -> Callable[[States, Array, Array, States], None]:
    rules = family.rules

    @entry(family.name)
    def view(states: States, rows: Array, seats: Array, views: States) -> None:
        for index in range(len(rows)):
            overwrite(views[index], states[rows[index]])
            rules.hide(views[index], seats[index])

    return view


@functools.cache
def resampler(family: Family) -> Callable[[States, Array], None]:
    rules = family.rules

    @entry(family.name)
    def resample(views: States, keys: Array) -> None:
        for row in range(len(views)):
            rules.resample(views[row], keys[row])

    return resample
