"""A value network that was trained on a shorthand, playing the game itself."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Chooser
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.neural.players import Layers, MoveScorer, judge_for
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, States, entry, kernel
from pyragym.envs.core.state import State

_LOST = -30.0  # as a logit
_WASTED = 0.01  # a move that begins no aim scores at least so much less than the best aim


class _Kernels(NamedTuple):
    pick: Callable[[State, Key, Layers], int]
    act: Callable[[States, Layers, Array], None]
    score: Callable[[States, Layers, Array], None]


class AimScorer(MoveScorer):
    """It judges each aim once, and makes the first move of the best."""

    @property
    def critic(self) -> "AimScorer":
        return self

    def scores(self, views: States) -> Array:
        scores = np.full((len(views), self.game.action_count), -np.inf, np.float32)
        _compile(self.features).score(views, self.chooser().data, scores)
        return self._checked(views, scores)

    def act(self, views: States, keys: Array) -> Array:
        actions = np.empty(len(views), np.int64)
        _compile(self.features).act(views, self.chooser().data, actions)
        return actions

    def chooser(self) -> Chooser:
        return Chooser(_compile(self.features).pick, (*self.packed, self.packed.new_units()))


@functools.cache
def _compile(features: MoveFeatures) -> _Kernels:
    assert features.shorthand
    aims_of, first_move = features.shorthand.aims, features.shorthand.first_move
    judge = judge_for(features)

    @kernel
    def pick(view: State, _key: Key, network: Layers) -> int:
        aims = aims_of(view)
        if count_bits(aims) <= 1:
            return first_move(view, lowest_bit(aims or view.legal))
        best, chosen = -np.inf, first_move(view, lowest_bit(aims))
        while aims:
            aim, aims = lowest_bit(aims), without_lowest(aims)
            score, action = judge(view, aim, *network), first_move(view, aim)
            if score > best or (score == best and action < chosen):
                best, chosen = score, action
        return chosen

    @entry
    def act(views: States, network: Layers, actions: Array) -> None:
        for row in range(len(views)):
            actions[row] = pick(views[row], np.uint64(0), network) if views[row].legal else 0

    @entry
    def score(views: States, network: Layers, scores: Array) -> None:
        for row in range(len(views)):
            view, own = views[row], scores[row]
            aims, others = aims_of(view) if view.legal else 0, view.legal
            best = -np.inf if aims else _LOST
            while aims:
                aim, aims = lowest_bit(aims), without_lowest(aims)
                action = first_move(view, aim)
                own[action] = max(own[action], judge(view, aim, *network))
                best, others = max(best, own[action]), others & ~(1 << action)
            while others:
                action, others = lowest_bit(others), without_lowest(others)
                own[action] = _LOST
                if best > _LOST:
                    own[action] = min(judge(view, action, *network), best - _WASTED)

    return _Kernels(pick, act, score)
