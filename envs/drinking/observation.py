"""What a seat knows, as arrays of one size for every table.

Seats are counted from the observer's own. The float observation is the compact one with each field
divided by its usual size, and it then spells out some ranks one-hot.
"""

import numpy as np

from pyragym.envs.compiled.simd import write_run
from pyragym.envs.drinking import events, payoffs
from pyragym.envs.drinking.in_sight import TABLE
from pyragym.envs.drinking.rules import can_back_claim, count_rank, flipped_rank, seat_after
from pyragym.envs.drinking.state import (
    CLAIMS,
    CONTINUING,
    FLIPS,
    GIVING,
    OVER,
    PHASES,
    RESPONDING,
    SEATS,
    SHOWING,
    SLOTS,
    DrinkingState,
)
from pyragym.kit import DECK_SIZE, RANKS, Array, Encoding, Field, inline, kernel, offsets, rank_of

_MOST_CAP = 10
_MOST_RESPONSES = FLIPS * (SEATS - 1) * CLAIMS
_MOST_SIPS = (_MOST_RESPONSES + FLIPS * CLAIMS) * _MOST_CAP

# Each field with its usual size.
_TABLE = {
    Field("phase", len(PHASES)): 1,
    Field("position", 1, SEATS - 1): SEATS - 1,  # the observer's seat, counted from the first
    Field("flips_left", 1, FLIPS - 1): FLIPS - 1,
    Field("row", 1, 5): 5,
    Field("stake", 1, 5): 5,
    Field("doubled_stake", 1, _MOST_CAP): _MOST_CAP,
    Field("sips_left", 1, _MOST_CAP): _MOST_CAP,
    Field("second_claim", 1): 1,
    Field("reserve", 1, DECK_SIZE): DECK_SIZE,
    Field("rank", 1, RANKS): RANKS,
    Field("hand", SLOTS, RANKS): RANKS,
    Field("slot_matches", SLOTS): 1,
    Field("can_back_claim", 1): 1,
    Field("unaccounted", 1, 3): 3,
    Field("claimer", 5, FLIPS * CLAIMS): 4,
    Field("flipped", RANKS, 4): 4,
    Field("discarded", RANKS, 4): 4,
    Field("counted", RANKS): 1,
}
_SEAT = {
    Field("seated", 1): 1,
    Field("is_claimer", 1): 1,
    Field("is_target", 1): 1,
    Field("given", 1, _MOST_SIPS): 30,
    Field("drunk", 1, _MOST_SIPS): 30,
    Field("gave_me", 1, _MOST_SIPS): 30,
    Field("from_me", 1, _MOST_SIPS): 30,
    Field("claims", 1, FLIPS * CLAIMS): 10,
    Field("proofs", 1, FLIPS * CLAIMS): 5,
    Field("times_caught", 1, FLIPS): 5,
    Field("responses", 1, _MOST_RESPONSES): 10,
    Field("calls", 1, _MOST_RESPONSES): 10,
    Field("calls_won", 1, _MOST_RESPONSES): 5,
    Field("last_shown", SLOTS, RANKS): RANKS,
    Field("known_held", RANKS, 4): 2,
    Field("claimed", RANKS, 4 * CLAIMS): 2,
    Field("passed", RANKS, 4): 2,
    Field("caught", RANKS, 4): 2,
}
(
    _PHASE,
    _POSITION,
    _FLIPS_LEFT,
    _ROW,
    _STAKE,
    _DOUBLED_STAKE,
    _SIPS_LEFT,
    _SECOND_CLAIM,
    _RESERVE,
    _RANK,
    _HAND,
    _SLOT_MATCHES,
    _CAN_BACK_CLAIM,
    _UNACCOUNTED,
    _CLAIMER,
    _FLIPPED,
    _DISCARDED,
    _COUNTED,
) = offsets(tuple(_TABLE))
(
    _SEATED,
    _IS_CLAIMER,
    _IS_TARGET,
    _GIVEN,
    _DRUNK,
    _GAVE_ME,
    _FROM_ME,
    _CLAIMS,
    _PROOFS,
    _TIMES_CAUGHT,
    _RESPONSES,
    _CALLS,
    _CALLS_WON,
    _LAST_SHOWN,
    _KNOWN_HELD,
    _CLAIMED,
    _PASSED,
    _CAUGHT,
) = offsets(tuple(_SEAT))
_TABLE_SIZE = sum(field.size for field in _TABLE)
_SEAT_SIZE = sum(field.size for field in _SEAT)

_USUAL_SIZES = _TABLE | {
    field._replace(name=f"seat{seat}.{field.name}"): usual
    for seat in range(SEATS)
    for field, usual in _SEAT.items()
}
COMPACT_FIELDS = tuple(_USUAL_SIZES)
FLOAT_FIELDS = (
    *(field._replace(high=field.high / usual) for field, usual in _USUAL_SIZES.items()),
    Field("rank_one_hot", RANKS),
    Field("hand_one_hot", SLOTS * RANKS),
)
*_, _RANK_ONE_HOT, _HAND_ONE_HOT = offsets(FLOAT_FIELDS)
_DIVISORS = np.array(
    [usual for field, usual in _USUAL_SIZES.items() for _ in range(field.size)], np.float32
)


