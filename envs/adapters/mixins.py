"""What happens when someone sets an attribute of an env: a keyword, or `np_random`."""

from typing import Any

import numpy as np
from gymnasium.utils import seeding

from pyragym.envs.compiled.jit import Array
from pyragym.envs.engine.batch import Batch, Seed
from pyragym.envs.errors import UserError

_CHANGEABLE = ("opponents", "pool")
_FIXED = ("preset", "observation", "illegal_action", "reward", "suite", "seat", "threads", "copy")


class OnlyOpponentsChange:
    """An attribute that nothing reads would let someone believe that the env had changed."""

    batch: Batch

    def _is_keyword(self, name: str) -> bool:
        if name.startswith("_") or "batch" not in self.__dict__:
            return False
        rules = (option.name for option in self.batch.game.family.options)
        return name in _CHANGEABLE or name in _FIXED or name in rules

    def __setattr__(self, name: str, value: Any) -> None:
        if not self._is_keyword(name):
            super().__setattr__(name, value)
        elif name in _CHANGEABLE:
            self.batch.change_opponents(name, value)
        else:
            raise UserError(f"{name} cannot change once an env is made; make another env")

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        """As Gymnasium's, which would put a name that the env lacks on its outermost wrapper."""
        is_set = force or self._is_keyword(name) or hasattr(self, name)
        if is_set:
            setattr(self, name, value)
        return is_set

    @property
    def opponents(self) -> list[Any] | None:
        """Those of the games to come, unless they are drawn from a pool."""
        return self.batch.opponents_given_as("opponents")

    @property
    def pool(self) -> list[Any] | None:
        return self.batch.opponents_given_as("pool")


class _WithDealers(np.random.Generator):
    """A copy of it holds the deals to come, as well as its own numbers."""

    def __init__(self, bit_generator: np.random.BitGenerator, dealers: Array) -> None:
        super().__init__(bit_generator)
        self.dealers = dealers

    def __reduce__(self) -> Any:
        return _WithDealers, (self.bit_generator, self.dealers)


class DealsFollowNpRandom:
    """Setting `np_random` to equal generators gives equal deals, as in Gymnasium's own envs."""

    batch: Batch
    _np_random: np.random.Generator | None
    _np_random_seed: int | None
    _draws_deals = False  # from a generator that someone has set

    @property
    def np_random(self) -> np.random.Generator:
        if self._np_random is None:
            self._np_random, self._np_random_seed = seeding.np_random()
        if not (self._draws_deals or isinstance(self._np_random, _WithDealers)):
            self._np_random = _WithDealers(self._np_random.bit_generator, self.batch.dealers)
        return self._np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        if not isinstance(generator, np.random.Generator):
            raise UserError(f"np_random must be a numpy.random.Generator, not {generator!r:.60}")
        dealers, self._draws_deals = self.batch.dealers, True
        if isinstance(generator, _WithDealers) and len(generator.dealers) == len(dealers):
            dealers[["key", "games"]] = generator.dealers[["key", "games"]]
            generator, self._draws_deals = _WithDealers(generator.bit_generator, dealers), False
        self._np_random, self._np_random_seed = generator, -1

    def _reset_batch(self, seed: Seed, *arguments: Any) -> None:
        is_drawn = seed is None and self._draws_deals
        self.batch.reset(int(self.np_random.integers(2**63)) if is_drawn else seed, *arguments)
        self._draws_deals = is_drawn
