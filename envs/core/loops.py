"""Compiled loops over arrays of states, each written once by closing over a game's rules."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from pyragym.envs.compiled.bits import has_bit, widened
from pyragym.envs.compiled.jit import Array, Direct, Key, States, entry, inline, kernel
from pyragym.envs.compiled.simd import write_bits
from pyragym.envs.compiled.stack import overwrite, prefetch
from pyragym.envs.compiled.streams import below, random_bits
from pyragym.envs.core.deals import TYPED_DECK, shuffle, training_deal
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.core.family import FORFEIT, Family
from pyragym.envs.core.state import State

REFUSED, PLAYED, ENDED = range(3)  # what became of one action

# Each env's own stream of deals.
DEALER = np.dtype([("key", np.uint64), ("games", np.int64), ("deal", np.int64)], align=True)


@inline
def next_deal(dealer: Any, suite: Array) -> int:
    """Any deal of a suite, or of the whole training range if the suite is empty."""
    bits = random_bits(dealer.key, dealer.games)
    deal = int(suite[below(bits, len(suite))]) if len(suite) else training_deal(bits)
    dealer.games += 1
    dealer.deal = deal
    return deal


@entry
def deal_next(dealers: Array, suite: Array, rows: Array) -> None:
    for row in rows:
        next_deal(dealers[row], suite)


@inline
def set_up(state: State, setups: States, deal: int) -> Key:
    """As `shuffle`, for a game that may have several blank states to begin from."""
    if len(setups) > 1:
        overwrite(state, setups[deal % len(setups)])
    return shuffle(state.cards, deal)


@functools.cache
def starter(family: Family) -> Callable[[States, States, Array, Array, Array], None]:
    start = family.begin

    @entry
    def start_games(
        states: States, setups: States, rows: Array, deals: Array, typed_keys: Array
    ) -> None:
        """A typed deck is already in its state, and takes its chance events from `typed_keys`."""
        for index in range(len(rows)):
            state, deal = states[rows[index]], deals[index]
            key = typed_keys[index] if deal == TYPED_DECK else set_up(state, setups, deal)
            start(state, key)

    return start_games


@functools.cache
def _shower(family: Family, encoding: Encoding) -> Callable[[State, int, Array, Array], None]:
    write, size, action_count = encoding.write, encoding.size, family.action_count

    @kernel
    def show(state: State, seat: int, out: Array, mask: Array) -> None:
        for index in range(size):  # here, so that the row passes through the cache once
            out[index] = 0
        write(state, seat, out)
        # The acting seat's mask could give its hand away, so an idle seat's is empty.
        write_bits(mask, 0, action_count, state.legal if seat == state.seat else 0)

    return show


@functools.cache
def observer(family: Family, encoding: Encoding) -> Callable[..., None]:
    show = _shower(family, encoding)

    @entry
    def observe(states: States, rows: Array, seats: Array, out: Array, masks: Array) -> None:
        for index in range(len(rows)):
            show(states[rows[index]], seats[index], out[index], masks[index])

    return observe


@functools.cache
def single_observer(family: Family, encoding: Encoding) -> Direct:
    show = _shower(family, encoding)

    @entry
    def observe_one(states: States, seat: int, out: Array, mask: Array) -> None:
        show(states[0], seat, out, mask)

    return Direct(observe_one)


@inline
def _is_refused(state: State, action: int, action_count: int, refuse_illegal: bool) -> bool:
    is_only_way_out = action == FORFEIT and state.legal == (1 << action_count) - 1
    if not (0 <= action < action_count or is_only_way_out):
        return bool(state.legal)
    return bool(refuse_illegal and state.legal != 0 and not has_bit(state.legal, action))


@functools.cache
def single_stepper(family: Family) -> Direct:
    step, forfeit, action_count = family.play, family.forfeit, family.action_count

    @entry
    def step_one(states: States, action: int, refuse_illegal: bool) -> tuple[int, int, float]:
        """Returns what became of the action, the next seat, and the largest reward or loss."""
        state = states[0]
        if _is_refused(state, action, action_count, refuse_illegal):
            return REFUSED, 0, 0.0
        if has_bit(state.legal, action):
            step(state, action)
        else:
            forfeit(state)
        largest = 0.0
        for reward in state.rewards:
            largest = reward if abs(reward) > abs(largest) else largest
        return PLAYED if state.legal else ENDED, int(state.seat), largest

    return Direct(step_one)


@functools.cache
def refusal_finder(family: Family) -> Direct:
    action_count = family.action_count

    @entry
    def first_refused(states: States, actions: Array, refuse_illegal: bool) -> int:
        """The row of the first action that must be refused, or -1."""
        for row in range(len(states)):
            if _is_refused(states[row], actions[row], action_count, refuse_illegal):
                return row
        return -1

    return Direct(first_refused)


@functools.cache
def advancer(family: Family, encoding: Encoding) -> Direct:
    start, step, forfeit = family.begin, family.play, family.forfeit
    show, write_ending = _shower(family, encoding), family.endings.write
    busy_bytes = family.busy_bytes or family.state_dtype.itemsize
    (most_seats,) = family.state_dtype["rewards"].shape

    @entry
    def advance(
        states: States,
        setups: States,
        dealers: Array,
        suite: Array,
        actions: Array,
        last_seen: Array,
        out: Array,
        masks: Array,
        rewards: Array,
        ended: Array,
        counts: Array,
        flags: Array,
        forfeited: Array,
        first: int,
        stop: int,
    ) -> int:
        """One whole step of some rows, in which a game that was already over is dealt anew.

        If `last_seen` has room, a game that ends is shown there and dealt anew at once.
        Returns how many ended.
        """
        count = 0
        for row in range(max(first, 0), stop):  # the `max` spares each index a check of its sign
            state, action = states[row], actions[row]
            prefetch(states[min(row + 2, stop - 1)], busy_bytes)
            was_over = state.legal == 0
            if has_bit(state.legal, action & 63):
                step(state, action)
            elif not was_over:
                forfeit(state)
            # Seat by seat: a vector load of what was just stored piecemeal would stall.
            for seat in range(most_seats):
                if seat == 0 or seat < rewards.shape[1]:
                    rewards[row, seat] = 0.0 if was_over else state.rewards[seat]
            ended[row] = False
            if state.legal == 0:
                if not was_over:
                    ended[row], forfeited[row] = True, state.forfeited
                    write_ending(state, row, counts, flags)
                    if len(last_seen):
                        show(state, widened(state.seat), last_seen[row], masks[row])
                    count += 1
                if was_over or len(last_seen):
                    start(state, set_up(state, setups, next_deal(dealers[row], suite)))
            show(state, widened(state.seat), out[row], masks[row])
        return count

    return Direct(advance)


@functools.cache
def stepper(family: Family) -> Callable[[States, Array, Array, Array], None]:
    step, forfeit = family.play, family.forfeit

    @entry
    def step_games(states: States, rows: Array, actions: Array, payoffs: Array) -> None:
        """Play actions that are in range, and add each seat's reward to `payoffs`."""
        for index in range(len(rows)):
            row, action = rows[index], actions[index]
            state = states[row]
            if has_bit(state.legal, action):
                step(state, action)
            else:
                forfeit(state)
            for seat in range(payoffs.shape[1]):
                payoffs[row, seat] += state.rewards[seat]

    return step_games


@functools.cache
def payer(family: Family) -> Callable[[States, Array], None]:
    payoff = family.payoff

    @entry
    def pay(states: States, payoffs: Array) -> None:
        for row in range(len(states)):
            for seat in range(payoffs.shape[1]):
                payoffs[row, seat] = payoff(states[row], seat)

    return pay


@functools.cache
def legality_finder(legal_actions: Callable[[State], int]) -> Callable[[States], None]:
    @entry
    def find_legal(states: States) -> None:
        """For solitaire states that were built by hand."""
        for row in range(len(states)):
            states[row].legal = legal_actions(states[row])

    return find_legal


@functools.cache
def viewer(family: Family) -> Callable[[States, Array, Array, States], None]:
    hide = family.hide

    @entry
    def view(states: States, rows: Array, seats: Array, views: States) -> None:
        for index in range(len(rows)):
            overwrite(views[index], states[rows[index]])
            hide(views[index], seats[index])

    return view


@functools.cache
def resampler(resample: Callable[[State, Key], None]) -> Callable[[States, Array], None]:
    @entry
    def resample_views(views: States, keys: Array) -> None:
        for row in range(len(views)):
            resample(views[row], keys[row])

    return resample_views
