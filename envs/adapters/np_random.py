"""Gymnasium's `np_random`, joined to the deals, which come from a batch's own streams."""

from typing import Any

import numpy as np
from gymnasium.utils import seeding

from pyragym.envs.compiled.jit import Array
from pyragym.envs.engine.batch import Batch, Seed
from pyragym.envs.errors import UserError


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
