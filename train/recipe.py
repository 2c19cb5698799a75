"""What a run practises on, and how its policy is judged."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from pyragym.agents.neural.network import Network, NetworkAgent
from pyragym.envs.engine.policy import Policy
from pyragym.envs.games import Game
from pyragym.eval import Evaluation, evaluate
from pyragym.eval.matches.deals import suite_deals
from pyragym.eval.matches.evaluation import count_workers
from pyragym.eval.statistics import measure_of
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.ppo.practice import SolitairePractice
from pyragym.train.runs.checkpoint import Saved
from pyragym.train.settings import Settings, ValueSettings
from pyragym.train.shaping import shaping_weight
from pyragym.train.value.learner import ValueLearner


class Learner(Protocol):
    @property
    def steps(self) -> int: ...

    def update(self, used: float) -> None:
        """Learn for a moment, with the share `used` of the budget gone."""

    def network(self) -> Network: ...

    def metrics(self) -> dict[str, Any]: ...

    def state(self) -> Saved:
        """All that `restore` needs to go on exactly as this learner would."""

    def restore(self, saved: Saved) -> None: ...


class Recipe(ABC):
    purpose = "train"  # the command whose result `test` gives
    algo = "ppo"
    settings: Settings | ValueSettings
    rivals: Sequence[str] = ("random", "greedy", "tips")  # in the closing comparison
    opponents: Sequence[Policy] = ()  # those that stay the same throughout

    def __init__(self, game: Game, deals: int | None, workers: int | None) -> None:
        self.game = game
        # Checked now, so that a mistake does not wait for the end of the run.
        self.test_deals = len(suite_deals(game, "test", deals))
        self.workers = count_workers(workers, [])

    @abstractmethod
    def make_learner(self, seed: int) -> Learner: ...

    def prepare(self, used: float) -> None:  # noqa: B027 (most need nothing)
        """Set up the next update, with the share `used` of the budget gone."""

    def state(self) -> Saved:
        return {}

    def restore(self, saved: Saved) -> None:  # noqa: B027
        """Follows the learner's own `restore`."""

    def score(self, network: Network, deals: int) -> float:
        """How good a network is on validation deals. Higher is better."""
        return self.validation_mean(self.game, network, deals)

    def show(self, score: float) -> str:
        return format(score, measure_of(self.game).style)

    def test(self, folder: Path) -> Evaluation:
        return evaluate(self.game, [*self.rivals, folder], self.test_deals, workers=self.workers)

    def validation_mean(
        self, game: Game, network: Network, deals: int, against: Any = None
    ) -> float:
        agent = NetworkAgent("candidate", game, network)
        result = evaluate(
            game,
            [agent],
            deals,
            against=against,
            baseline=agent,
            suite="validation",
            workers=self.workers,
        )
        return result.typed["baseline"]["mean"]


class SolitaireRecipe(Recipe):
    settings: Settings

    def __init__(self, game: Game, settings: Settings, deals: int | None, workers: int | None):
        super().__init__(game, deals, workers)
        self.settings = settings
        self.batch = SolitairePractice(game, settings.envs)

    def make_learner(self, seed: int) -> Learner:
        return PpoLearner(self.batch, self.settings, seed)

    def prepare(self, used: float) -> None:
        self.batch.shaping = shaping_weight(self.settings.consolation, self.algo, used)


class ValueRecipe(Recipe):
    algo = "value"
    settings: ValueSettings

    def __init__(self, game: Game, settings: ValueSettings, deals: int | None, workers: int | None):
        super().__init__(game, deals, workers)
        self.settings = settings

    def make_learner(self, seed: int) -> Learner:
        return ValueLearner(self.game, self.settings, seed)
