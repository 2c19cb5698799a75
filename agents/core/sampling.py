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
    actions = np.empty(len(views), np.int64)
    if not _sample(np.ascontiguousarray(weights, float), move_bits(views, keys), actions):
        raise UserError("an agent's probabilities must be finite, not negative, and not all zero")
    return actions


@entry
def _sample(weights: Array, bits: Array, actions: Array) -> bool:
    """Returns whether every row could be drawn from."""
    for row in range(len(actions)):
        total = lowest = 0.0
        for weight in weights[row]:
            total, lowest = total + weight, min(lowest, weight)
        if not (0 < total < np.inf and lowest == 0):
            return False
        actions[row] = sample_one(weights[row], (1 << weights.shape[1]) - 1, bits[row])
    return True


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
