"""Training at a table: against a pool of snapshots and scripted players, or fixed opponents."""

from pathlib import Path
from typing import Any

import numpy as np

from pyragym.agents.neural.network import Network, NetworkAgent
from pyragym.agents.registry import make_agent, make_opponents
from pyragym.envs.core.options import find_option
from pyragym.envs.engine.policy import Policy
from pyragym.envs.engine.turn_wrapper import TurnWrapper
from pyragym.envs.games import Game, make_game
from pyragym.eval import Evaluation, evaluate
from pyragym.eval.analysis.nash_conv import exploitability, is_exactly_solvable
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.ppo.practice import view_encoding
from pyragym.train.recipe import Learner, Recipe
from pyragym.train.runs.checkpoint import Saved, network_from
from pyragym.train.settings import LATEST, SNAPSHOT, Settings

_SNAPSHOTS = 30  # kept over a run


class BestResponseRecipe(Recipe):
    settings: Settings

    def __init__(
        self,
        game: Game,
        settings: Settings,
        deals: int | None,
        workers: int | None,
        against: Any,
        baseline: Any = "tips",
    ) -> None:
        super().__init__(game, deals, workers)
        self.settings = settings
        self.opponents = make_opponents(against, game)
        self.baseline = baseline

    def make_learner(self, seed: int) -> Learner:
        encoding = view_encoding(self.game.family)
        batch = TurnWrapper(self.game, self.settings.envs, self.opponents, observation=encoding)
        return PpoLearner(batch, self.settings, seed)

    def score(self, network: Network, deals: int) -> float:
        return self.validation_mean(self.game, network, deals, self.opponents)

    def test(self, folder: Path) -> Evaluation:
        return evaluate(
            self.game,
            [self.baseline, folder],
            self.test_deals,
            against=self.opponents,
            baseline=self.baseline,
            workers=self.workers,
        )


class SelfPlayRecipe(Recipe):
    """Scores a network by its worst payoff at a table of any scripted player in the pool."""

    settings: Settings
    rivals = ("tips",)

    def __init__(self, game: Game, settings: Settings, deals: int | None, workers: int | None):
        super().__init__(game, deals, workers)
        self.settings = settings
        self._snapshots: list[tuple[Network, Policy]] = []
        self._turns = 0
        self._is_exact = is_exactly_solvable(game)
        self._scripted = sorted(set(settings.pool) - {LATEST, SNAPSHOT})
        table_sizes = find_option(game.family.options, "players").values
        table = make_game(game, players=max(table_sizes)) if settings.all_table_sizes else game
        # Until the first rollout, a stand-in holds each place that a network will take.
        agents = {name: make_agent(name, table) for name in self._scripted}
        agents[LATEST] = make_agent("random", table)
        pool = [agents.get(name) or make_agent("random", table) for name in settings.pool]
        encoding = view_encoding(game.family)
        self.batch = TurnWrapper(table, settings.envs, pool, is_pool=True, observation=encoding)
        if settings.all_table_sizes:  # half the tables keep the game's own size
            sizes = [size for other in table_sizes for size in (other, game.players)]
            self.batch.states["players"] = np.resize(sizes, settings.envs)

    def make_learner(self, seed: int) -> Learner:
        self._learner = PpoLearner(self.batch, self.settings, seed)
        return self._learner

    def prepare(self, used: float) -> None:
        network = self._learner.latest()
        latest = NetworkAgent(LATEST, self.game, network)
        if used * _SNAPSHOTS >= len(self._snapshots):
            self._snapshots.append((network, latest))
        for index, name in enumerate(self.settings.pool):
            if name == LATEST:
                self.batch.opponents[index] = latest
            elif name == SNAPSHOT:
                # From the later half: the first snapshots are little better than `random`.
                recent = self._snapshots[len(self._snapshots) // 2 :]
                self.batch.opponents[index] = recent[self._turns % len(recent)][1]
                self._turns += 1

    def state(self) -> Saved:
        return {"snapshots": [each.layers for each, _ in self._snapshots], "turns": self._turns}

    def restore(self, saved: Saved) -> None:
        features, self._turns = self._learner.latest().features, saved["turns"]
        networks = (network_from(features, layers) for layers in saved["snapshots"])
        self._snapshots = [(each, NetworkAgent(SNAPSHOT, self.game, each)) for each in networks]

    def score(self, network: Network, deals: int) -> float:
        if self._is_exact:
            return -exploitability(
                self.game, NetworkAgent("candidate", self.game, network)
            ).nash_conv
        tables = self._scripted or ["tips"]
        return min(self.validation_mean(self.game, network, deals, table) for table in tables)

    def show(self, score: float) -> str:
        return f"NashConv {-score:.3f}" if self._is_exact else super().show(score)

    def test(self, folder: Path) -> Evaluation:
        result = super().test(folder)
        if self._is_exact:
            result.typed["agents"][1]["nash_conv"] = exploitability(
                self.game, make_agent(folder, self.game)
            ).nash_conv
        return result