@inline
def unaccounted(state: DrinkingState, seat: int, rank: int) -> int:
    """How many cards of a rank this seat cannot place."""
    placed = state.flipped[rank] + state.discarded[rank] + count_rank(state.pictures[seat], rank)
    for other in range(state.players):
        placed += state.known_held[other, rank] * (other != seat)
    return int(state.copies - placed)


@inline
def write_compact(state: DrinkingState, seat: int, out: Array) -> None:
    seat &= SEATS - 1  # tells the compiler that it is not negative, so indexing needs no check
    _write_table(state, seat, out)
    for steps in range(min(state.players, SEATS)):
        first = _TABLE_SIZE + steps * _SEAT_SIZE
        _write_seat(state, seat, seat_after(state, seat, steps) & (SEATS - 1), out, first)


@kernel
def write_float(state: DrinkingState, seat: int, out: Array) -> None:
    write_compact(state, seat, out)
    for index in range(_TABLE_SIZE + state.players * _SEAT_SIZE):
        out[index] /= _DIVISORS[index]
    out[_RANK_ONE_HOT + flipped_rank(state) - 1] = 1
    for slot in range(state.hand):
        out[_HAND_ONE_HOT + slot * RANKS + rank_of(state.pictures[seat, slot]) - 1] = 1


@inline
def _write_by_rank(out: Array, at: int, counts: Array) -> None:
    """As two runs of eight that overlap, which is quicker than one of thirteen."""
    write_run(out, at, 8, counts, 1)
    write_run(out, at + RANKS - 8, 8, counts, 1 + RANKS - 8)


@inline
def _write_table(state: DrinkingState, seat: int, out: Array) -> None:
    rank, picture = flipped_rank(state), state.pictures[seat]
    if state.phase != OVER:
        out[_PHASE + state.phase] = 1
    out[_POSITION] = seat
    out[_FLIPS_LEFT] = payoffs.flip_count(state) - 1 - state.flip
    out[_ROW] = state.row
    out[_STAKE] = payoffs.stake(state)
    out[_DOUBLED_STAKE] = payoffs.doubled_stake(state)
    out[_SIPS_LEFT] = state.sips_left
    out[_SECOND_CLAIM] = state.claim
    out[_RESERVE] = (DECK_SIZE - state.reserve) * state.replace_shown
    out[_RANK] = rank
    for slot in range(SLOTS):
        out[_HAND + slot] = rank_of(picture[slot])
        out[_SLOT_MATCHES + slot] = rank_of(picture[slot]) == rank
    out[_CAN_BACK_CLAIM] = seat == state.turn and can_back_claim(state, picture)
    out[_UNACCOUNTED] = unaccounted(state, seat, rank)
    if state.phase < GIVING:  # repeated from the claimer's own fields, where a network finds it
        out[_CLAIMER] = state.known_held[state.turn, rank]
        out[_CLAIMER + 1] = state.passed[state.turn, rank]
        out[_CLAIMER + 2] = state.claims[state.turn]
        out[_CLAIMER + 3] = state.proofs[state.turn]
        out[_CLAIMER + 4] = state.times_caught[state.turn]
    _write_by_rank(out, _FLIPPED, state.flipped)
    _write_by_rank(out, _DISCARDED, state.discarded)
    _write_by_rank(out, _COUNTED, state.counted)


@inline
def _write_seat(state: DrinkingState, observer: int, seat: int, out: Array, first: int) -> None:
    out[first + _SEATED] = 1
    out[first + _IS_CLAIMER] = (seat == state.turn) & (state.phase < CONTINUING)
    out[first + _IS_TARGET] = (seat == state.target) & (RESPONDING <= state.phase <= SHOWING)
    out[first + _GIVEN] = state.given[seat]
    out[first + _DRUNK] = state.drunk[seat]
    out[first + _GAVE_ME] = state.sips[seat, observer]
    out[first + _FROM_ME] = state.sips[observer, seat]
    out[first + _CLAIMS] = state.claims[seat]
    out[first + _PROOFS] = state.proofs[seat]
    out[first + _TIMES_CAUGHT] = state.times_caught[seat]
    out[first + _RESPONSES] = state.responses[seat]
    out[first + _CALLS] = state.calls[seat]
    out[first + _CALLS_WON] = state.calls_won[seat]
    for slot in range(SLOTS):
        out[first + _LAST_SHOWN + slot] = rank_of(state.last_shown[seat, slot])
    _write_by_rank(out, first + _KNOWN_HELD, state.known_held[seat])
    _write_by_rank(out, first + _CLAIMED, state.claimed[seat])
    _write_by_rank(out, first + _PASSED, state.passed[seat])
    _write_by_rank(out, first + _CAUGHT, state.caught[seat])


ENCODINGS = (
    Encoding(FLOAT_FIELDS, write_float),
    Encoding(COMPACT_FIELDS, write_compact, "compact", np.int16),
    TABLE,
    events.HISTORY,
)
