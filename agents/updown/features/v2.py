"""A fuller description of a TriPeaks move, mostly zeros, for the value learner.

It adds tallies of how each rank stands to its neighbours, so it still names no rank, and it reads
the layout in whichever of its two mirror images comes first.
"""

import numpy as np

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.core.symmetry import is_mirror_first, mirror_table
from pyragym.agents.updown.features import v1 as plain
from pyragym.envs.compiled.bits import count_bits, has_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, State, inline, kernel
from pyragym.envs.compiled.stack import copy_of, scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.core.encoding import Field, offsets
from pyragym.envs.solitaire.layout import SLOTS
from pyragym.envs.updown import rules
from pyragym.envs.updown.rules import HIGHER, LOWER

_MIRROR = mirror_table(rules.ROW_SIZES)
_COVERS = rules.LAYOUT.covers

_SLOT_KINDS = 8  # under two cards, under one, turning, in the best run, or face up by 4 supplies
_FIELDS = (
    Field("summary", plain.SUMMARY_SIZE),
    Field("slots", SLOTS * _SLOT_KINDS),
    Field("stock", rules.STOCK_SIZE + 1),
    Field("margin", 21),  # stock cards minus layout cards, after the best run
    Field("face_up", 3 * 7 * 3),  # ranks by [cards face up, unseen neighbours, face-up neighbours]
    Field("unseen", 6 * 4),  # unseen cards by [the run that they would start, unseen neighbours]
    Field("pairs", 3 * 3),  # unseen cards by [their own rank face up, a face-up rank two away]
    Field("top", 2 * 4 * 3),  # near the end of the best run: [unseen or face up, distance, number]
    Field("outlook", 6),
)
_, _SLOTS, _STOCK, _MARGIN, _FACE_UP, _UNSEEN, _PAIRS, _TOP, _OUTLOOK = offsets(_FIELDS)


@kernel
def write_features(view: State, action: int, out: Array) -> None:
    after = copy_of(view)
    rules.step(after, action)
    describe(after, action, out)


@kernel
def describe(after: State, action: int, out: Array) -> tuple[int, int]:
    """Returns the slots of the best run, and the rank that it ends on."""
    played, last_rank = plain.summarise(after, action, out)
    # By rank, with zeros for the ranks that do not exist.
    face_up, unseen = scratch(16, np.int64), scratch(16, np.int64)
    for rank in range(1, KING + 1):
        face_up[rank] = count_bits(after.face_up_by_rank[rank] & ~played)
        unseen[rank] = after.unseen[rank]
    stock, cards = rules.stock_size(after), count_bits(after.remaining & ~played)
    out[_STOCK + stock] = 1
    out[_MARGIN + min(max(stock - cards, -12), 8) + 12] = 1
    _describe_slots(after, played, face_up, unseen, out)
    _describe_ranks(after, played, face_up, unseen, out)
    if last_rank:
        _describe_top(after, last_rank, face_up, unseen, out)
    return played, last_rank


@inline
def _beside(by_rank: Array, wrap: int, rank: int) -> int:
    return int(by_rank[LOWER[wrap, rank]] + by_rank[HIGHER[wrap, rank]])


