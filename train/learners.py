"""What the training loop asks of a learner, and which one a run gets."""

from typing import Any, Protocol

from pyragym.agents.neural.network import Network
from pyragym.envs.games import Game
from pyragym.eval.workers import count_workers
from pyragym.train.devices import choose_device
from pyragym.train.parts import Parts
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.ppo.solitaire import require_choices
from pyragym.train.runs.checkpoint import Saved
from pyragym.train.runs.config import Runtime
from pyragym.train.settings.kinds import AnySettings, ValueSettings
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


def make_learner(
    game: Game, settings: AnySettings, seed: int, parts: Parts, runtime: Runtime
) -> Learner:
    device = choose_device(runtime.device, settings.algo)
    if game.is_solitaire:
        require_choices(game, gives_up=not parts.architecture.is_module)
    if isinstance(settings, ValueSettings):
        return ValueLearner(game, settings, seed, count_workers(runtime.workers), parts.start)
    # An opponent of someone's own may draw from the same generator as their network's dropout,
    # and torch's mps backend is not safe to call from two threads.
    workers = 1 if device == "mps" else count_workers(runtime.workers, parts.opponents)
    return PpoLearner(game, settings, seed, parts, device, workers)
