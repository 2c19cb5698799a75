"""SB3 and torch modules draw from the global generators, which belong to the caller."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch


class RandomState(NamedTuple):
    python: Any
    numpy: Any
    torch: torch.Tensor

    @classmethod
    def from_seed(cls, seed: int) -> "RandomState":
        numpy, generator = np.random.RandomState(seed), torch.Generator().manual_seed(seed)
        return cls(random.Random(seed).getstate(), numpy.get_state(), generator.get_state())

    @classmethod
    def of_program(cls) -> "RandomState":
        return cls(random.getstate(), np.random.get_state(), torch.get_rng_state())

    def install(self) -> None:
        random.setstate(self.python)
        np.random.set_state(self.numpy)
        torch.set_rng_state(self.torch)


class OwnGenerators:
    """A run's random numbers. They stand in for the program's only while they are `in_use`."""

    def __init__(self, seed: int) -> None:
        self.state = RandomState.from_seed(seed)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        of_program = RandomState.of_program()
        self.state.install()
        try:
            yield
        finally:
            self.state = RandomState.of_program()
            of_program.install()
