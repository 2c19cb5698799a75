"""Pyramid for people's own heuristics."""

import math
from functools import cached_property

from pyragym.agents.core.readable import Card, SolitaireView
from pyragym.envs.pyramid import rules


class ReadableView(SolitaireView):
    _layout = rules.LAYOUT

    @cached_property
    def waste(self) -> list[Card]:
        return self._cards(rules.waste_places(self._state))

    @cached_property
    def stock(self) -> list[Card]:
        return self._cards(rules.stock_places(self._state))

    @property
    def redeals_left(self) -> float:
        left = int(self._state.redeals_left)
        return math.inf if left == rules.UNLIMITED else left

    @property
    def idle_passes(self) -> int:
        """Passes in a row, this one included, that have removed nothing."""
        return int(self._state.idle_passes)
