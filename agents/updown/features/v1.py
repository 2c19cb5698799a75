"""A TriPeaks move, described by the position after it, before any new card shows."""

import numpy as np

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.updown import chains
from pyragym.agents.updown.chains import TRACE_SIZE, chance_of, neighbours, ranks_in, traced
from pyragym.envs.compiled.bits import count_bits, has_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, State, kernel
from pyragym.envs.compiled.stack import copy_of, scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.core.encoding import Field, offsets
from pyragym.envs.solitaire.layout import SLOTS
from pyragym.envs.updown import rules

_BLOCKS = rules.LAYOUT.blocks

_FIELDS = (
    Field("counts", 8),
    Field("chain", 6),  # the best run that the cards in sight allow from here
    Field("prospects", 6),  # what the next unseen card can start, after that run
    Field("by_supply", 10),  # the face-up cards after that run, by unseen cards that take them
    Field("layout", SLOTS),
)
_COUNTS, _CHAIN, _PROSPECTS, _BY_SUPPLY, _LAYOUT = offsets(_FIELDS)
SUMMARY_SIZE = _LAYOUT


@kernel
def write_features(view: State, action: int, out: Array) -> None:
    after = copy_of(view)
    rules.step(after, action)
    played, _ = summarise(after, action, out)
    for slot in range(SLOTS):
        out[_LAYOUT + slot] = has_bit(after.remaining & ~played, slot)


@kernel
def summarise(after: State, action: int, out: Array) -> tuple[int, int]:
    """All but the layout. Returns the slots of the best run, and the rank that it ends on."""
    stock, turning = rules.stock_size(after), count_bits(after.face_up_by_rank[0])
    out[_COUNTS] = action == rules.DRAW
    out[_COUNTS + 1] = stock / 8
    out[_COUNTS + 2] = 2 / (1 + stock)
    out[_COUNTS + 3] = after.cards_left / 8
    out[_COUNTS + 4] = 2 / (1 + after.cards_left)
    out[_COUNTS + 5] = count_bits(after.remaining & ~after.face_up) / 6
    out[_COUNTS + 6] = turning
    out[_COUNTS + 7] = after.wrap
    played, last_rank = _describe_best_chain(after, turning, out)
    _describe_prospects(after, played, out)
    return played, last_rank


@kernel
def _describe_best_chain(after: State, turning: int, out: Array) -> tuple[int, int]:
    trace = scratch(TRACE_SIZE, np.int64)
    last_rank = int(rules.top_rank(after))
    first_plays = rules.fitting(after, last_rank)
    chains.begin_trace(trace, first_plays)
    best_length = best_revealed = played = 0
    length = chains.next_chain(after, trace, 0)
    while length:
        revealed = traced(trace, length, chains.REVEALED)
        if 3 * length + 2 * revealed > 3 * best_length + 2 * best_revealed:
            best_length, best_revealed = length, revealed
            played = traced(trace, length, chains.PLAYED)
            last_rank = traced(trace, length, chains.LAST_RANK)
        length = chains.next_chain(after, trace, length)
    follows = chance_of(after, neighbours(1 << last_rank & chains.ALL_RANKS, after.wrap))
    out[_CHAIN] = best_length / 2
    out[_CHAIN + 1] = best_revealed / 2
    out[_CHAIN + 2] = count_bits(first_plays) / 2
    out[_CHAIN + 3] = 3 * follows * (turning + best_revealed)
    out[_CHAIN + 4] = best_length == after.cards_left
    out[_CHAIN + 5] = (rules.stock_size(after) - after.cards_left + best_length) / 4
    return played, last_rank


@kernel
def _describe_prospects(after: State, played: int, out: Array) -> None:
    slots = after.face_up & ~after.face_up_by_rank[0] & ~played
    ranks = ranks_in(after, slots)
    linked = ranks & neighbours(ranks, after.wrap)
    out[_PROSPECTS] = 2 * chance_of(after, neighbours(ranks, after.wrap))
    out[_PROSPECTS + 1] = 2 * chance_of(after, neighbours(linked, after.wrap))
    out[_PROSPECTS + 2] = count_bits(ranks) / 4
    out[_PROSPECTS + 3] = count_bits(linked) / 4
    out[_PROSPECTS + 4] = 4 * chance_of(after, 1 << 1 | 1 << KING)
    wrap = int(after.wrap)
    while slots:
        slot = lowest_bit(slots)
        rank = rank_of(after.cards[slot])
        supply = _unseen(after, rules.LOWER[wrap, rank]) + _unseen(after, rules.HIGHER[wrap, rank])
        rivals = count_bits(after.face_up_by_rank[rank] & ~played)
        bucket = min((2 * supply + rivals - 1) // (2 * rivals) + has_bit(linked, rank), 4)
        out[_BY_SUPPLY + bucket] += 0.5
        out[_BY_SUPPLY + 5 + bucket] += count_bits(_BLOCKS[slot]) / 8
        out[_PROSPECTS + 5] += 1 / (1 + supply)
        slots = without_lowest(slots)


@kernel
def _unseen(view: State, rank: int) -> int:
    return 0 if rank == rules.NO_RANK else int(view.unseen[rank])


FEATURES = MoveFeatures("tripeaks", 1, sum(field.size for field in _FIELDS), write_features)
