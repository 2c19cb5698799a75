"""What a solitaire pays in training, where a close loss is worth a little at first."""

from typing import Any

import numpy as np

from pyragym.envs.compiled.jit import kernel

# The share of a run after which a near miss pays nothing.
_NEAR_MISSES_END = {"ppo": 0.5, "value": 0.25}

_NEAR_MISS = 10  # a loss pays e times less for each this many cards left


def near_miss_reward(consolation: float, algo: str, used: float) -> float:
    """It falls in a line from the setting `consolation` to nothing, as the budget is `used`."""
    return consolation * max(1 - used / _NEAR_MISSES_END[algo], 0)


@kernel
def shaped_result(cards_left: Any, weight: float) -> Any:
    """1 for a win, and up to `weight` for a close loss. Arrays work from Python."""
    return (cards_left == 0) + (cards_left > 0) * weight * np.exp(-cards_left / _NEAR_MISS)
