"""The backward pass and Adam for `agents.perceptron`.

Most inputs and half the hidden units are zero. Skipping them makes this several times faster than
torch's dense layers, and the value learner is limited by nothing else.
"""

import numpy as np

from pyragym.agents.neural.perceptron import WIDEST_LAYER, find_active
from pyragym.envs.compiled.jit import Array, entry, kernel
from pyragym.envs.compiled.stack import raw_scratch
from pyragym.envs.compiled.vectors import BLOCK, add_to_row, dot_block

_MOMENTUM, _MEMORY, _EPSILON = np.float32(0.9), np.float32(0.999), np.float32(1e-6)


@kernel
def backward(
    parameters: Array, widths: Array, units: Array, error: float, errors: Array, gradient: Array
) -> None:
    """Add to `gradient` that of the first output times `error`. `errors` is scratch space."""
    active = raw_scratch(WIDEST_LAYER, np.uint16)
    first_output, at = len(units) - widths[-1], len(parameters)
    for index in range(widths[0], len(errors)):
        errors[index] = 0
    errors[first_output] = error
    for layer in range(len(widths) - 1, 0, -1):
        inputs, width = widths[layer - 1], widths[layer]
        first_input, at = first_output - inputs, at - (inputs + 1) * width
        bias_gradient, output_errors = gradient[at:], errors[first_output:]
        for index in range(width):
            bias_gradient[index] += output_errors[index]
        for pick in range(find_active(units[first_input:], inputs, active)):
            unit = first_input + active[pick]
            row = at + (unit - first_input + 1) * width
            for block in range(0, width, BLOCK):
                add_to_row(gradient, row + block, units, unit, errors, first_output + block)
                if layer > 1:
                    errors[unit] += dot_block(parameters, row + block, errors, first_output + block)
        first_output = first_input


@entry
def adam_step(parameters: Array, gradient: Array, moments: Array, rate: float) -> None:
    """Descend, and clear the gradient. The caller warms the rate up, as nothing is debiased."""
    means, squares, step, one = moments[0], moments[1], np.float32(rate), np.float32(1)
    for index in range(len(parameters)):
        slope = gradient[index]
        # The tiny terms keep an unused weight's moments from becoming denormal, which is slow.
        means[index] = _MOMENTUM * means[index] + (one - _MOMENTUM) * slope + np.float32(1e-20)
        squares[index] = (
            _MEMORY * squares[index] + (one - _MEMORY) * slope * slope + np.float32(1e-30)
        )
        parameters[index] -= step * means[index] / (np.sqrt(squares[index]) + _EPSILON)
        gradient[index] = 0
