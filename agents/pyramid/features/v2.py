"""A fuller description of a Pyramid move, mostly zeros, for the value learner."""

import numpy as np

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.core.symmetry import is_mirror_first, mirror_table
from pyragym.agents.pyramid import counting
from pyragym.agents.pyramid.counting import CENSUS_SIZE, in_stock, pyramid_slots
from pyragym.agents.pyramid.features import v1 as plain
from pyragym.envs.compiled.bits import count_bits, highest_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, State, kernel
from pyragym.envs.compiled.stack import copy_of, scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.core.encoding import Field, offsets
from pyragym.envs.pyramid import rules
from pyragym.envs.solitaire.layout import ALL_SLOTS, SLOTS

_BLOCKERS = rules.LAYOUT.blockers
_MIRROR = mirror_table(rules.ROW_SIZES)
_SLOT_KINDS = 6  # a king, or by how well the stock and the top of the waste can serve the rank
_FIELDS = (
    Field("summary", plain.FEATURES.size),
    Field("slots", SLOTS * _SLOT_KINDS),
    Field("stock", rules.STOCK_SIZE + 1),
    Field("needs", 4 * 4 * 3),  # ranks by [pyramid cards, stock partners, depth of a waste partner]
    Field("meetings", 6),  # pairs of pyramid cards, by the cards in the way of both
    Field("passes", 6),
)
_, _SLOTS, _STOCK, _NEEDS, _MEETINGS, _PASSES = offsets(_FIELDS)


@kernel
def write_features(view: State, action: int, out: Array) -> None:
    after = copy_of(view)
    rules.step(after, action)
    census = scratch(CENSUS_SIZE, np.int64)
    counting.take_census(view, census)
    describe(view, after, census, action, out)


@kernel
def describe(view: State, after: State, census: Array, action: int, out: Array) -> None:
    plain.summarise(view, after, census, action, out)
    stock, waste = rules.stock_places(after), rules.waste_places(after)
    out[_STOCK + count_bits(stock)] = 1
    out[_PASSES + min(after.redeals_left, 3) * rules.has_redeal_left(after)] = 1
    out[_PASSES + 4] = after.idle_passes > 0
    out[_PASSES + 5] = count_bits(stock | waste) / 8

    kinds = scratch(14, np.int64)
    for rank in range(1, KING):
        cards = count_bits(pyramid_slots(after, census, rank))
        if cards:
            coming, buried = in_stock(after, census, KING - rank), census[KING - rank] & waste
            depth = count_bits(waste >> highest_bit(buried)) if buried else rules.STOCK_SIZE
            nearness = int(depth <= 1) + int(depth <= 3)
            out[_NEEDS + ((cards - 1) * 4 + min(coming, 3)) * 3 + nearness] += 1
            kinds[rank] = 1 + min(max(coming + (nearness > 0) - cards + 2, 0), 4)
    _describe_slots(after, census, kinds, out)


@kernel
def _describe_slots(after: State, census: Array, kinds: Array, out: Array) -> None:
    remaining = after.remaining & ALL_SLOTS
    is_mirrored, slots = is_mirror_first(_MIRROR, remaining), remaining
    while slots:
        slot = lowest_bit(slots)
        rank = rank_of(after.cards[slot])
        shown_as = _MIRROR[slot] if is_mirrored else slot
        out[_SLOTS + shown_as * _SLOT_KINDS + kinds[rank]] = 1
        slots = without_lowest(slots)
        partners = census[KING - rank] & slots & ~_BLOCKERS[slot]
        while partners:
            in_the_way = (_BLOCKERS[slot] | _BLOCKERS[lowest_bit(partners)]) & remaining
            out[_MEETINGS + min((count_bits(in_the_way) + 1) // 2, 5)] += 0.5
            partners = without_lowest(partners)


FEATURES = MoveFeatures("pyramid", 2, sum(field.size for field in _FIELDS), write_features)
