"""Tracing the runs that the face-up cards allow. Sets of ranks are bit masks."""

import numpy as np

from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import raw_scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.solitaire.scoring import count_unseen
from pyragym.envs.updown.rules import TriPeaksState, fitting, freed_by

ALL_RANKS = (1 << (KING + 1)) - 2
CHAIN_LIMIT = 12  # at most ten cards are ever face up

# The columns of a trace, which has a row for each card of the chain, after one for its start.
UNTRIED, PLAYED, LAST_RANK, REVEALED, TRACE_COLUMNS = range(5)
TRACE_SIZE = CHAIN_LIMIT * TRACE_COLUMNS


@inline
def neighbours(ranks: int, wrap: bool) -> int:
    around = ranks << 1 | ranks >> 1
    if wrap:
        around |= ranks >> (KING - 1) & 2 | (ranks & 2) << (KING - 1)
    return around & ALL_RANKS


@inline
def ranks_in(view: TriPeaksState, slots: int) -> int:
    ranks = 0
    while slots:
        ranks |= 1 << rank_of(view.cards[lowest_bit(slots)])
        slots = without_lowest(slots)
    return ranks & ALL_RANKS


@inline
def chance_of(view: TriPeaksState, ranks: int) -> float:
    """The chance that an unseen card has one of these ranks."""
    hits = 0
    for rank in range(1, KING + 1):
        hits += view.unseen[rank] * (ranks >> rank & 1)
    return hits / max(count_unseen(view), 1)


@inline
def begin_trace(trace: Array, first_plays: int) -> None:
    trace[UNTRIED] = first_plays
    trace[PLAYED] = trace[REVEALED] = 0


@kernel
def next_chain(view: TriPeaksState, trace: Array, length: int) -> int:
    """Move a depth-first trace on to its next chain, and return that one's length; 0 at the end."""
    while trace[length * TRACE_COLUMNS + UNTRIED] == 0:
        if length == 0:
            return 0
        length -= 1
    here, after = length * TRACE_COLUMNS, (length + 1) * TRACE_COLUMNS
    slot = lowest_bit(trace[here + UNTRIED])
    trace[here + UNTRIED] = without_lowest(trace[here + UNTRIED])
    played, rank = trace[here + PLAYED] | 1 << slot, rank_of(view.cards[slot])
    revealed = count_bits(freed_by(slot, view.remaining & ~played))
    trace[after + UNTRIED] = fitting(view, rank) & ~played
    trace[after + PLAYED] = played
    trace[after + LAST_RANK] = rank
    trace[after + REVEALED] = trace[here + REVEALED] + revealed
    return length + 1


@inline
def traced(trace: Array, length: int, column: int) -> int:
    return int(trace[length * TRACE_COLUMNS + column])


@inline
def best_run(view: TriPeaksState, played: int, rank: int) -> tuple[int, int, int, int]:
    """The best run on a card once `played` have gone, at 3 a card played and 2 a card turned.

    Returns its length, the cards that it turns, all the slots played, and the rank that it ends on.
    """
    trace = raw_scratch(TRACE_SIZE, np.int64)
    begin_trace(trace, fitting(view, rank) & ~played)
    trace[PLAYED] = played
    best_length = best_turned = 0
    length = next_chain(view, trace, 0)
    while length:
        turned = traced(trace, length, REVEALED)
        if 3 * length + 2 * turned > 3 * best_length + 2 * best_turned:
            best_length, best_turned = length, turned
            played, rank = traced(trace, length, PLAYED), traced(trace, length, LAST_RANK)
        length = next_chain(view, trace, length)
    return best_length, best_turned, played, rank
