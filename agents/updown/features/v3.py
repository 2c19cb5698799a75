"""The rich description of a TriPeaks move, and the details that tell close moves apart.

It ties ranks to places: what each unseen card would really uncover, and which covers go together.
"""

import numpy as np

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.updown import chains
from pyragym.agents.updown.chains import TRACE_SIZE, traced
from pyragym.agents.updown.features import v2 as rich_features
from pyragym.envs.compiled.bits import count_bits, highest_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, State, inline, kernel
from pyragym.envs.compiled.stack import copy_of, raw_scratch, scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.core.encoding import Field, offsets
from pyragym.envs.updown import rules
from pyragym.envs.updown.rules import COVERS, HIGHER, LOWER, NO_RANK

_SIDES = 13  # how a face-up rank is served on one side: see `_side`
_FIELDS = (
    Field("rich", rich_features.FEATURES.size),
    Field("sides", 2 * _SIDES * (_SIDES + 1) // 2),  # face-up ranks by [several cards, both sides]
    Field("covers", 3 * 5 * 3),  # face-down cards by [row, how their covers relate, supply]
    Field("next", 5 * 3),  # the chance that the next card starts a run of [length, cards turned]
    Field("turned", 2 * 4 * 2),  # the same for a turned card that fits [now or after the best run]
    Field("clears", 2),  # the chance that either leaves nothing face up
    Field("run", 5 * 3 * 3),  # the best run by [length, cards turned, cards turning now]
)
_, _BY_SIDES, _BY_COVERS, _NEXT, _TURNED, _CLEARS, _RUN = offsets(_FIELDS)


@kernel
def write_features(view: State, action: int, out: Array) -> None:
    after = copy_of(view)
    rules.step(after, action)
    played, last_rank = rich_features.describe(after, action, out)
    turning = count_bits(after.face_up_by_rank[0])
    face_down = after.remaining & ~after.face_up
    turned = _count_free(face_down, after.remaining & ~played)
    shape = min(count_bits(played), 4) * 3 + min(turned, 2)
    out[_RUN + shape * 3 + turning] = 1
    if turning:
        _describe_turned(after, 0, rules.top_rank(after), turning, out[_TURNED:])
    if turning + turned and played:
        _describe_turned(after, played, last_rank, turning + turned, out[_TURNED + 8 :])
    _describe_next(after, played, out)
    _describe_covers(after, played, out)


@inline
def _count_free(slots: int, remaining: int) -> int:
    count = 0
    while slots:
        count += COVERS[lowest_bit(slots)] & remaining == 0
        slots = without_lowest(slots)
    return count


@inline
def _unseen(after: State, rank: int) -> int:
    return int(after.unseen[rank]) if rank != NO_RANK else 0


@inline
def _count_unseen(after: State) -> int:
    total = 0
    for rank in range(1, KING + 1):
        total += after.unseen[rank]
    return total


@kernel
def _best_run(after: State, played: int, rank: int) -> tuple[int, int]:
    """The length of the best run on a card, once `played` have gone, and the cards it turns."""
    trace = raw_scratch(TRACE_SIZE, np.int64)
    chains.begin_trace(trace, rules.fitting(after, rank) & ~played)
    trace[chains.PLAYED] = played
    best_length = best_turned = 0
    length = chains.next_chain(after, trace, 0)
    while length:
        turned = traced(trace, length, chains.REVEALED)
        if 3 * length + 2 * turned > 3 * best_length + 2 * best_turned:
            best_length, best_turned = length, turned
        length = chains.next_chain(after, trace, length)
    return best_length, best_turned


@kernel
def _describe_turned(after: State, played: int, top: int, cards: int, out: Array) -> None:
    wrap, scale = int(after.wrap), 4 * cards / _count_unseen(after)
    for rank in (LOWER[wrap, top], HIGHER[wrap, top]):
        if _unseen(after, rank):
            length, turned = _best_run(after, played, rank)
            out[min(length, 3) * 2 + min(turned, 1)] += after.unseen[rank] * scale


@kernel
def _describe_next(after: State, played: int, out: Array) -> None:
    share, cards = 1 / max(_count_unseen(after), 1), count_bits(after.remaining & ~played)
    face_up = scratch(16, np.int64)
    for rank in range(1, KING + 1):
        face_up[rank] = count_bits(after.face_up_by_rank[rank] & ~played)
    for rank in range(1, KING + 1):
        if after.unseen[rank] and rules.fitting(after, rank) & ~played:
            length, turned = _best_run(after, played, rank)
            chance = after.unseen[rank] * share
            out[_NEXT + (min(length, 5) - 1) * 3 + min(turned, 2)] += 4 * chance
            out[_CLEARS] += 2 * chance * (length == cards)
            out[_CLEARS + 1] += 2 * chance * (length + turned == cards)
        if face_up[rank]:
            below, above = _side(after, face_up, rank, LOWER), _side(after, face_up, rank, HIGHER)
            low, high = min(below, above), max(below, above)
            out[_BY_SIDES + 2 * (high * (high + 1) // 2 + low) + (face_up[rank] > 1)] += 1


@inline
def _side(after: State, face_up: Array, rank: int, step: Array) -> int:
    """By the unseen cards beside a rank, and whether face-up ones lie one or two ranks away."""
    beside = step[int(after.wrap), rank]
    if beside == NO_RANK:
        return 0
    company = 2 if face_up[beside] else int(face_up[step[int(after.wrap), beside]] > 0)
    return 1 + 3 * min(int(after.unseen[beside]), 3) + company


@kernel
def _describe_covers(after: State, played: int, out: Array) -> None:
    wrap, left = int(after.wrap), after.remaining & ~played
    known = left & after.face_up & ~after.face_up_by_rank[0]
    slots = left & ~after.face_up
    while slots:
        slot = lowest_bit(slots)
        slots, covers = without_lowest(slots), COVERS[slot] & left
        if covers == 0 or covers & ~known:
            continue
        first = rank_of(after.cards[lowest_bit(covers)])
        second = rank_of(after.cards[highest_bit(covers)])
        apart = abs(first - second)
        apart = min(apart, KING - apart if wrap else KING, 3)
        relation = 4 if count_bits(covers) == 1 else apart
        supply = min(
            _unseen(after, LOWER[wrap, first]) + _unseen(after, HIGHER[wrap, first]),
            _unseen(after, LOWER[wrap, second]) + _unseen(after, HIGHER[wrap, second]),
        )
        row = int(slot >= 3) + int(slot >= 9)
        out[_BY_COVERS + (row * 5 + relation) * 3 + min(supply // 2, 2)] += 1


FEATURES = MoveFeatures("tripeaks", 3, sum(field.size for field in _FIELDS), write_features)
