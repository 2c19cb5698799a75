"""The batched env as PPO practises on it."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from pyragym.agents.families import planning_for
from pyragym.envs.compiled.bits import count_bits, lowest_bit
from pyragym.envs.compiled.jit import Array, State, States, entry, kernel
from pyragym.envs.compiled.stack import overwrite
from pyragym.envs.core import drivers
from pyragym.envs.core.encoding import Encoding, Field
from pyragym.envs.core.family import Family
from pyragym.envs.engine.batch import BatchWithOwnStep, Transition
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.seeds import TRAINING
from pyragym.train.shaping import shaped_result

_DEALS_TRIED = 5000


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


class SolitairePractice(BatchWithOwnStep):
    """Spends no step where there is nothing to learn.

    A forced move is played at once, and a game ends as soon as counting shows it is lost.
    """

    def __init__(self, game: Game, size: int) -> None:
        super().__init__(game, size, view_encoding(game.family))
        self.shaping = 0.0

    def step(self, actions: Any) -> Transition:
        rows, rewards = np.arange(self.size), np.zeros((self.size, 1))
        drivers.stepper(self.game.family)(self.states, rows, self.check_actions(actions), rewards)
        _skipper(self.game.family)(self.states, rows)
        ended, cards_left = self.states["legal"] == 0, self.states["cards_left"]
        rewards[:, 0] = ended * shaped_result(cards_left, self.shaping)
        return Transition(*self.observe(), rewards, ended)

    def _start(self, rows: Array, typed: bool = False) -> None:
        while len(rows):
            super()._start(rows)
            _skipper(self.game.family)(self.states, rows)
            rows = rows[self.states["legal"][rows] == 0]
            drivers.deal_next(self.dealers, self.suite, rows)


def require_choices(game: Game) -> None:
    """A level can be such that no move ever matters, and a learner would wait for one for ever."""
    states = game.deal(TRAINING[:_DEALS_TRIED])
    _skipper(game.family)(states, np.arange(len(states)))
    if not states["legal"].any():
        raise UserError(
            f"there is nothing to learn in {game}: each of {len(states):,} deals was lost from "
            "the start, or left no choice"
        )


@functools.cache
def _skipper(family: Family) -> Callable[[States, Array], None]:
    step, is_hopeless = family.step, planning_for(family).is_hopeless

    @entry
    def skip_to_choice(states: States, rows: Array) -> None:
        for row in rows:
            state = states[row]
            while count_bits(state.legal) == 1:
                step(state, lowest_bit(state.legal))
            if is_hopeless(state):
                state.legal = 0

    return skip_to_choice
