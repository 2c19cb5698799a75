"""The one interface of every player: built in, trained, or someone's own."""

import enum
import functools
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, overload

import numpy as np

from pyragym.agents.core.answers import check_answer
from pyragym.agents.core.sampling import sample
from pyragym.agents.core.worlds import View
from pyragym.envs.compiled.jit import Array, Key, States
from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.envs.core.family import Counts
from pyragym.envs.core.options import Options
from pyragym.envs.core.state import OwnState
from pyragym.envs.errors import RulesNotice, UserError
from pyragym.envs.games import Game, GameLike, make_game

# What an agent keeps from one of its turns to the next: an array with a row for each game, or None.
Memory = Any

CHANCE_SAMPLES = 100


class Decision(NamedTuple):
    """What an agent makes of a batch of views."""

    probabilities: Array  # [game, action]
    values: Array | None = None  # [game, action]: the chance of winning after each, if it can tell
    memory: Memory = None  # for its next turn in each game


class Pace(enum.Enum):
    """How long an agent takes, which decides how many deals it plays, and on what workers."""

    BATCHED = "microseconds a game"
    PYTHON = "a call of Python for each turn"
    SOLVER = "many milliseconds a game"


class Chooser(NamedTuple, Generic[OwnState]):
    """An agent as compiled code can call it."""

    choose: Callable[[OwnState, Key, Any], int]  # a kernel: (view, key, data) -> a legal action
    data: Any


class TurnPlayer(Protocol):
    """A compiled loop that plays each of `rows` for as long as occupant `index` has the turn."""

    def __call__(
        self, states: States, rows: Array, occupants: Array, index: int, keys: Array, payoffs: Array
    ) -> None: ...


