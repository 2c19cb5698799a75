"""What a run practises on, and how its policy is judged."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pyragym.agents.network import Network, NetworkAgent
from pyragym.envs.batch import Batch
from pyragym.envs.games import Game
from pyragym.envs.policy import Policy
from pyragym.eval import Evaluation, evaluate
from pyragym.eval.evaluation import count_workers, suite_deals
from pyragym.train.practice import SolitairePractice
from pyragym.train.settings import Settings


class Course(ABC):
    batch: Batch
    opponents: Sequence[Policy] = ()  # those that stay the same throughout

    def __init__(self, game: Game, settings: Settings, deals: int | None, workers: int | None):
        self.game = game
        self.settings = settings
        # Checked now, so that a mistake does not wait for the end of the run.
        self.test_deals = len(suite_deals(game, "test", deals))
        self.workers = count_workers(workers, [])

    @abstractmethod
    def prepare(self, used: float, network: Network) -> None:
        """Set up the next rollout, with the share `used` of the budget gone."""

    @abstractmethod
    def score(self, network: Network, deals: int) -> float:
        """How good a network is on validation deals. Higher is better."""

    @abstractmethod
    def show(self, score: float) -> str: ...

    @abstractmethod
    def test(self, folder: Path) -> Evaluation: ...

    def warm_up(self, network: Network) -> None:
        """Compile what validation needs, before the clock starts."""
        self.score(network, 2)

    def validation_mean(self, agent: Policy, deals: int, against: Any = None) -> float:
        result = evaluate(
            self.game,
            [agent],
            deals,
            against=against,
            baseline=agent,
            suite="validation",
            workers=self.workers,
        )
        return float(result["baseline"]["mean"])


class SolitaireCourse(Course):
    batch: SolitairePractice

    def __init__(self, game: Game, settings: Settings, deals: int | None, workers: int | None):
        super().__init__(game, settings, deals, workers)
        self.batch = SolitairePractice(game, settings.envs)

    def prepare(self, used: float, network: Network) -> None:
        self.batch.consolation = self.settings.consolation * max(1 - 2 * used, 0)

    def score(self, network: Network, deals: int) -> float:
        return self.validation_mean(NetworkAgent("candidate", self.game, network), deals)

    def show(self, score: float) -> str:
        return f"{score:.2%}"

    def test(self, folder: Path) -> Evaluation:
        agents = ["random", "greedy", "tips", folder]
        return evaluate(self.game, agents, self.test_deals, workers=self.workers)
