"""TriPeaks and its relatives, for people's own heuristics."""

from functools import cached_property

import numpy as np

from pyragym.agents.core.readable import Card, SolitaireView, make_card
from pyragym.envs.compiled.jit import State
from pyragym.envs.core.cards import UNSEEN
from pyragym.envs.core.options import Options
from pyragym.envs.games import Game
from pyragym.envs.updown import rules
from pyragym.envs.updown.state import layout_of


class ReadableView(SolitaireView):
    def __init__(self, game: Game, state: State) -> None:
        super().__init__(game, state)
        self._layout = layout_of(state)

    @property
    def rules(self) -> Options:
        """Among several levels, those of this one."""
        setups = self._game.setups()
        is_own = np.ones(len(setups), bool)
        for field in ("level", "wrap", "must_remove") if len(setups) > 1 else ():
            is_own &= setups[field] == self._state[field]
        return dict(self._game.variants[is_own.argmax()].options)

    @cached_property
    def waste(self) -> list[Card]:
        return [make_card(code) for code in self._state.waste[: self._state.waste_size].tolist()]

    @cached_property
    def stock(self) -> list[Card]:
        return [make_card(UNSEEN)] * rules.stock_size(self._state)

    @property
    def redeals_left(self) -> float:
        return 0