class Agent:
    """A player of many games at once. Subclass it, and write `act(views, keys)`.

    `views` is a NumPy record array with a row for each game: its state, with the hidden cards
    blanked. `keys` has a number for each, which stays the same through a game and can seed its
    random choices. `act` returns an action for each row.

    To state probabilities or values, or to remember, write `decide` instead.

    Args:
        name: What results call it.
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.

    Example:
        class FirstLegal(pyragym.agents.Agent):
            def act(self, views, keys):
                return self.game.masks(views).argmax(axis=1)


        print(pyragym.evaluate("tripeaks", FirstLegal("first", "tripeaks"), deals=100))
    """

    thread_safe = False  # true if the object keeps nothing between calls, such as a generator
    can_be_copied = False  # to other processes; `make_agent` knows from how it was named
    sees_every_card = False  # it is handed whole states, and every result labels it a ceiling
    pace = Pace.BATCHED
    solver_memory = 0  # the most bytes that its solver may take
    source_file: Path | None = None  # the code, model or table that it was loaded from

    def __init__(self, name: str, game: GameLike) -> None:
        if type(self).act is Agent.act and type(self).decide is Agent.decide:
            raise TypeError(f"{type(self).__name__} must have act(views, keys), or decide")
        self.name = name
        self.game = make_game(game)

    def initial_memory(self, games: int) -> Memory:
        """An array with a row for each of so many new games, or None if it remembers nothing."""
        return None

    @functools.cached_property
    def remembers(self) -> bool:
        """Whether its memory of earlier turns can change how it plays."""
        return self.initial_memory(1) is not None

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        """Return (probabilities, values, memory), each with a row for each view.

        The caller draws the actions, and keeps the new memory until each game's next turn. It may
        also keep the old one, to go back to, so leave that as it is.
        """
        actions = check_answer(self.name, self.act(views, keys), len(views), self.game)
        return Decision(certain(actions, self.game))

    def act(self, views: States, keys: Array) -> Array:
        """Return an action for each view. This is only for an agent that remembers nothing."""
        if self.remembers:
            raise UserError(
                f"{self.name} remembers its turns, and act has no memory; "
                "call decide(views, keys, memory), starting from initial_memory(games)"
            )
        return self.draw_actions(self.decide_afresh(views, keys), views, keys)

    def draw_actions(self, decision: Decision, views: States, keys: Array) -> Array:
        return sample(decision.probabilities, views, keys)

    def decide_afresh(self, views: States, keys: Array) -> Decision:
        """As if each view were the first turn of a game."""
        return checked_decision(self, views, keys, self.initial_memory(len(views)))

    def chances(self, view: View) -> dict[str, float]:
        """The probability of each legal move in a readable view, by the move's name.

        An agent that draws at random, and states no probabilities, is asked 100 times.
        """
        self._check_view(view)
        if not view.moves:
            return {}
        parts = self.secret_mixture() or [self]
        chances = np.mean([part._mean_probabilities(view) for part in parts], axis=0)
        return {move.name: float(chances[move.action]) for move in view.moves}

    @overload
    def values(self, view: View) -> dict[str, float]: ...

    @overload
    def values(self, view: Sequence[View]) -> Array: ...

    def values(self, view: View | Sequence[View]) -> dict[str, float] | Array:
        """The chance of winning after each legal move in a readable view, by the move's name.

        For a list of views it gives an array of [view, action], with 0 for an illegal action.
        """
        if isinstance(view, Sequence):
            return self._values_of_many(view)
        (values,) = self._values_of_many([view])
        return {move.name: float(values[move.action]) for move in view.moves}

    def _values_of_many(self, views: Sequence[View]) -> Array:
        for view in views:
            self._check_view(view)
        values = np.zeros((len(views), self.game.action_count))
        if rows := [row for row, view in enumerate(views) if view.moves]:
            records = [views[row].repeated(1) for row in rows]
            playing = np.concatenate(records, dtype=records[0].dtype)
            values[rows] = np.where(self.game.masks(playing), self.action_values(playing), 0)
        return values

    def action_values(self, views: States) -> Array:
        """[game, action]. Write this too if values cost more than `decide` needs to spend."""
        values = self.decide_afresh(views, np.zeros(len(views), np.uint64)).values
        if values is None:
            raise UserError(f"{self.name} gives no values; best, search and optimal do")
        return np.asarray(values)

    def _check_view(self, view: View) -> None:
        if self.sees_every_card:
            raise UserError(f"{self.name} needs every card, and a view hides some")
        if not isinstance(view, View) or view.game.family is not self.game.family:
            raise UserError(
                f"{self.name} needs a view of {self.game}, as from env.unwrapped.view()"
            )

    def _mean_probabilities(self, view: View, samples: int = CHANCE_SAMPLES) -> Array:
        samples = 1 if self.pace is Pace.SOLVER else samples  # a solver draws nothing at random
        rows = self.decide_afresh(view.repeated(samples), keys_from_seed(0, samples)).probabilities
        mean: Array = rows[0] if (rows == rows[0]).all() else rows.mean(axis=0)
        return mean

    def check_fit(self, game: Game) -> None:
        """Refuse a game that it cannot play, and give notice of one with other options."""
        check_fit(self.name, self.game.preset, self.game.options, game)

    def secret_mixture(self) -> Sequence["Agent"]:
        """The agents from which it draws one to play each game, if it does."""
        return ()

    def count_conduct(self, memory: Memory) -> Counts:
        """What an evaluation reports about how it played, from its memory of finished games."""
        return {}

    # Two shortcuts, for the agents that are compiled. They play just as `decide` does.

    def chooser(self) -> Chooser | None:
        """With one, a playout runs without Python."""
        return None

    def turn_player(self) -> TurnPlayer | None:
        """With one, a run of turns at a table does. Agents whose loops are equal play alike."""
        return None

    def __repr__(self) -> str:
        return f"<{self.name} for {self.game}>"


def checked_decision(agent: Agent, views: States, keys: Array, memory: Memory) -> Decision:
    """`decide` may be someone's own, and compiled code checks no index."""
    answer, shape = agent.decide(views, keys, memory), (len(views), agent.game.action_count)
    if not (isinstance(answer, tuple) and len(answer) == 3 and np.shape(answer[0]) == shape):
        raise UserError(
            f"the decide of {agent.name} must return (probabilities, values, memory), with "
            f"probabilities of the shape {shape}"
        )
    if np.shape(answer[2]) != np.shape(memory):
        raise UserError(f"{agent.name} must return a memory of the shape that it was given")
    return Decision(np.asarray(answer[0]), *answer[1:])


def certain(actions: Array, game: Game) -> Array:
    """The probabilities of a player who is sure to take these actions."""
    probabilities: Array = np.eye(game.action_count)[actions]
    return probabilities


def check_fit(
    name: str, preset: str, options: Options, game: Game, all_table_sizes: bool = False
) -> None:
    """Refuse a policy made for another game, and give notice of one made for other options."""
    original = make_game(preset)
    if original.family is not game.family:
        raise UserError(f"{name} was made for {original.preset}, not {game}; use {original.preset}")
    if all_table_sizes:
        options = {name: value for name, value in options.items() if name != "players"}
    if differences := game.family.differences(options, game.options):
        notice = f"{name} was trained with {', '.join(differences)}, and is now playing {game}"
        warnings.warn(notice, RulesNotice, stacklevel=2)
