"""PPO at a table, against a pool of its own versions and of scripted players."""

import numpy as np

from pyragym.agents.core.family import LATEST, SNAPSHOT
from pyragym.agents.neural.players import NetworkAgent, network_agent
from pyragym.agents.registry import make_agent
from pyragym.agents.turn_wrapper import TurnWrapper
from pyragym.envs.core.options import find_option
from pyragym.envs.games import Game, make_game
from pyragym.train.parts import Parts
from pyragym.train.ppo.inputs import observation_for
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.runs.checkpoint import Saved
from pyragym.train.settings import Settings

_SNAPSHOTS = 30  # kept over a run


class SelfPlayLearner(PpoLearner):
    def __init__(
        self, game: Game, settings: Settings, seed: int, parts: Parts, device: str
    ) -> None:
        self._game, self._snapshots, self._turns = game, list[NetworkAgent](), 0
        table_sizes = find_option(game.family.options, "players").values
        table = make_game(game, players=max(table_sizes)) if settings.all_table_sizes else game
        # Until the first rollout, a stand-in holds each place that a network will take.
        scripted = sorted(set(settings.pool) - {LATEST, SNAPSHOT})
        agents = {name: make_agent(name, table) for name in scripted}
        agents[LATEST] = make_agent("random", table)
        pool = [agents.get(name) or make_agent("random", table) for name in settings.pool]
        observation = observation_for(game, settings, parts.architecture)
        self.tables = TurnWrapper(table, settings.envs, pool=pool, observation=observation)
        if settings.all_table_sizes:  # half the tables keep the game's own size
            sizes = [size for other in table_sizes for size in (other, game.players)]
            self.tables.states["players"] = np.resize(sizes, settings.envs)
        super().__init__(self.tables, settings, seed, parts, device)

    def update(self, used: float) -> None:
        self.renew_pool(used)
        super().update(used)

    def renew_pool(self, used: float) -> None:
        """The new networks take over in mid-game."""
        latest, pool = network_agent(LATEST, self._game, self.latest()), self.tables.seating.agents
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

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        networks = map(self.latest().with_tensors, saved["snapshots"])
        self._snapshots = [network_agent(SNAPSHOT, self._game, network) for network in networks]
        self._turns = saved["turns"]
