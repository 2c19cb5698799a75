"""The base class of agents, and the ways in which they turn scores into actions."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pyragym.agents.core.answers import action_chances
from pyragym.envs.compiled.bits import count_bits, lowest_bit, nth_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, State, States, entry, inline
from pyragym.envs.compiled.streams import below, keys_from_seed, random_bits, uniform
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game, GameLike, make_game

if TYPE_CHECKING:
    from pyragym.agents.core.readable import View

# A kernel that narrows down two or more legal actions: (view, weights) -> a bit for each one kept.
Shortlist = Callable[[State, Array], int]

CHANCE_SAMPLES = 100


class Chooser(NamedTuple):
    """An agent as compiled code can call it."""

    choose: Callable[[State, Key, Any], int]  # a kernel: (view, key, data) -> a legal action
    data: Any


class Agent(ABC):
    """A player of many games at once. Subclass it, and write `act(views, keys)`.

    `views` is a NumPy record array with a row for each game: its state, with the hidden cards
    blanked. `keys` has a number for each, which stays the same through a game and can seed its
    random choices. `act` returns an action for each row.

    Args:
        name: What results call it.
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.

    Example:
        class FirstLegal(pyragym.agents.Agent):
            def act(self, views, keys):
                return self.game.masks(views).argmax(axis=1)


        print(pyragym.evaluate("tripeaks", FirstLegal("first", "tripeaks"), deals=100))
    """

    # True only if `act` keeps nothing between calls, such as a generator. Threads then share it.
    thread_safe = False
    sees_every_card = False  # it is handed whole states, and every result labels it a ceiling
    plays_only_its_preset = False  # most can also play their game under other options
    takes_milliseconds = False  # for a game, so it gets few deals at a time and progress shows
    remembers = False  # it keeps something for each key, until `forget` says that the game is over

    def __init__(self, name: str, game: GameLike) -> None:
        self.name = name
        self.game = make_game(game)

    @abstractmethod
    def act(self, views: States, keys: Array) -> Array: ...

    def forget(self, keys: Array) -> None:  # noqa: B027 (most remember nothing)
        """Called if it `remembers`, before games with these keys begin and after they end."""

    def chooser(self) -> Chooser | None:
        """If it has one, a playout runs without Python."""
        return None

    def chances(self, view: "View") -> dict[str, float]:
        """The probability of each legal move in a readable view, by the move's name.

        An agent that draws at random, and states no probabilities, is asked 100 times.
        """
        if self.sees_every_card:
            raise UserError(f"{self.name} needs every card, and a view hides some")
        if not hasattr(view, "repeated") or view.game.family is not self.game.family:
            raise UserError(
                f"{self.name} needs a view of {self.game}, as from env.unwrapped.view()"
            )
        chances = self._chances_in(view) if view.moves else np.empty(0)
        return {move.name: float(chances[move.action]) for move in view.moves}

    def _chances_in(self, view: "View", samples: int = CHANCE_SAMPLES) -> Array:
        keys = keys_from_seed(0, samples)
        try:
            rows = action_chances(self, view.repeated(samples), keys, self.game)
        finally:
            self.forget(keys)
        mean: Array = rows[0] if (rows == rows[0]).all() else rows.mean(axis=0)
        return mean

    def __repr__(self) -> str:
        return f"<{self.name} for {self.game}>"


class SamplingAgent(Agent):
    """An agent that can state the chance of each action, which exact analysis needs."""

    @abstractmethod
    def probabilities(self, views: States, keys: Array) -> Array: ...

    def act(self, views: States, keys: Array) -> Array:
        return sample(self.probabilities(views, keys), views, keys)


class MixtureAgent(SamplingAgent):
    """Plays each game as one of its `mixture`, drawn evenly and in secret."""

    mixture: Sequence[Agent]

    def _chances_in(self, view: "View", samples: int = CHANCE_SAMPLES) -> Array:
        mean: Array = np.mean([part._chances_in(view, samples) for part in self.mixture], axis=0)
        return mean


class KernelAgent(SamplingAgent):
    """Picks evenly from the shortlist that a kernel draws up."""

    thread_safe = True

    def __init__(self, name: str, game: Game, shortlist: Shortlist, weights: Array) -> None:
        super().__init__(name, game)
        self.shortlist = shortlist
        self.weights = weights

    def probabilities(self, views: States, keys: Array) -> Array:
        listed = self._choose(views, keys)[0][:, None] >> np.arange(self.game.action_count) & 1
        probabilities: Array = listed / listed.sum(axis=1, keepdims=True)
        return probabilities

    def act(self, views: States, keys: Array) -> Array:
        return self._choose(views, keys)[1]

    def chooser(self) -> Chooser:
        return Chooser(_picker(self.shortlist), self.weights)

    def _choose(self, views: States, keys: Array) -> tuple[Array, Array]:
        lists, actions = np.empty((2, len(views)), np.int64)
        _chooser(self.shortlist)(views, keys, self.weights, lists, actions)
        return lists, actions


@functools.cache
def _chooser(shortlist: Shortlist) -> Callable[..., None]:
    @entry
    def choose(views: States, keys: Array, weights: Array, lists: Array, actions: Array) -> None:
        for row in range(len(views)):
            view = views[row]
            lists[row] = shortlist(view, weights) if count_bits(view.legal) > 1 else view.legal
            actions[row] = _pick_evenly(lists[row], view, keys[row])

    return choose


@functools.cache
def _picker(shortlist: Shortlist) -> Callable[[State, Key, Array], int]:
    @inline
    def pick(view: State, key: Key, weights: Array) -> int:
        listed = shortlist(view, weights) if count_bits(view.legal) > 1 else view.legal
        return _pick_evenly(listed, view, key)

    return pick


@inline
def _pick_evenly(actions: int, view: State, key: Key) -> int:
    return nth_bit(actions, below(random_bits(key, view.moves), count_bits(actions)))


@inline
def keep_best(best: float, tied: int, score: float, action: int) -> tuple[float, int]:
    """Fold one more scored action into the best score so far and the set that has it."""
    is_better, is_as_good = score > best + 1e-9, score > best - 1e-9
    return (score if is_better else best), tied * (not is_better) | is_as_good << action


def move_bits(views: States, keys: Array) -> Array:
    """The random bits for each view's move."""
    bits: Array = random_bits(keys, views["moves"])
    return bits


def sample(weights: Array, views: States, keys: Array) -> Array:
    """An action a row, with chances in proportion to `weights`."""
    actions = np.empty(len(views), np.int64)
    _sample(np.ascontiguousarray(weights, float), move_bits(views, keys), actions)
    return actions


@entry
def _sample(weights: Array, bits: Array, actions: Array) -> None:
    for row in range(len(weights)):
        actions[row] = sample_one(weights[row], (1 << weights.shape[1]) - 1, bits[row])


@inline
def sample_one(weights: Array, candidates: int, bits: Key) -> int:
    total, chosen, actions = 0.0, 0, candidates
    while actions:
        total, actions = total + weights[lowest_bit(actions)], without_lowest(actions)
    point = uniform(bits) * total
    while candidates:
        weight = weights[lowest_bit(candidates)]
        chosen = lowest_bit(candidates) if (weight > 0) & (point >= 0) else chosen
        point, candidates = point - weight, without_lowest(candidates)
    return chosen
