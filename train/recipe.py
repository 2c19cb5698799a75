"""What a run practises on."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, Protocol, TypeVar

from pyragym.agents.core.agent import Agent
from pyragym.agents.neural.network import Network
from pyragym.agents.neural.players import network_agent
from pyragym.envs.games import Game
from pyragym.eval.matches.deals import suite_deals
from pyragym.eval.matches.evaluation import Evaluation
from pyragym.eval.workers import count_workers
from pyragym.train.model import Model
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.ppo.practice import SolitairePractice, module_observation
from pyragym.train.runs.checkpoint import Saved
from pyragym.train.settings.kinds import AnySettings, Settings, ValueSettings
from pyragym.train.shaping import consolation_weight
from pyragym.train.validation import Validation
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


_Kind = TypeVar("_Kind", bound=AnySettings)


class Recipe(ABC, Generic[_Kind]):
    purpose = "train"  # the command that it belongs to
    algo = "ppo"
    opponents: Sequence[Agent] = ()  # those that stay the same throughout
    baseline: Any = "tips"  # of the closing comparison

    def __init__(
        self,
        game: Game,
        settings: _Kind,
        deals: int | None,
        workers: int | None,
        model: Model = Model(),  # noqa: B008 (it is immutable)
    ) -> None:
        self.game, self.settings, self.model = game, settings, model
        # Checked now, so that a mistake does not wait for the end of the run.
        self.test_deals = len(suite_deals(game, "test", deals))
        self.workers = count_workers(workers)

    @property
    def validation(self) -> Validation:
        return Validation(self.game, self.opponents)

    @abstractmethod
    def make_learner(self, seed: int) -> Learner: ...

    def prepare(self, used: float) -> None:
        """Set up the next update, with the share `used` of the budget gone."""

    def state(self) -> Saved:
        return {}

    def restore(self, saved: Saved) -> None:
        """Follows the learner's own `restore`."""

    def score(self, network: Network) -> float:
        agent = network_agent("candidate", self.game, network)
        return self.validation.score(agent, self.settings.validation_deals, self.workers)

    def test(self, network: Network, name: str) -> Evaluation:
        agent = network_agent(name, self.game, network)
        return self.validation.test(agent, self.test_deals, self.workers, self.baseline)


class SolitaireRecipe(Recipe[Settings]):
    def make_learner(self, seed: int) -> Learner:
        observation = module_observation(self.game, self.settings, self.model)
        self.batch = SolitairePractice(self.game, self.settings.envs, observation)
        return PpoLearner(self.batch, self.settings, seed, self.model)

    def prepare(self, used: float) -> None:
        settings = self.settings
        self.batch.consolation = consolation_weight(settings.consolation, self.algo, used)
        self.batch.shaping = settings.shaping + (settings.final_shaping - settings.shaping) * used


class ValueRecipe(Recipe[ValueSettings]):
    algo = "value"

    def make_learner(self, seed: int) -> Learner:
        start = self.model.init.network if self.model.init else None
        return ValueLearner(self.game, self.settings, seed, self.workers, start)
