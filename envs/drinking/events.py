"""The log of all that has happened in the open, a token an event, and a seat's history from it.

A history has perfect recall: two are equal only if the seat has seen and done the same things, in
the same order. Suits are left out, as they never matter.
"""

import itertools
from collections.abc import Iterable

import numpy as np

from pyragym.envs.compiled.simd import write_run
from pyragym.envs.drinking.state import EVENTS, SEATS, SLOTS, DrinkingState
from pyragym.kit import RANK_NAMES, RANKS, Array, Encoding, Field, inline, kernel, rank_of

_RANKS, _SEATS = RANK_NAMES[1:], range(SEATS)
_PAIRS = list(itertools.product(_SEATS, _SEATS))

# The tokens of each kind, in words. Networks depend on their numbers, so add only at the end.
_KINDS = (
    ["padding"],
    [f"I am seat {seat}" for seat in _SEATS],
    [f"card {rank}" for rank in _RANKS],
    [f"flip {rank}" for rank in _RANKS],
    [f"{seat} passes" for seat in _SEATS],
    [f"{seat} claims at {target}" for seat, target in _PAIRS],
    ["drinks"],
    ["calls"],
    [f"slot {slot} shows {rank}" for slot in range(SLOTS) for rank in _RANKS],
    [f"{seat} draws" for seat in _SEATS],
    [f"{count} matches" for count in range(SLOTS)],
    [f"{seat} gives to {drinker}" for seat, drinker in _PAIRS],
    ["continues"],
)
WORDS = tuple(itertools.chain(*_KINDS))
# The first token of each kind.
_, SEAT, CARD, FLIP, PASS, CLAIM, DRINK, CALL, SHOW, DRAW, MATCHES, GIVE, CONTINUE, _ = (
    itertools.accumulate(map(len, _KINDS), initial=0)
)

_RUN = 32  # tokens copied at once


@inline
def log(state: DrinkingState, token: int) -> None:
    state.events[state.event_count] = token
    state.event_count += 1


@inline
def of_card(first: int, card: int) -> int:
    return first + rank_of(int(card)) - 1


@inline
def of_seats(first: int, seat: int, other: int) -> int:
    return first + int(seat) * SEATS + int(other)


@inline
def of_show(slot: int, card: int) -> int:
    return of_card(SHOW + slot * RANKS, card)


@kernel
def write_history(state: DrinkingState, seat: int, out: Array) -> None:
    """The seat, its hand as dealt, and then the log with the cards that it drew filled in."""
    received, hand = state.received[seat], int(state.hand)
    out[0] = SEAT + seat
    for slot in range(hand):
        out[1 + slot] = of_card(CARD, received[slot])
    for first in range(0, state.event_count, _RUN):
        write_run(out, 1 + hand + first, _RUN, state.events, first)
    drawn = hand
    for place in range(1 + hand, 1 + hand + state.event_count if state.replace_shown else 0):
        if out[place] == DRAW + seat:
            out[place], drawn = of_card(CARD, received[drawn]), drawn + 1


def in_words(history: Iterable[int]) -> str:
    return ", ".join(WORDS[token] for token in history if token)


HISTORY = Encoding(
    (Field("tokens", 1 + SLOTS + EVENTS, len(WORDS) - 1),), write_history, "history", np.uint8
)
