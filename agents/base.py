"""The base class of agents, and the ways in which they turn scores into actions."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from pyragym.envs.games import Game
from pyragym.envs.intrinsics import count_bits, nth_bit
from pyragym.envs.jit import Array, Key, State, States, entry, inline
from pyragym.envs.streams import below, draw, uniform

# A kernel that picks one of two or more legal actions: (view, weights, random bits) -> action.
Choose = Callable[[State, Array, Key], int]


class Agent(ABC):
    """A `Policy` with a name, made for one game."""

    thread_safe = True

    def __init__(self, name: str, game: Game) -> None:
        self.name = name
        self.game = game

    @abstractmethod
    def act(self, views: States, keys: Array) -> Array: ...

    def __repr__(self) -> str:
        return f"<{self.name} for {self.game}>"


class SamplingAgent(Agent):
    """An agent that can state the chance of each action, which exact analysis needs."""

    @abstractmethod
    def probabilities(self, views: States, keys: Array) -> Array: ...

    def act(self, views: States, keys: Array) -> Array:
        return sample(self.probabilities(views, keys), views, keys)


class KernelAgent(Agent):
    def __init__(self, name: str, game: Game, choose: Choose, weights: Array | None = None) -> None:
        super().__init__(name, game)
        self.choose = choose
        self.weights = np.zeros(1) if weights is None else weights

    def act(self, views: States, keys: Array) -> Array:
        actions = np.empty(len(views), np.int64)
        _chooser(self.game.family.name, self.choose)(views, keys, self.weights, actions)
        return actions


@functools.cache
def _chooser(family: str, choose: Choose) -> Callable[[States, Array, Array, Array], None]:
    @entry(family, choose.__name__)
    def choose_all(views: States, keys: Array, weights: Array, actions: Array) -> None:
        for row in range(len(views)):
            view = views[row]
            if count_bits(view.legal) > 1:
                actions[row] = choose(view, weights, draw(keys[row], view.moves))
            else:
                actions[row] = nth_bit(view.legal, 0)

    return choose_all


@inline
def any_of(actions: int, bits: Key) -> int:
    """One of a set of actions, evenly."""
    return nth_bit(actions, below(bits, count_bits(actions)))


@inline
def keep_best(best: float, tied: int, score: float, action: int) -> tuple[float, int]:
    """Fold one more scored action into the best score so far and the set that has it."""
    if score > best + 1e-9:
        return score, 1 << action
    return best, (tied | 1 << action if score > best - 1e-9 else tied)


def move_bits(views: States, keys: Array) -> Array:
    """The random bits for each view's move."""
    bits: Array = draw(keys, views["moves"])
    return bits


def sample(weights: Array, views: States, keys: Array) -> Array:
    """An action a row, with chances in proportion to `weights`."""
    actions = np.empty(len(views), np.int64)
    _sample(np.ascontiguousarray(weights, float), move_bits(views, keys), actions)
    return actions


@entry()
def _sample(weights: Array, bits: Array, actions: Array) -> None:
    for row in range(len(weights)):
        point = uniform(bits[row]) * weights[row].sum()
        actions[row] = 0
        for action in range(weights.shape[1]):
            if weights[row, action] > 0 and point >= 0:
                actions[row] = action
                point -= weights[row, action]
