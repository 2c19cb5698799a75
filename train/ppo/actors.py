"""The games that PPO practises on: a shaped solitaire, or a table of its own versions."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from pyragym.agents.core.family import LATEST, SNAPSHOT
from pyragym.agents.core.planning import never_hopeless
from pyragym.agents.families import planning_for
from pyragym.agents.neural.network import Network
from pyragym.agents.neural.players import NetworkAgent
from pyragym.agents.neural.weights import network_agent
from pyragym.agents.registry import make_agent
from pyragym.agents.turn_wrapper import TurnWrapper
from pyragym.envs.compiled.bits import count_bits, lowest_bit
from pyragym.envs.compiled.jit import Array, States, entry
from pyragym.envs.core import loops
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.core.family import Family
from pyragym.envs.core.options import find_option
from pyragym.envs.engine.batch import Batch, BatchWithOwnStep, Transition
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game, make_game
from pyragym.seeds import TRAINING
from pyragym.train.ppo.policies import MoveScoringPolicy, Policy
from pyragym.train.ppo.rollouts import Actor
from pyragym.train.runs.checkpoint import Saved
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


_SNAPSHOTS = 30  # kept over a run


def self_play_actor(game: Game, policy: Policy, settings: Settings, seed: int) -> Actor:
    """With no pool the policy learns from every move at the table, so none is wasted."""
    sizes = find_option(game.family.options, "players").values if settings.all_table_sizes else ()
    table = make_game(game, players=max(sizes)) if sizes else game
    actor: Actor
    if settings.pool:
        actor = _PoolActor(game, table, policy, settings, seed)
    elif policy.is_recurrent:
        raise UserError(f"a recurrent network learns in one seat, so give a pool, such as {LATEST}")
    else:
        actor = Actor(Batch(table, settings.envs, policy.encoding), policy, settings, seed)
    if sizes:  # half the tables keep the game's own size
        in_turn = [size for other in sizes for size in (other, game.players)]
        actor.batch.states["players"] = np.resize(in_turn, settings.envs)
    return actor


class _PoolActor(Actor):
    def __init__(
        self, game: Game, table: Game, policy: Policy, settings: Settings, seed: int
    ) -> None:
        self._game, self._snapshots, self._turns = game, list[NetworkAgent](), 0
        scripted = sorted(set(settings.pool) - {LATEST, SNAPSHOT})
        agents = {name: make_agent(name, table) for name in scripted}
        # Until the first rollout, the first weights hold each place of a network.
        pool = [agents.get(n) or network_agent(n, table, policy.export()) for n in settings.pool]
        self.tables = TurnWrapper(table, settings.envs, pool=pool, observation=policy.encoding)
        super().__init__(self.tables, policy, settings, seed)

    def prepare(self, network: Network, used: float) -> None:
        """The new networks take over in mid-game, with any memory of the old ones."""
        latest, pool = network_agent(LATEST, self._game, network), self.tables.seating.agents
        if used * _SNAPSHOTS >= len(self._snapshots):
            self._snapshots.append(latest)
        for index, name in enumerate(self.settings.pool):
            if name == LATEST:
                pool[index] = latest
            elif name == SNAPSHOT:
                # From the later half: the first snapshots are little better than `random`.
                recent = self._snapshots[len(self._snapshots) // 2 :]
                pool[index] = recent[self._turns % len(recent)]
                self._turns += 1

    def state(self) -> Saved:
        snapshots = [agent.network.tensors for agent in self._snapshots]
        return super().state() | {"snapshots": snapshots, "turns": self._turns}

    def restore(self, saved: Saved, steps: int) -> None:
        super().restore(saved, steps)
        networks = map(self.policy.export().with_tensors, saved["snapshots"])
        self._snapshots = [network_agent(SNAPSHOT, self._game, network) for network in networks]
        self._turns = saved["turns"]
