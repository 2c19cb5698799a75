"""Batches on several cores, with the same result on any number of them.

A fixed number of batches is in play at once, each by an actor with its own copy of the weights.
They are applied strictly in order, so each gradient is equally stale however fast the actors run.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.neural.perceptron import Packed
from pyragym.agents.planning.solver import new_workspace
from pyragym.envs.compiled.jit import Key
from pyragym.envs.compiled.stack import aligned_zeros
from pyragym.envs.core import loops
from pyragym.envs.games import Game
from pyragym.train.value.episodes import LONGEST_GAME, MOVE, TOTALS, Record, batch_player


class Actor:
    """Plays one batch of games, and works out its gradient."""

    def __init__(
        self, game: Game, features: MoveFeatures, weights: Packed, is_taught: bool
    ) -> None:
        self._play_batch = batch_player(game.solitaire, features, is_taught)
        self._weights = Packed(aligned_zeros(len(weights.parameters)), weights.widths)
        self._units = weights.new_units(LONGEST_GAME + 2)
        self._moves = np.zeros(LONGEST_GAME, MOVE)
        self._positions, self._solving = game.blank_states(LONGEST_GAME), new_workspace(game)
        self._state, self._setups = game.blank_states(1)[0], game.setups()
        self._dealer = np.zeros(1, loops.DEALER)[0]
        self.gradient = aligned_zeros(len(weights.parameters))
        self.totals = np.zeros(1, TOTALS)

    def prepare(self, weights: Packed, key: Key) -> None:
        self._weights.parameters[:] = weights.parameters
        self._dealer["key"], self._dealer["games"] = key, 0
        self.totals[:] = 0

    def play(self, hyper: Record) -> "Actor":
        games = self._state, self._setups, self._dealer
        work = self.gradient, self._units, self._moves, self._positions, self._solving
        self._play_batch(*games, *self._weights, *work, hyper, self.totals[0])
        return self


def play_batches(
    actors: Sequence[Actor], weights: Packed, keys: Iterable[Key], hyper: Record, workers: int
) -> Iterator[Actor]:
    """Yields each batch's actor in order. Apply its gradient before asking for the next."""
    in_play: deque[Future[Actor] | Actor] = deque()

    def oldest() -> Actor:
        batch = in_play.popleft()
        return batch.play(hyper) if isinstance(batch, Actor) else batch.result()

    with ThreadPoolExecutor(workers) as threads:
        for number, key in enumerate(keys):
            if len(in_play) == len(actors):
                yield oldest()
            actor = actors[number % len(actors)]
            actor.prepare(weights, key)
            in_play.append(threads.submit(actor.play, hyper) if workers > 1 else actor)
        while in_play:
            yield oldest()
