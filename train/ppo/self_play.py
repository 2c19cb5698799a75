"""PPO at a table: in every seat, or against a pool of its own versions and scripted players."""

import numpy as np

from pyragym.agents.core.family import LATEST, SNAPSHOT
from pyragym.agents.neural.network import Network
from pyragym.agents.neural.players import NetworkAgent
from pyragym.agents.neural.weights import network_agent
from pyragym.agents.registry import make_agent
from pyragym.agents.turn_wrapper import TurnWrapper
from pyragym.envs.core.options import find_option
from pyragym.envs.engine.batch import Batch
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game, make_game
from pyragym.train.ppo.actor import Actor
from pyragym.train.ppo.policy import Policy
from pyragym.train.runs.checkpoint import Saved
from pyragym.train.settings import Settings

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
