"""Pyramid in JAX. The compiled rules say what its sources and actions are."""

from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from pyragym.envs.compiled.simd import FACE_DOWN
from pyragym.envs.core.cards import DECK_SIZE, KING
from pyragym.envs.games import Game
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import DRAW, REDEAL, ROWS, SLOTS, SOURCES, STOCK, STOCK_SIZE, WASTE
from pyragym.jax.cards import GONE, deal, draw, once
from pyragym.jax.env import SolitaireEnv

_ROW, _COLUMN = np.array(np.tril_indices(ROWS), np.int8)  # of each slot
_LINE, _ACTIONS = np.arange(STOCK_SIZE, dtype=np.int8), np.arange(rules.ACTIONS)
_ONE = np.eye(SOURCES, dtype=np.int8)
# How many cards each action takes from each source: pairs, kings, stacked pairs, and the rest.
_TAKES = np.vstack(
    [_ONE[np.array(rules.PAIRS)].sum(1, np.int8), _ONE, 2 * _ONE[: ROWS - 1], 0 * _ONE[:2]]
)
_NEIGHBOURS = np.array([rules.pair_action(column, column + 1) for column in range(ROWS - 1)])


class Position(NamedTuple):
    layout: Array
    sizes: Array  # of the columns, which lose their cards from the bottom up
    line: Array  # the waste, oldest first, and then the stock, without gaps
    waste_size: Array
    stock_size: Array
    unseen: Array
    redeals_left: Array
    idle_passes: Array
    cards_left: Array
    in_reach: Any = None  # the rank of each source's card, or FACE_DOWN, which makes no pair


def _at(cards: Array, places: Array | np.ndarray) -> Array:
    """The ranks in some places. Off either end there is no card."""
    return jnp.append(cards, np.int8(GONE)).at[places.astype(np.int32) & 63].get(mode="clip")


def _lowest(sizes: Array) -> Array:
    """The slot at the bottom of each column. That of an empty one is off the end."""
    columns = np.arange(ROWS, dtype=np.int8)
    rows = columns + sizes - 1
    return jnp.where(sizes > 0, (rows * (rows + 1) >> 1) + columns, SLOTS)


def _overhang(sizes: Array) -> Array:
    """How many more cards each column has than the next. With any, its lowest card is free."""
    return sizes - jnp.append(sizes[1:], np.int8(0))


def _free_slots(sizes: Array) -> Array:
    return _lowest(sizes * (_overhang(sizes) > 0))


class Pyramid(SolitaireEnv):
    def __init__(self, game: Game, observation: str, reward: str) -> None:
        super().__init__(game, observation, reward)
        self._options = game.setups()[0]
        self._units |= {"waste": FACE_DOWN, "stock_size": STOCK_SIZE, "waste_size": STOCK_SIZE}

    def _start(self, key: Array) -> tuple[Position, Array]:
        shown = SLOTS + int(self._options.open_stock)
        ranks, unseen = deal(key, shown, shown, ace_first=False)
        position = Position(
            layout=ranks[:SLOTS],
            sizes=jnp.arange(ROWS, 0, -1, dtype=np.int8),
            line=jnp.append(ranks[SLOTS:shown], np.full(DECK_SIZE - shown, FACE_DOWN, np.int8)),
            waste_size=jnp.int8(0),
            stock_size=jnp.int8(STOCK_SIZE),
            unseen=unseen,
            redeals_left=jnp.int8(self._options.redeals),
            idle_passes=jnp.int8(1),
            cards_left=jnp.int8(SLOTS if self._options.relaxed else DECK_SIZE),
        )
        position = self._with_reach(position)
        return position, self._legal(position)

    def _play(self, position: Position, action: Array, key: Array) -> Position:
        layout, sizes, line, waste_size, stock_size, unseen, redeals, idle, cards_left, _ = position
        options, taken = self._options, jnp.asarray(_TAKES)[action]
        sizes -= taken[:ROWS]
        layout = jnp.where(sizes[_COLUMN] > _ROW - _COLUMN, layout, GONE)
        waste_size, stock_size = waste_size - taken[WASTE], stock_size - taken[STOCK]
        line = _at(line, _LINE + (waste_size <= _LINE) * (taken[WASTE] + taken[STOCK]))
        cards_left -= taken[: ROWS if options.relaxed else SOURCES].sum(dtype=np.int8)

        is_redeal = action == REDEAL
        turned = (action == DRAW) * jnp.minimum(stock_size, options.draw) - is_redeal * waste_size
        waste_size, stock_size = waste_size + turned, stock_size - turned
        redeals -= is_redeal & (redeals != rules.UNLIMITED)
        idle = jnp.minimum((action >= DRAW) * idle + is_redeal, rules.IDLE_PASS_LIMIT)

        last_in_sight = waste_size - 1 + options.open_stock - _LINE[: options.draw]
        turns_up = _at(line, last_in_sight) == FACE_DOWN
        ranks, unseen = draw(key, unseen, turns_up)
        for place, is_turned, rank in zip(last_in_sight, turns_up, ranks, strict=True):
            line = jnp.where(is_turned & (place == _LINE), rank, line)
        return self._with_reach(
            Position(layout, sizes, line, waste_size, stock_size, unseen, redeals, idle, cards_left)
        )

    def _with_reach(self, position: Position) -> Position:
        layout, sizes, line, waste_size, *_ = position
        stock = _at(line, waste_size) * self._options.open_stock
        ranks = jnp.hstack([_at(layout, _free_slots(sizes)), stock, _at(line, waste_size - 1)])
        return position._replace(in_reach=once(jnp.where(ranks == GONE, FACE_DOWN, ranks)))

    def _legal(self, position: Position) -> Array:
        ranks, options = position.in_reach, self._options
        pairs = once(jnp.concatenate([ranks[:high] + ranks[high] for high in range(1, SOURCES)]))
        others = np.zeros(rules.ACTIONS - rules.FIRST_STACKED, np.int8)
        legal = jnp.concatenate([pairs, ranks, others]) == KING
        if options.covering_pairs:
            legal |= _covering_pairs(position)
        is_idle = position.idle_passes == rules.IDLE_PASS_LIMIT
        has_redeal = ~is_idle if options.redeals == rules.UNLIMITED else position.redeals_left > 0
        redeal = (_ACTIONS == REDEAL) & has_redeal & (position.waste_size > 0)
        turn = jnp.where(position.stock_size > 0, _ACTIONS == DRAW, redeal)
        return legal | jnp.where(options.must_remove & legal.any(), False, turn)

    def _fields(self, position: Position, _legal: Array) -> dict[str, Array]:
        return {
            **position._asdict(),
            "stock": _at(position.line, position.waste_size + _LINE),
            "waste": _at(position.line, position.waste_size - 1 - _LINE),
            "free": jnp.zeros(SLOTS + 1, np.int8).at[_free_slots(position.sizes)].set(1)[:-1],
        }


def _covering_pairs(position: Position) -> Array:
    """A free card lies on the card before it in its column, and on one in the column before."""
    layout, sizes, free = position.layout, position.sizes, position.in_reach[:ROWS]
    stacked = (_overhang(sizes) > 1) & (_at(layout, _lowest(sizes - 1)) + free == KING)
    beside = (_overhang(sizes) == 0)[:-1] & (_at(layout, _lowest(sizes))[:-1] + free[1:] == KING)
    legal = jnp.zeros(rules.ACTIONS, bool).at[_NEIGHBOURS].set(beside)
    return legal.at[rules.FIRST_STACKED : DRAW].set(stacked[:-1])
