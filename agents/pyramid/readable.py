"""Pyramid for people's own heuristics."""

import math
from functools import cached_property

from pyragym.agents.core.readable import LayoutView, MoveRules
from pyragym.agents.core.worlds import Card
from pyragym.agents.pyramid.counting import free_among
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import ALL_SLOTS, PyramidState
from pyragym.kit import count_bits, inline, lowest_bit, without_lowest

_KINDS = ("king", "pair", "draw", "redeal")
_DRAW = _KINDS.index("draw")
_LIES_ON = rules.LAYOUT.lies_on


@inline
def _effect(view: PyramidState, action: int) -> tuple[int, int, int, int]:
    removed = rules.removed_by(view, action)
    slots, remaining, beneath = removed & ALL_SLOTS, view.remaining & ~removed, 0
    while slots:
        beneath, slots = beneath | _LIES_ON[lowest_bit(slots)] & remaining, without_lowest(slots)
    kind = count_bits(removed) - 1 if removed else _DRAW + action - rules.DRAW
    return kind, removed, free_among(beneath, remaining), ALL_SLOTS


class ReadableView(LayoutView[PyramidState]):
    _move_rules, _layout = MoveRules(_KINDS, _effect), rules.LAYOUT

    @cached_property
    def waste(self) -> list[Card]:
        return self._cards(rules.waste_places(self.state))

    @cached_property
    def stock(self) -> list[Card]:
        return self._cards(rules.stock_places(self.state))

    @property
    def redeals_left(self) -> float:
        left = int(self.state.redeals_left)
        return math.inf if left == rules.UNLIMITED else left

    @property
    def idle_passes(self) -> int:
        """Passes in a row, this one included, that have removed nothing."""
        return int(self.state.idle_passes)
