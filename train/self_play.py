"""Training at a table: against a pool of snapshots and scripted players, or fixed opponents."""

from typing import Any

import numpy as np

from pyragym.agents.core.family import LATEST, SNAPSHOT
from pyragym.agents.neural.players import NetworkAgent, network_agent
from pyragym.agents.registry import make_agent, make_opponents
from pyragym.agents.turn_wrapper import TurnWrapper
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.core.options import find_option
from pyragym.envs.games import make_game
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.ppo.practice import module_observation, view_encoding
from pyragym.train.recipe import Learner, Recipe
from pyragym.train.runs.checkpoint import Saved, network_from
from pyragym.train.settings.kinds import Settings
from pyragym.train.validation import Validation

_SNAPSHOTS = 30  # kept over a run


class BestResponseRecipe(Recipe[Settings]):
    def __init__(self, *arguments: Any, against: Any, baseline: Any = "tips") -> None:
        super().__init__(*arguments)
        self.opponents, self.baseline = make_opponents(against, self.game), baseline

    def make_learner(self, seed: int) -> Learner:
        batch = TurnWrapper(
            self.game, self.settings.envs, self.opponents, observation=_observation(self)
        )
        return PpoLearner(batch, self.settings, seed, self.model)


class SelfPlayRecipe(Recipe[Settings]):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        game, settings = self.game, self.settings
        self._snapshots: list[NetworkAgent] = []
        self._turns = 0
        table_sizes = find_option(game.family.options, "players").values
        table = make_game(game, players=max(table_sizes)) if settings.all_table_sizes else game
        # Until the first rollout, a stand-in holds each place that a network will take.
        scripted = sorted(set(settings.pool) - {LATEST, SNAPSHOT})
        agents = {name: make_agent(name, table) for name in scripted}
        agents[LATEST] = make_agent("random", table)
        pool = [agents.get(name) or make_agent("random", table) for name in settings.pool]
        encoding = _observation(self)
        self.batch = TurnWrapper(table, settings.envs, pool=pool, observation=encoding)
        if settings.all_table_sizes:  # half the tables keep the game's own size
            sizes = [size for other in table_sizes for size in (other, game.players)]
            self.batch.states["players"] = np.resize(sizes, settings.envs)

    @property
    def validation(self) -> Validation:
        return Validation(self.game, pool=self.settings.pool)

    def make_learner(self, seed: int) -> Learner:
        self._learner = PpoLearner(self.batch, self.settings, seed, self.model)
        return self._learner

    def prepare(self, used: float) -> None:
        latest = network_agent(LATEST, self.game, self._learner.latest())
        if used * _SNAPSHOTS >= len(self._snapshots):
            self._snapshots.append(latest)
        for index, name in enumerate(self.settings.pool):
            if name == LATEST:
                self.batch.seating.agents[index] = latest
            elif name == SNAPSHOT:
                # From the later half: the first snapshots are little better than `random`.
                recent = self._snapshots[len(self._snapshots) // 2 :]
                self.batch.seating.agents[index] = recent[self._turns % len(recent)]
                self._turns += 1

    def state(self) -> Saved:
        snapshots = [agent.network.tensors for agent in self._snapshots]
        return {"snapshots": snapshots, "turns": self._turns}

    def restore(self, saved: Saved) -> None:
        latest, self._turns = self._learner.latest(), saved["turns"]
        networks = (network_from(latest, tensors) for tensors in saved["snapshots"])
        self._snapshots = [network_agent(SNAPSHOT, self.game, network) for network in networks]


def _observation(recipe: Recipe[Settings]) -> Encoding:
    game = recipe.game
    return module_observation(game, recipe.settings, recipe.model) or view_encoding(game.family)
