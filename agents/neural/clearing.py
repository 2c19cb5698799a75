"""A value network that goes on clearing cards where its values say too little."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Chooser, Decision, Memory, certain
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.core.kernel_agent import KernelAgent, Shortlist
from pyragym.agents.families import baseline_agent, planning_for
from pyragym.agents.neural.network import Network
from pyragym.agents.neural.perceptron import sigmoid
from pyragym.agents.neural.players import MoveScorer, judge_for
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, States, entry, kernel
from pyragym.envs.compiled.stack import copy_of, raw_scratch
from pyragym.envs.core.state import State
from pyragym.envs.games import Game

# A difference in the chance of winning that does not separate two moves. Tuned on validation deals.
NEGLIGIBLE = 5e-4

_Data = tuple[Array, Array, Array, Array]  # the parameters, widths and units, and the tips' weights


class _Kernels(NamedTuple):
    pick: Callable[[State, Key, _Data], int]
    act: Callable[[States, _Data, Array], None]
    decide: Callable[[States, _Data, Array, Array], None]


class ClearingAgent(MoveScorer):
    """Of the moves that are as good as the best, it takes one that the tips would make.

    In a game that is all but lost, that is every move. The network has learned nothing about such
    a game, and would throw its stock away.
    """

    def __init__(self, name: str, game: Game, network: Network) -> None:
        super().__init__(name, game, network)
        tips = baseline_agent(game)
        assert isinstance(tips, KernelAgent)
        self._shortlist, self._tip_weights = tips.shortlist, tips.weights

    @property
    def _kernels(self) -> _Kernels:
        return _compile(self.features, self._shortlist, planning_for(self.game.family).is_hopeless)

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        values = np.zeros((len(views), self.game.action_count))
        actions = np.empty(len(views), np.int64)
        self._kernels.decide(views, self.chooser().data, values, actions)
        return Decision(certain(actions, self.game), values)

    def act(self, views: States, keys: Array) -> Array:
        actions = np.empty(len(views), np.int64)
        self._kernels.act(views, self.chooser().data, actions)
        return actions

    def chooser(self) -> Chooser:
        return Chooser(
            self._kernels.pick, (*self.packed, self.packed.new_units(), self._tip_weights)
        )


@functools.cache
def _compile(
    features: MoveFeatures, shortlist: Shortlist, is_hopeless: Callable[[State], bool]
) -> _Kernels:
    judge = judge_for(features)

    @kernel
    def judge_and_pick(view: State, data: _Data, values: Array) -> int:
        parameters, widths, units, tip_weights = data
        legal, is_lost = view.legal, is_hopeless(view)
        while legal:
            action, legal = lowest_bit(legal), without_lowest(legal)
            score = -np.inf if is_lost else judge(view, action, parameters, widths, units)
            values[action] = sigmoid(score)
        narrowed = copy_of(view)
        narrowed.legal = _near_the_best(values, view.legal, NEGLIGIBLE)
        if count_bits(narrowed.legal) > 1:
            narrowed.legal = shortlist(narrowed, tip_weights)
        return lowest_bit(_near_the_best(values, narrowed.legal, 0.0))

    @kernel
    def pick(view: State, _key: Key, data: _Data) -> int:
        if count_bits(view.legal) == 1:
            return lowest_bit(view.legal)
        return judge_and_pick(view, data, raw_scratch(64, np.float64))

    @entry
    def act(views: States, data: _Data, actions: Array) -> None:
        for row in range(len(views)):
            actions[row] = pick(views[row], np.uint64(0), data)

    @entry
    def decide(views: States, data: _Data, values: Array, actions: Array) -> None:
        for row in range(len(views)):
            actions[row] = judge_and_pick(views[row], data, values[row])

    return _Kernels(pick, act, decide)


@kernel
def _near_the_best(values: Array, actions: int, margin: float) -> int:
    """Those of the actions whose values are within the margin of the highest among them."""
    highest, rest = 0.0, actions
    while rest:
        highest, rest = max(highest, values[lowest_bit(rest)]), without_lowest(rest)
    near = 0
    while actions:
        near |= int(values[lowest_bit(actions)] >= highest - margin) << lowest_bit(actions)
        actions = without_lowest(actions)
    return near
