"""Training at a table: against a pool of snapshots and scripted players, or fixed opponents."""

import itertools
from pathlib import Path
from typing import Any

from pyragym.agents.network import Network, NetworkAgent
from pyragym.agents.registry import make_agent, make_opponents
from pyragym.envs.drinking.options import SMALL
from pyragym.envs.games import Game
from pyragym.envs.policy import Policy
from pyragym.envs.turn_wrapper import TurnWrapper
from pyragym.eval import Evaluation, evaluate
from pyragym.eval.nash_conv import exploitability
from pyragym.train.course import Course
from pyragym.train.practice import view_encoding
from pyragym.train.settings import LATEST, SNAPSHOT, Settings

_SNAPSHOTS = 30  # kept over a run


class TableCourse(Course):
    """Scores a network by its worst payoff over some tables."""

    tables: list[Any]

    def score(self, network: Network, deals: int) -> float:
        agent = NetworkAgent("candidate", self.game, network)
        return min(self.validation_mean(agent, deals, table) for table in self.tables)

    def show(self, score: float) -> str:
        return f"{score:+.2f}"


class BestResponseCourse(TableCourse):
    def __init__(
        self,
        game: Game,
        settings: Settings,
        deals: int | None,
        workers: int | None,
        against: Any,
        baseline: Any = "tips",
    ) -> None:
        super().__init__(game, settings, deals, workers)
        self.opponents = make_opponents(against, game)
        self.baseline = baseline
        self.tables = [self.opponents]
        encoding = view_encoding(game.family)
        self.batch = TurnWrapper(game, settings.envs, self.opponents, observation=encoding)

    def prepare(self, used: float, network: Network) -> None:
        """The opponents never change."""

    def test(self, folder: Path) -> Evaluation:
        return evaluate(
            self.game,
            [self.baseline, folder],
            self.test_deals,
            against=self.opponents,
            baseline=self.baseline,
            workers=self.workers,
        )


class SelfPlayCourse(TableCourse):
    batch: TurnWrapper

    def __init__(
        self, game: Game, settings: Settings, deals: int | None, workers: int | None
    ) -> None:
        super().__init__(game, settings, deals, workers)
        self._turns = itertools.count()
        self._snapshots: list[Policy] = []
        # Until the first rollout, a separate stand-in holds each place that a network will take.
        agents = {name: make_agent(name, game) for name in set(settings.pool) - {LATEST, SNAPSHOT}}
        self.tables = [agents[name] for name in sorted(agents)]
        agents[LATEST] = make_agent("random", game)
        pool = [agents.get(name) or make_agent("random", game) for name in settings.pool]
        encoding = view_encoding(game.family)
        self.batch = TurnWrapper(game, settings.envs, pool, is_pool=True, observation=encoding)

    def prepare(self, used: float, network: Network) -> None:
        latest = NetworkAgent(LATEST, self.game, network)
        if used * _SNAPSHOTS >= len(self._snapshots):
            self._snapshots.append(latest)
        for index, name in enumerate(self.settings.pool):
            if name == LATEST:
                self.batch.opponents[index] = latest
            elif name == SNAPSHOT:
                # From the later half: the first snapshots are little better than `random`.
                recent = self._snapshots[len(self._snapshots) // 2 :]
                self.batch.opponents[index] = recent[next(self._turns) % len(recent)]

    def score(self, network: Network, deals: int) -> float:
        if self.game.preset != SMALL:
            return super().score(network, deals)
        return -exploitability(NetworkAgent("candidate", self.game, network)).nash_conv

    def show(self, score: float) -> str:
        return f"NashConv {-score:.3f}" if self.game.preset == SMALL else super().show(score)

    def test(self, folder: Path) -> Evaluation:
        result = evaluate(self.game, ["tips", folder], self.test_deals, workers=self.workers)
        if self.game.preset == SMALL:
            result["agents"][1]["nash_conv"] = exploitability(
                make_agent(folder, self.game)
            ).nash_conv
        return result
