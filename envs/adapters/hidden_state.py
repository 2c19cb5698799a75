"""All that there is to know about a game, for a critic in training. No agent is ever given it.

It is each seat's observation in turn, and then the rank of every card, hidden or not.
"""

import numpy as np
from gymnasium.spaces import Box

from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.cards import RANKS, rank_of
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.engine.batch import Batch


def hidden_states(batch: Batch, rows: Array) -> Array:
    batch.require_begun()
    game, encoding = batch.game, _encoding(batch)
    seats = np.tile(np.arange(game.players), len(rows))
    seen, _ = game.observe(batch.states, encoding, rows.repeat(game.players), seats)
    ranks = rank_of(np.array([game.family.whereabouts(batch.states[row]) for row in rows]))
    return np.hstack([seen.reshape(len(rows), -1), ranks / _rank_unit(encoding)]).astype(seen.dtype)


def hidden_state_space(batch: Batch) -> Box:
    game, encoding = batch.game, _encoding(batch)
    seen, cards = encoding.space(), len(game.family.whereabouts(batch.states[0]))
    low = np.append(np.tile(seen.low, game.players), np.zeros(cards))
    high = np.append(np.tile(seen.high, game.players), np.full(cards, RANKS / _rank_unit(encoding)))
    return Box(low.astype(seen.dtype), high.astype(seen.dtype), dtype=encoding.dtype)


def _encoding(batch: Batch) -> Encoding:
    """The env's own observation may leave out what the player has seen."""
    is_whole = not batch.game.is_solitaire and batch.encoding.name != "table"
    return batch.encoding if is_whole else batch.game.encoding("float")


def _rank_unit(encoding: Encoding) -> int:
    return RANKS if encoding.dtype is np.float32 else 1
