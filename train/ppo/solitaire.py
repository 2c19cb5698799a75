"""PPO on a solitaire."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from pyragym.agents.core.planning import never_hopeless
from pyragym.agents.families import planning_for
from pyragym.agents.neural.network import Network
from pyragym.envs.compiled.bits import count_bits, lowest_bit
from pyragym.envs.compiled.jit import Array, States, entry
from pyragym.envs.core import loops
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.core.family import Family
from pyragym.envs.engine.batch import BatchWithOwnStep, Transition
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.seeds import TRAINING
from pyragym.train.ppo.actor import Actor
from pyragym.train.ppo.move_policy import MoveScoringPolicy
from pyragym.train.ppo.policy import Policy
from pyragym.train.settings import Settings
from pyragym.train.shaping import near_miss_reward, shaped_result

_DEALS_TRIED = 5000


class SolitaireActor(Actor):
    """Its reward is shaped at first."""

    def __init__(self, game: Game, policy: Policy, settings: Settings, seed: int) -> None:
        skips, gives_up = not policy.is_recurrent, isinstance(policy, MoveScoringPolicy)
        self.games = TrainingGames(game, settings.envs, policy.encoding, skips, gives_up)
        super().__init__(self.games, policy, settings, seed)

    def prepare(self, network: Network, used: float) -> None:
        settings = self.settings
        self.games.near_miss_reward = near_miss_reward(settings.consolation, settings.algo, used)
        self.games.shaping = settings.shaping + (settings.final_shaping - settings.shaping) * used

    def count_decisions(self, masks: Array) -> int:
        """Forced moves are left out, so that a budget buys any network as many games."""
        return int(np.count_nonzero(masks.sum(axis=1) > 1))


class TrainingGames(BatchWithOwnStep):
    """A batch of solitaires that spends no step where there is nothing to learn.

    With `skips`, a forced move is played at once. A recurrent policy must see it, as it may show a
    card. With `gives_up`, a game also ends as soon as counting shows it is lost. A network that
    learns from the env's observation gets no such help.
    """

    def __init__(
        self, game: Game, size: int, observation: Encoding, skips: bool, gives_up: bool
    ) -> None:
        super().__init__(game, size, observation)
        self.near_miss_reward = self.shaping = 0.0
        self._skip = _skipper(game.family, gives_up) if skips else _skip_nothing
        self._most_cards = game.deal(range(len(game.variants)))["cards_left"].max()

    def step(self, actions: Any) -> Transition:
        rows, rewards = np.arange(self.size), np.zeros((self.size, 1))
        cards_before = self.states["cards_left"].copy()
        loops.stepper(self.game.family)(self.states, rows, self.accept(actions), rewards)
        self._skip(self.states, rows)
        ended, cards_left = self.states["legal"] == 0, self.states["cards_left"]
        result = ended * shaped_result(cards_left, self.near_miss_reward)
        cleared = (cards_before - cards_left) / self._most_cards
        rewards[:, 0] = (1 - self.shaping) * result + self.shaping * cleared
        return Transition(*self.observe(), rewards, ended)

    def _start(self, rows: Array, typed: bool = False) -> None:
        while len(rows):
            super()._start(rows)
            self._skip(self.states, rows)
            rows = rows[self.states["legal"][rows] == 0]
            loops.deal_next(self.dealers, self.suite, rows)


def require_choices(game: Game, gives_up: bool) -> None:
    """A level can be such that no move ever matters, and a learner would wait for one for ever."""
    states = game.deal(TRAINING[:_DEALS_TRIED])
    _skipper(game.family, gives_up)(states, np.arange(len(states)))
    if not states["legal"].any():
        raise UserError(
            f"there is nothing to learn in {game}: each of {len(states):,} deals was lost from "
            "the start, or left no choice"
        )


def _skip_nothing(_states: States, _rows: Array) -> None:
    pass


@functools.cache
def _skipper(family: Family, gives_up: bool) -> Callable[[States, Array], None]:
    step, is_hopeless = (
        family.play,
        planning_for(family).is_hopeless if gives_up else never_hopeless,
    )

    @entry
    def skip_to_choice(states: States, rows: Array) -> None:
        for row in rows:
            state = states[row]
            while count_bits(state.legal) == 1:
                step(state, lowest_bit(state.legal))
            if is_hopeless(state):
                state.legal = 0

    return skip_to_choice
