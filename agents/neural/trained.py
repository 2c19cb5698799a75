"""What every trained network offers, so that a run can keep, save and play any kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from pyragym.envs.compiled.jit import Array
from pyragym.envs.games import Game

if TYPE_CHECKING:
    from pyragym.agents.neural.network import ScoringAgent

MOVE_SCORER, MLP = "moves", "mlp"  # the built-in networks

Tensors = Mapping[str, Array]


@dataclass(frozen=True)
class Architecture:
    name: str = MOVE_SCORER  # as it was given
    factory: Callable[[int, int], Any] | None = None  # (observation size, action count) -> module
    source: bytes | None = None  # of the factory's file

    @property
    def is_module(self) -> bool:
        return self.name != MOVE_SCORER


class Design(NamedTuple):
    """What is saved about a network, beside its numbers."""

    network: str  # a built-in one, or py:FILE.py:NAME
    layer_sizes: list[int] | None  # of a built-in one, the outputs included
    encoding_version: int = 1  # of the move features
    observation: str | None = None  # what a torch module takes


class TrainedNetwork(ABC):
    """Its numbers never change."""

    def architecture(self) -> Architecture:
        return Architecture()

    @property
    def gives_only_a_value(self) -> bool:
        """As from value learning, so that a move's score is the logit of its chance of winning."""
        design = self.design()
        return design.network == MOVE_SCORER and (design.layer_sizes or [])[-1:] == [1]

    @abstractmethod
    def design(self) -> Design: ...

    @abstractmethod
    def tensors(self) -> Tensors: ...

    @abstractmethod
    def with_tensors(self, tensors: Tensors) -> Self:
        """Another of the same design."""

    @abstractmethod
    def agent(self, name: str, game: Game) -> "ScoringAgent": ...
