"""TD(lambda) on the chance of winning from the position after each move, before any card shows.

Play depends only on the gaps between rival moves, which are far smaller than the values. So later
in a run the gap between the best two moves is also fitted, to what looking ahead finds.
"""

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.families import move_features, planning_for
from pyragym.agents.neural.network import Network, judge_for
from pyragym.agents.neural.perceptron import aligned_zeros, pack, sigmoid, unpack
from pyragym.agents.planning.chance import standard_deviation
from pyragym.envs.compiled.intrinsics import (
    copy_of,
    count_bits,
    lowest_bit,
    nth_bit,
    scratch,
    without_lowest,
)
from pyragym.envs.compiled.jit import Array, Key, State, States, entry, kernel
from pyragym.envs.compiled.streams import below, keys_from_seed, random_bits, uniform
from pyragym.envs.core import drivers
from pyragym.envs.core.deals import shuffle
from pyragym.envs.games import Game
from pyragym.envs.solitaire.family import Solitaire
from pyragym.train.ppo.practice import near_miss
from pyragym.train.runs.checkpoint import Saved
from pyragym.train.settings import CONSOLATION_ENDS, ValueSettings
from pyragym.train.value.gradients import adam_step, backward
from pyragym.train.value.look_ahead import make_look_ahead

_LONGEST_GAME = 512  # a longer one is cut off, and its last value stands in for the result
_BATCHES_AN_UPDATE = 50
_WARM_UP_BATCHES = 500
_CUT_OFF_CHANCE = 0.3  # at each move of a game that is as good as decided

# What the compiled loop is told, and what it tallies.
_RATE, _LAMBDA, _EXPLORATION, _CONSOLATION, _DECIDED, _BATCH_STEPS, _WEIGHT, _CLOSENESS, _KNOBS = (
    range(9)
)
_STEPS, _RESULTS, _SQUARED_ERRORS = range(3)
# The columns of a game's record, which has a row a move.
_CHOSEN, _BEST, _GAP_ERROR = range(3)


