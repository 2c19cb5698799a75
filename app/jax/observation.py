"""Packing a position's ranks, counts and flags into the fields that the game declares."""

from collections.abc import Mapping

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from pyragym.envs.core.cards import RANKS
from pyragym.envs.core.encoding import Encoding, offsets
from pyragym.jax.cards import ALL_RANKS


def pack(encoding: Encoding, values: Mapping[str, Array], units: Mapping[str, float]) -> Array:
    """Among floats, a field that is longer than its values is one-hot. Any other has a unit."""
    parts = [(field, jnp.ravel(values[field.name]).astype(np.int8)) for field in encoding.fields]
    if encoding.dtype is np.int8:
        return jnp.concatenate([part for _, part in parts])

    def by_comparing() -> Array:
        blocks = (p if f.size == len(p) else (p[:, None] == ALL_RANKS).ravel() for f, p in parts)
        return jnp.concatenate(list(blocks))

    def by_writing() -> Array:
        """This is far faster on a CPU. A place that shows no rank writes to a spare last byte."""
        blocks = (p if f.size == len(p) else np.zeros(f.size, np.int8) for f, p in parts)
        row = jnp.hstack([*blocks, np.int8(0)])
        for start, (field, ranks) in zip(offsets(encoding.fields), parts, strict=True):
            if field.size > len(ranks):
                aces = start + RANKS * np.arange(len(ranks))
                ones = jnp.where((ranks >= 1) & (ranks <= RANKS), aces + ranks - 1, encoding.size)
                row = row.at[ones].set(1, mode="promise_in_bounds", wrap_negative_indices=False)
        return row[:-1]

    row = jax.lax.platform_dependent(cpu=by_writing, default=by_comparing)
    scales = [1 / units.get(f.name, 1) if f.size == len(part) else 1 for f, part in parts]
    scale = np.repeat(scales, [field.size for field in encoding.fields])
    # With the scale in two parts, the result is the true quotient to the last bit.
    coarse = scale.astype(np.float16).astype(np.float32)
    return jnp.add(row * coarse, row * (scale - coarse).astype(np.float32))
