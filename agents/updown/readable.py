"""TriPeaks for people's own heuristics."""

from functools import cached_property

from pyragym.agents.core.readable import Card, SolitaireView, make_card
from pyragym.envs.core.cards import UNSEEN
from pyragym.envs.updown import rules


class ReadableView(SolitaireView):
    _layout = rules.LAYOUT

    @cached_property
    def waste(self) -> list[Card]:
        return [make_card(code) for code in self._state.waste[: self._state.waste_size].tolist()]

    @cached_property
    def stock(self) -> list[Card]:
        return [make_card(UNSEEN)] * rules.stock_size(self._state)

    @property
    def redeals_left(self) -> float:
        return 0
