"""TriPeaks' rule in JAX, on any level."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.compiled.simd import FACE_DOWN
from pyragym.envs.core.cards import KING
from pyragym.envs.games import Game
from pyragym.envs.updown.state import UpDownState, level_of
from pyragym.jax.cards import GONE, deal, draw
from pyragym.jax.env import SolitaireEnv


class Position(NamedTuple):
    level: Array  # its number among the game's levels
    layout: Array
    covers: Array  # how many cards lie directly on each slot
    waste_top: Array
    stock_size: Array
    unseen: Array
    cards_left: Array


def _read_level(setup: UpDownState, slots: int, most_beneath: int) -> dict[str, Any]:
    """From a blank state of the compiled rules."""
    level = level_of(setup)
    is_face_down = int(level.face_down) >> np.arange(slots) & 1 == 1
    is_face_up = (np.arange(slots) < level.slots) & ~is_face_down
    lies_on = np.full((slots + 1, most_beneath), slots, np.int8)  # by action, padded off the end
    for slot, beneath in enumerate(map(bit_indices, level.lies_on[:slots])):
        lies_on[slot, : len(beneath)] = beneath
    return {
        "size": level.slots,
        "stock": level.dealt - level.slots - 1,
        "hidden": (is_face_down * FACE_DOWN).astype(np.int8),
        "dealt_as": (is_face_up.cumsum() * is_face_up).astype(np.int8),  # the waste's card is 0
        "covers": np.bitwise_count(level.covers[:slots]).astype(np.int8),
        "lies_on": lies_on,
        "ace_starts": level.ace_starts,
        "dead_king": level.dead_king,
        "wrap": setup.wrap,
        "must_remove": setup.must_remove,
        "beneath": level.beneath,
        "row": level.rows,
        "column": level.columns,
    }


class UpDown(SolitaireEnv):
    def __init__(self, game: Game, observation: str, reward: str) -> None:
        super().__init__(game, observation, reward)
        setups, self._slots = game.setups(), game.action_count - 1
        most_beneath = max(np.bitwise_count(level_of(each).lies_on).max() for each in setups)
        levels = [_read_level(each, self._slots, max(most_beneath, 1)) for each in setups]
        self._levels = {name: np.array([level[name] for level in levels]) for name in levels[0]}

    def _level(self, number: Array) -> dict[str, Array]:
        index = number if len(self.game.variants) > 1 else 0  # so one level compiles to constants
        return {name: jnp.asarray(column)[index] for name, column in self._levels.items()}

    def _start(self, key: Array) -> tuple[Position, Array]:
        number = jnp.int32(0)
        if len(self.game.variants) > 1:
            key, level_key = jax.random.split(key)
            number = jax.random.randint(level_key, (), 0, len(self.game.variants), np.int32)
        level, most = self._level(number), int(self._levels["dealt_as"].max()) + 1
        ranks, unseen = deal(key, most, level["dealt_as"].max() + 1, level["ace_starts"])
        layout = jnp.where(level["dealt_as"] > 0, ranks[level["dealt_as"]], level["hidden"])
        covers, stock_size, cards_left = level["covers"], level["stock"], level["size"]
        position = Position(number, layout, covers, ranks[0], stock_size, unseen, cards_left)
        legal = self._legal(position)
        # With no stock, a deal may allow no move. The draw then resigns.
        return position, legal if self._levels["stock"].all() else legal.at[-1].max(~legal.any())

    def _play(self, position: Position, action: Array, key: Array) -> Position:
        number, layout, covers, top, stock_size, unseen, cards_left = position
        is_play = action < self._slots
        is_draw = ~is_play & (stock_size > 0)
        beneath = self._level(number)["lies_on"][action]
        turns_up = (beneath < self._slots) & (layout[beneath] == FACE_DOWN) & (covers[beneath] == 1)
        ranks, unseen = draw(key, unseen, turns_up | is_draw & (np.arange(len(beneath)) == 0))
        top = jnp.where(is_play, layout[action], jnp.where(is_draw, ranks[0], top))
        slots = np.arange(self._slots, dtype=np.int8)
        layout = jnp.where(slots == action.astype(np.int8), GONE, layout)
        for slot, is_turned, rank in zip(beneath, turns_up, ranks, strict=True):
            layout = jnp.where(is_turned & (slots == slot), rank, layout)
            covers -= slots == slot
        stock_size, cards_left = stock_size - is_draw, cards_left - is_play
        return Position(number, layout, covers, top, stock_size, unseen, cards_left)

    def _legal(self, position: Position) -> Array:
        level, top = self._level(position.level), position.waste_top
        gap = abs(position.layout - top)
        is_next = (gap == 1) | level["wrap"] & (gap == KING - 1)
        fits = _free(position) & is_next & ~(level["dead_king"] & (top == KING))
        return jnp.append(fits, (position.stock_size > 0) & ~(level["must_remove"] & fits.any()))

    def _fields(self, position: Position, legal: Array) -> dict[str, Array]:
        flags = {"face_down": position.layout == FACE_DOWN, "fits": legal[:-1]}
        return self._level(position.level) | position._asdict() | flags | {"free": _free(position)}


def _free(position: Position) -> Array:
    return (position.layout != GONE) & (position.covers == 0)
