"""A network of ReLU layers as flat arrays, and its compiled forward pass.

`widths` are the layer sizes, inputs first, each padded to whole blocks. `parameters` holds each
layer's bias and then its weights, a row an input. `units` holds every layer's values, end to end.

It works one input at a time: BLAS rounds differently for different batch sizes, which could make a
choice depend on which other games share the batch.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyragym.envs.compiled.jit import Array, inline, kernel
from pyragym.envs.compiled.stack import aligned_zeros, raw_scratch
from pyragym.envs.compiled.vectors import BLOCK, list_nonzero, rectify, weighted_sum

WIDEST_LAYER = 2048
TWO_BLOCKS = 2 * BLOCK  # the most sums that fit in the registers of most processors

Layers = Sequence[tuple[Array, Array]]  # each a weight of shape (inputs, outputs), and a bias


class Packed(NamedTuple):
    parameters: Array
    widths: Array

    def new_units(self, *leading: int) -> Array:
        return np.zeros((*leading, self.widths.sum()), np.float32)


def pack(layers: Layers) -> Packed:
    sizes = np.array([len(layers[0][0]), *(len(bias) for _, bias in layers)])
    if sizes.max() > WIDEST_LAYER:  # `forward` has room for no more, and checks no index
        raise ValueError(f"a layer of {sizes.max()} units is wider than {WIDEST_LAYER}")
    widths = -(-sizes // BLOCK) * BLOCK
    packed = Packed(aligned_zeros(int(((widths[:-1] + 1) * widths[1:]).sum())), widths)
    for (weight, bias), (to_weight, to_bias) in zip(layers, unpack(packed, sizes), strict=True):
        to_weight[:], to_bias[:] = weight, bias
    return packed


def unpack(packed: Packed, sizes: Sequence[int] | Array) -> Layers:
    """Views of each layer, without its padding."""
    layers, at = [], 0
    for layer, (inputs, outputs) in enumerate(itertools.pairwise(packed.widths)):
        rows = packed.parameters[at : at + (inputs + 1) * outputs].reshape(-1, outputs)
        layers.append((rows[1 : sizes[layer] + 1, : sizes[layer + 1]], rows[0, : sizes[layer + 1]]))
        at += rows.size
    return layers


@inline
def clear_inputs(widths: Array, units: Array) -> None:
    for index in range(widths[0]):
        units[index] = 0


@inline
def find_active(inputs: Array, width: int, active: Array) -> int:
    """List the first `width` inputs that are not zero, and return their number."""
    count = 0
    for block in range(0, width, BLOCK):
        count = list_nonzero(inputs, block, active, count)
    return count


@kernel
def forward(parameters: Array, widths: Array, units: Array) -> float:
    """Fill in `units` from its inputs, and return the first output."""
    active = raw_scratch(WIDEST_LAYER, np.uint16)
    first_input = at = 0
    for layer in range(1, len(widths)):
        inputs, width = widths[layer - 1], widths[layer]
        values, rows = units[first_input:], parameters[at:]
        count = find_active(values, inputs, active)
        for unit in range(0, width - BLOCK, TWO_BLOCKS):
            weighted_sum(TWO_BLOCKS, values, inputs + unit, rows, unit, width, active, count)
        if width % TWO_BLOCKS:
            weighted_sum(
                BLOCK, values, inputs + width - BLOCK, rows, width - BLOCK, width, active, count
            )
        if layer < len(widths) - 1:
            for unit in range(0, width, BLOCK):
                rectify(values, inputs + unit)
        first_input, at = first_input + inputs, at + (inputs + 1) * width
    return float(units[first_input])


@inline
def sigmoid(score: float) -> float:
    return float(1 / (1 + np.exp(-score)))
