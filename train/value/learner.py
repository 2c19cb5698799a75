"""TD(lambda) on the chance of winning from the position after each move, before any card shows.

Play depends only on the gaps between rival moves, which are far smaller than the values. So later
in a run the gap between the best two moves is also fitted, to what looking ahead finds.
"""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.families import move_features
from pyragym.agents.neural.network import VALUE_OFFSET, Network, with_only_a_value
from pyragym.agents.neural.perceptron import Packed, pack, unpack
from pyragym.agents.planning.solver import new_workspace
from pyragym.envs.compiled.jit import Key
from pyragym.envs.compiled.stack import aligned_zeros
from pyragym.envs.compiled.streams import keys_from_seed, random_bits
from pyragym.envs.core import loops
from pyragym.envs.games import Game
from pyragym.train.runs.checkpoint import Saved
from pyragym.train.settings import ValueSettings
from pyragym.train.shaping import near_miss_reward
from pyragym.train.value.episodes import (
    HYPERPARAMETERS,
    LONGEST_GAME,
    MOVE,
    TOTALS,
    Record,
    batch_player,
)
from pyragym.train.value.gradients import adam_step


class Actor:
    """Plays one batch of games, and works out its gradient."""

    def __init__(
        self, game: Game, features: MoveFeatures, weights: Packed, is_taught: bool
    ) -> None:
        family = features.shorthand.family if features.shorthand else game.solitaire
        self._play_batch = batch_player(family, features, is_taught)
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
    """Yields each batch's actor in order. Apply its gradient before asking for the next.

    A fixed number of batches is in play at once, each with its own copy of the weights. So each
    gradient is equally stale, and the result is the same on any number of cores.
    """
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


_BATCHES_AN_UPDATE = 50
_WARM_UP_BATCHES = 500


class ValueLearner:
    def __init__(
        self,
        game: Game,
        settings: ValueSettings,
        seed: int,
        workers: int = 1,
        start: Network | None = None,
    ) -> None:
        self.settings = settings
        self.steps = 0
        self._features = start.features if start else move_features(game, settings.encoding)
        self._sizes = (self._features.size, *settings.hidden, 1)
        rng = np.random.default_rng(seed)
        layers = [
            (rng.normal(0, np.sqrt(1 / min(inputs, 100)), (inputs, outputs)), np.zeros(outputs))
            for inputs, outputs in itertools.pairwise(self._sizes)
        ]
        layers[-1] = (layers[-1][0] / 10, layers[-1][1] + VALUE_OFFSET)
        self._packed = pack(with_only_a_value(start).layers if start else layers)
        self._moments = aligned_zeros(2 * len(self._packed.parameters)).reshape(2, -1)
        self._actors = [
            Actor(game, self._features, self._packed, settings.solver_teaches)
            for _ in range(settings.parallel_batches)
        ]
        self._workers, self._key = workers, keys_from_seed(seed, 1)
        self._batches = 0
        self._metrics: dict[str, Any] = {}
        self._actors[0].play(_blank(HYPERPARAMETERS))  # no game, but it compiles

    def network(self) -> Network:
        return Network.of_layers(self._features, unpack(self._packed, self._sizes))

    def update(self, used: float) -> None:
        numbers = np.arange(self._batches, self._batches + _BATCHES_AN_UPDATE)
        self._batches += _BATCHES_AN_UPDATE
        keys, hyper = random_bits(self._key, numbers), self._hyperparameters(used)
        rate, totals = float(hyper.learning_rate), []
        for actor in play_batches(self._actors, self._packed, keys, hyper, self._workers):
            adam_step(self._packed.parameters, actor.gradient, self._moments, rate)
            totals.append(actor.totals.item())
        games, steps, results, squared_errors = np.sum(totals, axis=0).tolist()
        self.steps += int(steps)
        self._metrics = {"practice_return": results / games, "value_loss": squared_errors / steps}

    def metrics(self) -> dict[str, Any]:
        return self._metrics

    def state(self) -> Saved:
        return {
            "steps": self.steps,
            "batches": self._batches,
            "parameters": self._packed.parameters,
            "moments": self._moments,
        }

    def restore(self, saved: Saved) -> None:
        self.steps, self._batches = saved["steps"], saved["batches"]
        self._packed.parameters[:], self._moments[:] = saved["parameters"], saved["moments"]

    def _hyperparameters(self, used: float) -> Record:
        settings, hyper = self.settings, _blank(HYPERPARAMETERS)
        is_comparing = used >= settings.comparing_from
        rates = settings.learning_rate, settings.comparing_rate, 0
        rate = np.interp(used, (0, settings.comparing_from, 1), rates)
        hyper.batch_size = settings.comparing_batch_size if is_comparing else settings.batch_size
        hyper.learning_rate = rate * min(self._batches / _WARM_UP_BATCHES, 1)
        hyper.td_lambda = settings.td_lambda
        hyper.exploration = settings.exploration
        hyper.near_miss_reward = near_miss_reward(settings.consolation, "value", used)
        hyper.decided = settings.decided
        hyper.comparison_weight = settings.comparison_weight if is_comparing else 0.0
        hyper.closeness = settings.closeness
        return hyper


def _blank(dtype: np.dtype[Any]) -> Record:
    return np.zeros(1, dtype).view(np.recarray)[0]
