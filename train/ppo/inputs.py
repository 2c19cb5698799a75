"""What PPO's batch of games hands to the move scorer."""

import functools

import numpy as np

from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.compiled.stack import overwrite
from pyragym.envs.core.encoding import Encoding, Field
from pyragym.envs.core.family import Family
from pyragym.envs.core.state import State


@functools.cache
def view_encoding(family: Family) -> Encoding:
    """The bytes of a seat's view, from which `MoveScoringPolicy` works out its own features."""
    hide, state_dtype = family.hide, family.state_dtype

    @kernel
    def write_view(state: State, seat: int, out: Array) -> None:
        view = out.view(state_dtype)[0]
        overwrite(view, state)
        hide(view, seat)

    return Encoding("view", np.uint8, (Field("bytes", state_dtype.itemsize, 255),), write_view)
