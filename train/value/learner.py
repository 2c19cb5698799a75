"""TD(lambda) on the chance of winning from the position after each move, before any card shows.

Play depends only on the gaps between rival moves, which are far smaller than the values. So later
in a run the gap between the best two moves is also fitted, to what looking ahead finds.
"""

import itertools
from typing import Any

import numpy as np

from pyragym.agents.families import move_features
from pyragym.agents.neural.network import Network
from pyragym.agents.neural.perceptron import aligned_zeros, pack, unpack
from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.envs.core import drivers
from pyragym.envs.games import Game
from pyragym.train.heads import with_only_a_value
from pyragym.train.runs.checkpoint import Saved
from pyragym.train.settings import ValueSettings
from pyragym.train.shaping import consolation_weight
from pyragym.train.value.episodes import (
    HYPERPARAMETERS,
    LONGEST_GAME,
    MOVE,
    TOTALS,
    Record,
    make_trainer,
)

_BATCHES_AN_UPDATE = 50
_WARM_UP_BATCHES = 500


class ValueLearner:
    def __init__(self, game: Game, settings: ValueSettings, seed: int, workers: int = 1, start: Any = None) -> None:
        self.settings = settings
        self.steps = 0
        self._family = game.solitaire
        self._features = move_features(game, settings.encoding)
        self._sizes = (self._features.size, *settings.hidden, 1)
        rng = np.random.default_rng(seed)
        layers = [
            (rng.normal(0, np.sqrt(1 / min(inputs, 100)), (inputs, outputs)), np.zeros(outputs))
            for inputs, outputs in itertools.pairwise(self._sizes)
        ]
        layers[-1] = (layers[-1][0] / 10, layers[-1][1] - 2)
        self._packed = pack(with_only_a_value(start).layers if start else layers)
        size = len(self._packed.parameters)
        self._gradient, self._moments = aligned_zeros(size), aligned_zeros(2 * size).reshape(2, -1)
        self._units = self._packed.new_units(LONGEST_GAME + 2)
        self._moves = np.zeros(LONGEST_GAME, MOVE)
        self._state, self._setups = game.blank_states(1), game.setups()
        self._dealer = np.zeros(1, drivers.DEALER)
        self._dealer["key"] = keys_from_seed(seed, 1)
        self._batches = 0
        self._metrics: dict[str, Any] = {}
        self._learn(_blank(HYPERPARAMETERS))  # no batch, but it compiles

    def network(self) -> Network:
        layers = unpack(self._packed, self._sizes)
        return Network(self._features, [(weight.copy(), bias.copy()) for weight, bias in layers])

    def update(self, used: float) -> None:
        self._batches += _BATCHES_AN_UPDATE
        games_before = self._dealer["games"].item()
        totals = self._learn(self._hyperparameters(used))
        self.steps += int(totals.steps)
        self._metrics = {
            "practice_return": totals.results / (self._dealer["games"].item() - games_before),
            "value_loss": totals.squared_errors / totals.steps,
        }

    def metrics(self) -> dict[str, Any]:
        return self._metrics

    def state(self) -> Saved:
        return {
            "steps": self.steps,
            "batches": self._batches,
            "games": self._dealer["games"].item(),
            "parameters": self._packed.parameters,
            "moments": self._moments,
        }

    def restore(self, saved: Saved) -> None:
        self.steps, self._batches = saved["steps"], saved["batches"]
        self._dealer["games"] = saved["games"]
        self._packed.parameters[:], self._moments[:] = saved["parameters"], saved["moments"]

    def _hyperparameters(self, used: float) -> Record:
        settings, hyper = self.settings, _blank(HYPERPARAMETERS)
        is_comparing = used >= settings.comparing_from
        rates = settings.learning_rate, settings.comparing_rate, 0
        rate = np.interp(used, (0, settings.comparing_from, 1), rates)
        hyper.batches = _BATCHES_AN_UPDATE
        hyper.batch_size = settings.comparing_batch_size if is_comparing else settings.batch_size
        hyper.learning_rate = rate * min(self._batches / _WARM_UP_BATCHES, 1)
        hyper.td_lambda = settings.td_lambda
        hyper.exploration = settings.exploration
        hyper.shaping = consolation_weight(settings.consolation, "value", used)
        hyper.decided = settings.decided
        hyper.comparison_weight = settings.comparison_weight if is_comparing else 0.0
        hyper.closeness = settings.closeness
        return hyper

    def _learn(self, hyper: Record) -> Record:
        totals, learn = _blank(TOTALS), make_trainer(self._family, self._features)
        work = (self._gradient, self._moments, self._units, self._moves)
        learn(self._state[0], self._setups, self._dealer[0], *self._packed, *work, hyper, totals)
        return totals


def _blank(dtype: np.dtype[Any]) -> Record:
    return np.zeros(1, dtype).view(np.recarray)[0]
