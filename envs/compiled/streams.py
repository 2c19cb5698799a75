"""Random numbers as pure functions of a key and an index (SplitMix64).

Nothing here holds state, so a result cannot depend on batch size, worker count or call order.
Deal numbers are defined by these functions: they must never change.
"""

import numpy as np

from pyragym.envs.compiled.jit import Array, Key, inline
from pyragym.envs.errors import whole_number

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inline
def mix(bits: Key) -> Key:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def random_bits(key: Key, index: int | Array) -> Key:
    """64 random bits: number `index` of the stream named by `key`. Arrays work from Python."""
    return mix(key + _GOLDEN * (np.uint64(index) + np.uint64(1)))


@inline
def below(bits: Key, limit: int) -> int:
    """Turn random bits into a whole number from 0 to `limit` - 1."""
    return int(np.int64(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32)))


@inline
def uniform(bits: Key) -> Key:
    """Turn random bits into a float from 0 up to 1."""
    return (bits >> np.uint64(11)) * 2.0**-53


def keys_from_seed(seed: int | None, count: int) -> Array:
    """Unrelated keys. With `seed + i`, runs 0 and 1 would share all but one of their streams."""
    if seed is not None:
        seed = whole_number("seed", seed, 0)
    return np.random.SeedSequence(seed).generate_state(count, np.uint64)
