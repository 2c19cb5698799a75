"""The second tier: many tallies, mostly zeros, which suit the value learner."""

import numpy as np

from pyragym.agents.core.features import (
    Axis,
    Feature,
    Record,
    capped_axis,
    count_axis,
    image_table,
    is_mirror_first,
    mirror_table,
    slot_axis,
)
from pyragym.agents.pyramid.counting import in_stock, pyramid_slots
from pyragym.agents.pyramid.features import summary
from pyragym.envs.compiled.bits import count_bits, highest_bit, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.compiled.stack import scratch
from pyragym.envs.core.cards import KING, rank_of
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import ALL_SLOTS, PyramidState

_BLOCKERS = rules.LAYOUT.blockers
_MIRROR = mirror_table(rules.ROW_SIZES)
_IMAGES = image_table(_MIRROR)

_SURPLUS = Axis(
    "stock partners, plus 1 if any is in the waste's top three, minus pyramid cards of its rank",
    ("a king needs none", "-2 or less", "-1", "0", "1", "2 or more"),
)
FIELDS = (
    Feature("slots", "a pyramid card", (slot_axis(rules.ROW_SIZES), _SURPLUS)),
    Feature("stock_size", "the stock's size", (count_axis("cards", 0, rules.STOCK_SIZE),)),
    Feature(
        "needs",
        "ranks in the pyramid other than kings",
        (
            count_axis("cards in the pyramid", 1, 4),
            capped_axis("partners in the stock", 0, 3),
            Axis("highest partner in the waste", ("deeper or none", "second or third", "top")),
        ),
    ),
    Feature(
        "meetings",
        "possible pairs in the pyramid, with neither card beneath the other",
        (Axis("cards in their way", ("0", "1 or 2", "3 or 4", "5 or 6", "7 or 8", "9 or more")),),
    ),
    Feature("passes", "the passes still to come", (capped_axis("redeals left", 0, 3),)),
    Feature("is_idle_pass", "this pass has removed nothing so far"),
    Feature("pile_cards", "cards in the stock and waste together"),
)


@kernel
def describe(after: PyramidState, rank_places: Array, out: Record) -> None:
    stock, waste = rules.stock_places(after), rules.waste_places(after)
    out.stock_size[count_bits(stock)] = 1
    out.passes[summary.count_redeals(after)] = 1
    out.is_idle_pass = after.idle_passes > 0
    out.pile_cards = count_bits(stock | waste) / 8

    kinds = scratch(14, np.int64)
    for rank in range(1, KING):
        cards = count_bits(pyramid_slots(after, rank_places, rank))
        if cards:
            coming, buried = (
                in_stock(after, rank_places, KING - rank),
                rank_places[KING - rank] & waste,
            )
            depth = count_bits(waste >> highest_bit(buried)) if buried else rules.STOCK_SIZE
            nearness = int(depth <= 1) + int(depth <= 3)
            out.needs[cards - 1, min(coming, 3), nearness] += 1
            kinds[rank] = 1 + min(max(coming + (nearness > 0) - cards + 2, 0), 4)
    _describe_slots(after, rank_places, kinds, out)


@kernel
def _describe_slots(after: PyramidState, rank_places: Array, kinds: Array, out: Record) -> None:
    remaining = after.remaining & ALL_SLOTS
    is_mirrored, slots = is_mirror_first(_IMAGES, remaining), remaining
    while slots:
        slot = lowest_bit(slots)
        rank = rank_of(after.cards[slot])
        shown_as = _MIRROR[slot] if is_mirrored else slot
        out.slots[shown_as, kinds[rank]] = 1
        slots = without_lowest(slots)
        partners = rank_places[KING - rank] & slots & ~_BLOCKERS[slot]
        while partners:
            in_the_way = (_BLOCKERS[slot] | _BLOCKERS[lowest_bit(partners)]) & remaining
            out.meetings[min((count_bits(in_the_way) + 1) // 2, 5)] += 0.5
            partners = without_lowest(partners)
