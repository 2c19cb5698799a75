"""The benchmark's opponents. Each seat draws a secret style for each game, from a given list."""

from collections.abc import Mapping, Sequence

import numpy as np

from pyragym.agents.drinking.scripted import (
    HONEST,
    ScriptedAgent,
    call_with_chance,
    claim_with_chance,
    follow_style,
    holds_rank,
)
from pyragym.envs.compiled.streams import mix
from pyragym.envs.drinking.state import CLAIMING, PASS, RESPONDING, DrinkingState
from pyragym.kit import Agent, Array, Game, Key, below, kernel

# A style has its chances of "bluffs" and of "calls", each for these three occasions.
Style = Mapping[str, Sequence[float]]
_OCCASIONS = _ON_LOW_ROWS, _ON_HIGH_ROWS, _ONCE_THE_CLAIMER_IS_CAUGHT = range(3)
_LAST_LOW_ROW = 2
_RATES = len(_OCCASIONS)
_AS_BEFORE = -1  # in place of the third chance, if a catch changes nothing


class Strangers(ScriptedAgent):
    def __init__(self, name: str, game: Game, styles: Sequence[Style]) -> None:
        given = (style[kind] for style in styles for kind in ("bluffs", "calls"))
        rates = [[*chances, _AS_BEFORE][:_RATES] for chances in given]
        super().__init__(name, game, _play_stranger, np.array(rates, float).ravel())
        self._styles = styles

    def secret_mixture(self) -> list[Agent]:
        parts = [Strangers(self.name, self.game, [style]) for style in self._styles]
        return [*parts] if len(parts) > 1 else []


@kernel
def _play_stranger(view: DrinkingState, rates: Array, key: Key, chances: Array) -> None:
    style = below(mix(key), len(rates) // (2 * _RATES))
    first = (2 * style + (view.phase == RESPONDING)) * _RATES
    rate = rates[first + _ONCE_THE_CLAIMER_IS_CAUGHT]
    if rate == _AS_BEFORE or not view.times_caught[view.turn]:
        rate = rates[first + (_ON_HIGH_ROWS if view.row > _LAST_LOW_ROW else _ON_LOW_ROWS)]
    if view.phase == RESPONDING:
        call_with_chance(chances, rate)
    elif view.phase == CLAIMING and not holds_rank(view):
        claim_with_chance(view, chances, view.legal & ~(1 << PASS), rate)
    else:
        follow_style(view, HONEST, chances)
