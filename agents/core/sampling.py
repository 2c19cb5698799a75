"""Drawing an action from probabilities. The result depends on the game's key, and not the batch."""

import numpy as np

from pyragym.envs.compiled.bits import lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, States, entry, inline
from pyragym.envs.compiled.streams import random_bits, uniform
from pyragym.envs.errors import UserError


def move_bits(views: States, keys: Array) -> Array:
    """The random bits for each view's move."""
    bits: Array = random_bits(keys, views["moves"])
    return bits


def sample(weights: Array, views: States, keys: Array) -> Array:
    """An action for each row, with probabilities in proportion to `weights`."""
    if np.ndim(weights) != 2 or len(weights) != len(views):  # compiled code checks no index
        raise UserError(f"{len(views)} games need a row of probabilities each, not {weights!r:.60}")
    actions = np.empty(len(views), np.int64)
    _sample(np.ascontiguousarray(weights, float), move_bits(views, keys), actions)
    return actions


@entry
def _sample(weights: Array, bits: Array, actions: Array) -> None:
    for row in range(len(weights)):
        actions[row] = sample_one(weights[row], (1 << weights.shape[1]) - 1, bits[row])


@inline
def sample_one(weights: Array, candidates: int, bits: Key) -> int:
    total, chosen, actions = 0.0, 0, candidates
    while actions:
        total, actions = total + weights[lowest_bit(actions)], without_lowest(actions)
    point = uniform(bits) * total
    while candidates:
        weight = weights[lowest_bit(candidates)]
        chosen = lowest_bit(candidates) if (weight > 0) & (point >= 0) else chosen
        point, candidates = point - weight, without_lowest(candidates)
    return chosen
