"""The move features as an env's observation, for people's own networks."""

import numpy as np

from pyragym.agents.core.features import MoveFeatures
from pyragym.envs.compiled.bits import lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.compiled.stack import copy_of
from pyragym.envs.core.encoding import Encoding, Field
from pyragym.envs.core.family import Family
from pyragym.envs.core.state import State

MOVES = "moves"
_UNBOUNDED = float(np.finfo(np.float32).max)  # Gymnasium warns of an infinite bound


def move_encoding(family: Family, features: MoveFeatures) -> Encoding:
    """A row of features for each action, end to end. An illegal action's row is all zeros."""
    hide, write_move, size = family.hide, features.write, features.size

    @kernel
    def write_moves(state: State, seat: int, out: Array) -> None:
        view = copy_of(state)
        hide(view, seat)
        legal = view.legal if view.seat == seat else 0
        while legal:
            action, legal = lowest_bit(legal), without_lowest(legal)
            write_move(view, action, out[action * size : (action + 1) * size])

    fields = tuple(
        Field(f"action{action}", size, high=_UNBOUNDED, low=-_UNBOUNDED)
        for action in range(family.action_count)
    )
    return Encoding(fields, write_moves, MOVES)
