"""Tracing the runs that the face-up cards allow. Sets of ranks are bit masks."""

import numpy as np

from pyragym import kit
from pyragym.agents.updown.ranks import ALL_RANKS, neighbours
from pyragym.envs.solitaire.layout import MOST_SLOTS
from pyragym.envs.solitaire.state import count_unseen
from pyragym.envs.updown.rules import HIGHER, LOWER, fitting, free_among, is_dead, turned_by
from pyragym.envs.updown.state import UpDownState

LONGEST_CHAIN = 10  # that is traced; TriPeaks allows no longer
# How long a chain is traced, by the number of free cards, with which the orders of play multiply.
FORESIGHT = np.clip(100 // np.maximum(np.arange(MOST_SLOTS + 1), 1), 2, LONGEST_CHAIN)

# The columns of a trace, which has a row for each card of the chain, after one for its start.
UNTRIED, PLAYED, LAST_RANK, REVEALED, TRACE_COLUMNS = range(5)
TRACE_SIZE = (LONGEST_CHAIN + 1) * TRACE_COLUMNS


@kit.inline
def ranks_in(view: UpDownState, slots: int) -> int:
    ranks = 0
    while slots:
        ranks |= 1 << kit.rank_of(view.cards[kit.lowest_bit(slots)])
        slots = kit.without_lowest(slots)
    return ranks & ALL_RANKS


@kit.inline
def unseen_among(view: UpDownState, ranks: int) -> int:
    cards = 0
    for rank in range(1, kit.KING + 1):
        cards += view.unseen[rank] * (ranks >> rank & 1)
    return cards


@kit.inline
def chance_of(view: UpDownState, ranks: int) -> float:
    """The chance that an unseen card has one of these ranks."""
    return unseen_among(view, ranks) / max(count_unseen(view), 1)


@kit.inline
def takers(view: UpDownState, ranks: int) -> int:
    """The ranks that a card of one of these ranks could go on."""
    return neighbours(ranks, view.wrap) & ~(is_dead(view, kit.KING) << kit.KING)


@kit.inline
def foresight(view: UpDownState) -> int:
    return int(FORESIGHT[kit.count_bits(free_among(view, view.face_up, 0))])


@kit.inline
def begin_trace(trace: kit.Array, first_plays: int, played: int) -> None:
    trace[UNTRIED], trace[PLAYED], trace[REVEALED] = first_plays, played, 0


@kit.kernel
def next_chain(view: UpDownState, trace: kit.Array, length: int, most_cards: int) -> int:
    """Move a depth-first trace on to its next chain, and return that one's length; 0 at the end."""
    while trace[length * TRACE_COLUMNS + UNTRIED] == 0:
        if length == 0:
            return 0
        length -= 1
    here, after = length * TRACE_COLUMNS, (length + 1) * TRACE_COLUMNS
    slot = kit.lowest_bit(trace[here + UNTRIED])
    trace[here + UNTRIED] = kit.without_lowest(trace[here + UNTRIED])
    played, rank = trace[here + PLAYED] | 1 << slot, kit.rank_of(view.cards[slot])
    revealed = kit.count_bits(turned_by(view, slot, played))
    trace[after + UNTRIED] = fitting(view, rank, played) if length + 1 < most_cards else 0
    trace[after + PLAYED] = played
    trace[after + LAST_RANK] = rank
    trace[after + REVEALED] = trace[here + REVEALED] + revealed
    return length + 1


@kit.inline
def traced(trace: kit.Array, length: int, column: int) -> int:
    return int(trace[length * TRACE_COLUMNS + column])


@kit.inline
def best_run(
    view: UpDownState, played: int, rank: int, most_cards: int
) -> tuple[int, int, int, int]:
    """The best run on a card once `played` have gone, at 3 a card played and 2 a card turned.

    Returns its length, the cards that it turns, all the slots played, and the rank that it ends on.
    """
    trace = kit.raw_scratch(TRACE_SIZE, np.int64)
    begin_trace(trace, fitting(view, rank, played), played)
    best_length = best_turned = 0
    length = next_chain(view, trace, 0, most_cards)
    while length:
        turned = traced(trace, length, REVEALED)
        if _worth(length, turned) > _worth(best_length, best_turned):
            best_length, best_turned = length, turned
            played, rank = traced(trace, length, PLAYED), traced(trace, length, LAST_RANK)
        length = next_chain(view, trace, length, most_cards)
    return best_length, best_turned, played, rank


@kit.inline
def best_runs(view: UpDownState, played: int, lengths: kit.Array, turns: kit.Array) -> None:
    """Fill in the length and the cards turned of `best_run` on every rank, from one trace.

    That is half the work, since a chain can start on either neighbour of its first card.
    """
    trace, wrap = kit.raw_scratch(TRACE_SIZE, np.int64), int(view.wrap)
    begin_trace(trace, free_among(view, view.face_up & ~view.face_up_by_rank[0], played), played)
    length = next_chain(view, trace, 0, LONGEST_CHAIN)
    while length:
        first, turned = traced(trace, 1, LAST_RANK), traced(trace, length, REVEALED)
        for rank in (LOWER[wrap, first], HIGHER[wrap, first]):
            if _worth(length, turned) > _worth(lengths[rank], turns[rank]):
                lengths[rank], turns[rank] = length, turned
        length = next_chain(view, trace, length, LONGEST_CHAIN)


@kit.inline
def _worth(length: int, turned: int) -> int:
    return 3 * length + 2 * turned