class ValueLearner:
    def __init__(self, game: Game, settings: ValueSettings, seed: int) -> None:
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
        self._packed = pack(layers)
        size = len(self._packed.parameters)
        self._gradient, self._moments = aligned_zeros(size), aligned_zeros(2 * size).reshape(2, -1)
        self._units = self._packed.new_units(_LONGEST_GAME + 2)
        self._record = np.zeros((_LONGEST_GAME, 3))
        self._state = game.blank_states(1)
        self._dealer = np.zeros(1, drivers.DEALER)
        self._dealer["key"] = keys_from_seed(seed, 1)
        self._batches = 0
        self._metrics: dict[str, Any] = {}
        self._learn(0, np.zeros(_KNOBS))  # compiles

    def network(self) -> Network:
        layers = unpack(self._packed, self._sizes)
        return Network(self._features, [(weight.copy(), bias.copy()) for weight, bias in layers])

    def update(self, used: float) -> None:
        settings = self.settings
        self._batches += _BATCHES_AN_UPDATE
        knobs, is_comparing = np.zeros(_KNOBS), used >= settings.comparing_from
        rates = settings.learning_rate, settings.comparing_rate, 0
        rate = np.interp(used, (0, settings.comparing_from, 1), rates)
        knobs[_RATE] = rate * min(self._batches / _WARM_UP_BATCHES, 1)
        knobs[_WEIGHT] = settings.comparison_weight * is_comparing
        knobs[_CLOSENESS] = settings.closeness
        knobs[_LAMBDA] = settings.td_lambda
        knobs[_EXPLORATION] = settings.exploration
        knobs[_CONSOLATION] = settings.consolation * max(1 - used / CONSOLATION_ENDS["value"], 0)
        knobs[_DECIDED] = settings.decided
        knobs[_BATCH_STEPS] = settings.comparing_batch_size if is_comparing else settings.batch_size
        games_before = self._dealer["games"].item()
        steps, results, squared_errors = self._learn(_BATCHES_AN_UPDATE, knobs)
        self.steps += int(steps)
        self._metrics = {
            "practice_return": results / (self._dealer["games"].item() - games_before),
            "value_loss": squared_errors / steps,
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

    def _learn(self, batches: int, knobs: Array) -> Array:
        tallies = np.zeros(3)
        work = (self._gradient, self._moments, self._units, self._record)
        _trainer(self._family, self._features)(
            self._state, self._dealer, *self._packed, *work, batches, knobs, tallies
        )
        return tallies


@functools.cache
def _trainer(family: Solitaire, features: MoveFeatures) -> Callable[..., None]:
    start, step, hide = family.start, family.step, family.hide
    judge, look_ahead = judge_for(features), make_look_ahead(family, features)
    is_hopeless = planning_for(family).is_hopeless

    @kernel
    def play(
        state: State,
        key: Key,
        parameters: Array,
        widths: Array,
        gradient: Array,
        units: Array,
        record: Array,
        knobs: Array,
    ) -> tuple[int, float]:
        """Play a game, keeping the units of each chosen move. Returns its length and result."""
        moves = 0
        while state.legal and not is_hopeless(state):
            view, bits = copy_of(state), random_bits(key, moves)
            hide(view, 0)
            explores = uniform(bits) < knobs[_EXPLORATION]
            whim = nth_bit(view.legal, below(random_bits(bits, 0), count_bits(view.legal)))
            legal, chosen, best, rival, second = view.legal, whim, -1.0, whim, -1.0
            while legal:
                action = lowest_bit(legal)
                value = sigmoid(judge(view, action, parameters, widths, units[-1]))
                if value > second:
                    rival, second = (chosen, best) if value > best else (action, value)
                if action == whim if explores else value > best:
                    chosen, record[moves, _CHOSEN] = action, value
                    _copy(units[-1], units[moves])
                best, legal = max(best, value), without_lowest(legal)
            is_decided = min(best, 1 - best) < knobs[_DECIDED]
            if moves + 1 == len(record) or (
                is_decided and uniform(random_bits(bits, 1)) < _CUT_OFF_CHANCE
            ):
                return moves, best
            record[moves, _BEST], record[moves, _GAP_ERROR] = best, 0.0
            if not explores and uniform(random_bits(bits, 2)) < _interest(best, second, knobs):
                gap = look_ahead(view, chosen, bits, parameters, widths, units[-1])
                gap -= look_ahead(view, rival, bits, parameters, widths, units[-1])
                error = record[moves, _GAP_ERROR] = knobs[_WEIGHT] * (best - second - gap)
                judge(view, rival, parameters, widths, units[-1])
                backward(parameters, widths, units[-1], -error, units[-2], gradient)
            step(state, chosen)
            moves += 1
        return moves, near_miss(state.cards_left, knobs[_CONSOLATION])

    @entry
    def learn(
        states: States,
        dealers: Array,
        parameters: Array,
        widths: Array,
        gradient: Array,
        moments: Array,
        units: Array,
        record: Array,
        batches: int,
        knobs: Array,
        tallies: Array,
    ) -> None:
        state, every_deal = states[0], scratch(0, np.int64)
        for _ in range(batches):
            batch_end = tallies[_STEPS] + knobs[_BATCH_STEPS]
            while tallies[_STEPS] < batch_end:
                key = shuffle(state.cards, drivers.next_deal(dealers[0], every_deal))
                start(state, key)
                moves, target = play(state, key, parameters, widths, gradient, units, record, knobs)
                tallies[_STEPS] += moves
                tallies[_RESULTS] += target
                for move in range(moves - 1, -1, -1):
                    # With cross-entropy, this is also the slope of the loss at the network's score.
                    error = record[move, _CHOSEN] - target
                    slope = error + record[move, _GAP_ERROR]
                    backward(parameters, widths, units[move], slope, units[-2], gradient)
                    tallies[_SQUARED_ERRORS] += error * error
                    # Taking off the chosen value keeps an exploring move from spoiling the target.
                    target = record[move, _BEST] - knobs[_LAMBDA] * error
            adam_step(parameters, gradient, moments, knobs[_RATE])

    return learn


@kernel
def _interest(best: float, second: float, knobs: Array) -> float:
    """The chance of comparing the best two moves: high if they are close and the game is open."""
    if second < 0 or knobs[_WEIGHT] == 0:
        return 0.0
    closeness = np.exp((second - best) / (knobs[_CLOSENESS] * standard_deviation(best) + 1e-9))
    return float(min(4 * standard_deviation(best), 1.0) * closeness)


@kernel
def _copy(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]
