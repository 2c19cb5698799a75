"""What PPO's batch of games hands to the policy."""

import functools

import numpy as np

from pyragym.agents.families import encoding_for
from pyragym.agents.neural.network import Architecture
from pyragym.envs.compiled.jit import Array, kernel
from pyragym.envs.compiled.stack import overwrite
from pyragym.envs.core.encoding import Encoding, Field
from pyragym.envs.core.family import Family
from pyragym.envs.core.state import State
from pyragym.envs.games import Game
from pyragym.train.settings import Settings


def observation_for(game: Game, settings: Settings, architecture: Architecture) -> Encoding:
    if architecture.is_module:
        return encoding_for(game, settings.observation)
    return view_encoding(game.family)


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