@kernel
def _describe_slots(after: State, played: int, face_up: Array, unseen: Array, out: Array) -> None:
    wrap, left, slots = int(after.wrap), after.remaining & ~played, 1 * after.remaining
    is_mirrored = is_mirror_first(_MIRROR, left)
    while slots:
        slot = lowest_bit(slots)
        rank = rank_of(after.cards[slot])
        if has_bit(played, slot):
            kind = 3
        elif rank == 0:
            kind = 2 - count_bits(_COVERS[slot] & left)
        else:
            supply = _beside(unseen, wrap, rank) + (_beside(face_up, wrap, rank) > 0)
            kind = 4 + min(max(supply - face_up[rank] + 1, 0) // 2, 3)
        out[_SLOTS + (_MIRROR[slot] if is_mirrored else slot) * _SLOT_KINDS + kind] = 1
        slots = without_lowest(slots)


@kernel
def _describe_ranks(after: State, played: int, face_up: Array, unseen: Array, out: Array) -> None:
    wrap, total, parity, unseen_parity = int(after.wrap), 0, 0, 0
    runs = reveals = 0.0
    for rank in range(1, KING + 1):
        supply, links = _beside(unseen, wrap, rank), _beside(face_up, wrap, rank)
        if face_up[rank]:
            shape = (min(face_up[rank], 3) - 1) * 7 + min(supply, 6)
            out[_FACE_UP + shape * 3 + min(links, 2)] += 1
        if unseen[rank]:
            run, slots = _run_from(after, face_up, rank) if links else (0, 0)
            out[_UNSEEN + min(run, 5) * 4 + min((supply + 1) // 2, 3)] += unseen[rank] / 4
            two_away = _two_away(face_up, wrap, rank)
            out[_PAIRS + min(face_up[rank], 2) * 3 + min(two_away, 2)] += unseen[rank] / 6
            runs += unseen[rank] * run
            reveals += unseen[rank] * _revealed_by(after, played, slots & ~played)
            total += unseen[rank]
        # A run alternates between odd and even ranks.
        parity += face_up[rank] * (rank % 2 * 2 - 1)
        unseen_parity += unseen[rank] * (rank % 2 * 2 - 1)
    out[_OUTLOOK] = runs / max(total, 1)
    out[_OUTLOOK + 1] = 2 * reveals / max(total, 1)
    out[_OUTLOOK + 2] = abs(parity) / 3
    out[_OUTLOOK + 3] = abs(unseen_parity) / max(total, 1) * 3
    out[_OUTLOOK + 4] = parity * unseen_parity / max(total, 1)
    out[_OUTLOOK + 5] = 4 / (3 + total)


@inline
def _two_away(face_up: Array, wrap: int, rank: int) -> int:
    lower, higher = LOWER[wrap, rank], HIGHER[wrap, rank]
    below = face_up[LOWER[wrap, lower]] if lower != rules.NO_RANK else 0
    above = face_up[HIGHER[wrap, higher]] if higher != rules.NO_RANK else 0
    return int(below > 0) + int(above > 0)


@kernel
def _run_from(after: State, face_up: Array, start: int) -> tuple[int, int]:
    """Roughly the longest run on a card: up or down the ranks, doubling back where cards allow."""
    wrap, longest, longest_slots = int(after.wrap), 0, 0
    for direction in range(2):
        rank, length, slots, spare = start, 0, 0, face_up[start]
        while length < 6:
            rank = HIGHER[wrap, rank] if direction else LOWER[wrap, rank]
            if face_up[rank] == 0:
                break
            bounces = min(spare, face_up[rank] - 1)
            length, spare = length + 1 + 2 * bounces, face_up[rank] - 1 - bounces
            slots |= after.face_up_by_rank[rank]
        if length > longest:
            longest, longest_slots = length, slots
    return longest, longest_slots


@inline
def _revealed_by(after: State, played: int, slots: int) -> int:
    """How many cards would turn if these slots went too."""
    left, beneath = after.remaining & ~played & ~slots, 0
    while slots:
        beneath |= rules.LIES_ON[lowest_bit(slots)]
        slots = without_lowest(slots)
    count = 0
    while beneath:
        count += _COVERS[lowest_bit(beneath)] & left == 0
        beneath = without_lowest(beneath)
    return count


@kernel
def _describe_top(after: State, top: int, face_up: Array, unseen: Array, out: Array) -> None:
    wrap = int(after.wrap)
    for direction in range(2):
        rank = top
        for distance in range(4):
            if rank == rules.NO_RANK:
                break
            if unseen[rank]:
                out[_TOP + distance * 3 + min(unseen[rank], 3) - 1] += 0.5
            if face_up[rank]:
                out[_TOP + 12 + distance * 3 + min(face_up[rank], 3) - 1] += 0.5
            rank = HIGHER[wrap, rank] if direction else LOWER[wrap, rank]


FEATURES = MoveFeatures("tripeaks", 2, sum(field.size for field in _FIELDS), write_features)
