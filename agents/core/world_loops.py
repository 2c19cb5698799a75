"""The compiled calls behind a `World`, which holds its state as bytes."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyragym.envs.compiled.bits import has_bit, widened
from pyragym.envs.compiled.jit import Array, Direct, Key, States, entry
from pyragym.envs.compiled.stack import copy_of, overwrite
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.core.family import Family
from pyragym.envs.core.state import State


class WorldLoops(NamedTuple):
    sample: Direct
    step: Direct
    view: Direct


@functools.cache
def of(family: Family) -> WorldLoops:
    dtype, resample, step = family.state_dtype, family.resample, family.play
    hide = family.hide

    @entry
    def sample_world(views: States, row: int, key: int, world: Array) -> tuple[bool, int]:
        """Returns whether its game is over, and the seat to act."""
        state = world.view(dtype)[0]
        overwrite(state, views[row])
        resample(state, np.uint64(key))
        return state.legal == 0, widened(state.seat)

    @entry
    def step_world(world: Array, action: int) -> tuple[bool, bool, int]:
        """The same, after whether the action was legal. If it was not, nothing has changed."""
        state = world.view(dtype)[0]
        is_legal = has_bit(state.legal, action)
        if is_legal:
            step(state, action)
        return is_legal, state.legal == 0, widened(state.seat)

    @entry
    def view_world(world: Array, seat: int, views: States) -> None:
        overwrite(views[0], world.view(dtype)[0])
        hide(views[0], seat)

    return WorldLoops(*map(Direct, (sample_world, step_world, view_world)))


@functools.cache
def playout(family: Family, choose: Callable[[State, Key, Any], int]) -> Direct:
    dtype, step, hide, payoff = family.state_dtype, family.play, family.hide, family.payoff

    @entry
    def play_out(world: Array, key: int, data: Any, payoffs: Array) -> None:
        state = copy_of(world.view(dtype)[0])
        while state.legal:
            view = copy_of(state)
            hide(view, view.seat)
            step(state, choose(view, random_bits(np.uint64(key), state.seat), data))
        for seat in range(len(payoffs)):
            payoffs[seat] = payoff(state, seat)

    return Direct(play_out)
