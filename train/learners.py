"""What the training loop asks of a learner, which one a run gets, and on which device."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import torch

from pyragym.agents.neural.network import Network
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import Game
from pyragym.eval.workers import count_workers
from pyragym.train.parts import Parts
from pyragym.train.ppo.actors import require_choices
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.runs.checkpoint import Saved
from pyragym.train.runs.config import Runtime
from pyragym.train.settings.kinds import AnySettings, ValueSettings
from pyragym.train.value.learner import ValueLearner

DEVICES = ("cpu", "cuda", "mps", "auto")


def choose_device(name: str, algo: str) -> str:
    one_of("device", name, DEVICES)
    if algo == "value":
        if name not in ("cpu", "auto"):
            raise UserError(f"value learning is compiled for the CPU, not {name}; use ppo there")
        return "cpu"
    if name == "cpu":
        return name
    at_hand = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if name == "auto":
        return next((device for device, is_there in at_hand.items() if is_there), "cpu")
    if not at_hand[name]:
        raise UserError(
            f"torch {torch.__version__} finds no {name} device here; use cpu or auto, "
            f"or install a build of torch for {name}"
        )
    return name


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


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
