"""A solitaire in shorthand: pointless moves are left out, and a move may stand for several."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from pyragym.envs.compiled.jit import Array, Key, States, copy_states, entry, inline, kernel
from pyragym.envs.core.family import MOST_MOVES
from pyragym.envs.solitaire.family import Solitaire
from pyragym.envs.solitaire.state import OwnSolitaireState


@dataclass(frozen=True, eq=False)
class Shorthand(Generic[OwnSolitaireState]):
    """Its moves are *aims*. An aim has the number of the last action that it stands for."""

    longhand: Solitaire[OwnSolitaireState]
    # The rest are kernels.
    aims: Callable[[OwnSolitaireState], int]  # a bit for each; with none, the game is given up
    carry_out: Callable[[OwnSolitaireState, int], None]  # it need not set `legal`
    first_move: Callable[[OwnSolitaireState, int], int]  # the legal action that an aim begins with
    # Above 0, and equal for two positions of one deal only if they are as good as each other.
    key: Callable[[OwnSolitaireState], int]

    @functools.cached_property
    def family(self) -> Solitaire[OwnSolitaireState]:
        """The same game with the aims as its actions, for a solver or a learner to play."""
        start, aims, carry_out = self.longhand.start, self.aims, self.carry_out

        @kernel
        def start_aiming(state: OwnSolitaireState, key: Key) -> None:
            start(state, key)
            state.legal = aims(state)

        @inline
        def step(state: OwnSolitaireState, aim: int) -> None:
            carry_out(state, aim)
            state.legal = aims(state)

        return dataclasses.replace(self.longhand, start=start_aiming, step=step)

    def spell_out(self, states: States, aims: Sequence[int] | Array) -> tuple[list[int], States]:
        """From an array of one state: the actions for these aims, and the state after them.

        They stop short if the game ends first.
        """
        after, actions = copy_states(states), np.empty(MOST_MOVES, np.int64)
        count = self._speller(after, np.asarray(aims, np.int64), actions)
        return actions[:count].tolist(), after

    @functools.cached_property
    def _speller(self) -> Callable[[States, Array, Array], int]:
        step, first_move = self.longhand.play, self.first_move

        @entry
        def spell(states: States, aims: Array, actions: Array) -> int:
            state, count, done = states[0], 0, 0
            while state.legal and done < len(aims):
                actions[count] = action = first_move(state, aims[done])
                step(state, action)
                count, done = count + 1, done + (action == aims[done])
            return count

        return spell
