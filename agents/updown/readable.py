"""TriPeaks and its relatives, for people's own heuristics."""

from functools import cached_property

import numpy as np

from pyragym.agents.core.readable import LayoutView, MoveRules
from pyragym.agents.core.worlds import Card, make_card
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.updown import rules
from pyragym.envs.updown.state import UpDownState, layout_of, level_of
from pyragym.kit import UNSEEN, Options, inline, lowest_bit, without_lowest

_PLAY, _DRAW, _RESIGN = range(3)


@inline
def _effect(view: UpDownState, action: int) -> tuple[int, int, int, int]:
    level, freed = level_of(view), 0
    if rules.is_draw(view, action):
        return _DRAW if rules.stock_size(view) else _RESIGN, 0, 0, 0
    beneath = level.lies_on[action]
    while beneath:
        slot, beneath = lowest_bit(beneath), without_lowest(beneath)
        freed |= int(level.covers[slot] & view.remaining == 1 << action) << slot
    return _PLAY, 1 << action, freed, (1 << level.slots) - 1


class ReadableView(LayoutView[UpDownState]):
    _move_rules = MoveRules(("play", "draw", "resign"), _effect)

    @cached_property
    def _layout(self) -> Layout:
        return layout_of(self.state)

    @property
    def rules(self) -> Options:
        """Among several levels, those of this one."""
        setups = self.game.setups()
        is_own = np.ones(len(setups), bool)
        for field in ("level", "wrap", "must_remove") if len(setups) > 1 else ():
            is_own &= setups[field] == self.state[field]
        return dict(self.game.variants[is_own.argmax()].options)

    @cached_property
    def waste(self) -> list[Card]:
        return [make_card(code) for code in self.state.waste[: self.state.waste_size].tolist()]

    @cached_property
    def stock(self) -> list[Card]:
        return [make_card(UNSEEN)] * rules.stock_size(self.state)

    @property
    def redeals_left(self) -> float:
        return 0
