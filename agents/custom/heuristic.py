"""Someone's own heuristic: a function `fn(view, rng)` that returns a move, or a class of such."""

import functools
import inspect
import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyragym.agents.core.agent import CHANCE_SAMPLES, Agent, Decision, Memory, Pace
from pyragym.agents.core.answers import FAILURES, AgentFailure
from pyragym.agents.core.keywords import (
    REQUIRED,
    defaults_of,
    name_with_keywords,
    unwrapped,
    with_keywords,
)
from pyragym.agents.core.sampling import move_bits
from pyragym.agents.core.worlds import Move, View, Worlds
from pyragym.agents.custom.playouts import worlds_of
from pyragym.agents.families import baseline_agent
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core.family import Counts
from pyragym.envs.errors import UserError, did_you_mean, whole_number
from pyragym.envs.games import GameLike


class MoveRng(np.random.Generator):
    """One generator for all moves, since a new one costs more than most heuristics.

    Even setting its state costs a quarter of a simple one, so that waits for the move's first draw.
    """

    def __init__(self, bit_generator: np.random.BitGenerator | None = None) -> None:
        super().__init__(bit_generator or np.random.PCG64(0))  # `spawn` passes one
        self._state: Any = super().bit_generator.state
        self.next_bits: int | None = None  # the move's, until something is drawn

    @property
    def bit_generator(self) -> np.random.BitGenerator:
        self._catch_up()
        return super().bit_generator

    def _catch_up(self) -> None:
        if self.next_bits is not None:
            self._state["state"]["state"] = self.next_bits << 64 | self.next_bits
            super().bit_generator.state, self.next_bits = self._state, None

    def __reduce__(self) -> Any:
        return np.random.Generator, (self.bit_generator,)

    def choice(self, a: Any, *arguments: Any, **keywords: Any) -> Any:
        """NumPy's own pick, without first making a list of moves into an array, which is slow."""
        if arguments or keywords or type(a) is not list or not (a and hasattr(a[0], "action")):
            self._catch_up()
            return super().choice(a, *arguments, **keywords)
        return a[self.integers(len(a))] if len(a) > 1 else a[0]


def _after_catching_up(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def draw(rng: MoveRng, *arguments: Any, **keywords: Any) -> Any:
        rng._catch_up()
        return method(rng, *arguments, **keywords)

    return draw


for _name, _method in vars(np.random.Generator).items():
    if callable(_method) and _name not in vars(MoveRng) and not _name.startswith("_"):
        setattr(MoveRng, _name, _after_catching_up(_method))


@dataclass
class Past:
    """The memory of a heuristic that is a class: an object of it, and the turns that it was shown.

    Such an object may hold things that cannot be copied, so a snapshot does not copy it. If play
    goes back to an earlier turn, a new object is shown the same turns again.
    """

    turns: tuple[tuple[bytes, int], ...] = ()  # each view, with the random bits of its move
    player: Callable[..., Any] | None = None  # None once it has gone on to a later turn

    def take_turn(
        self, make_player: Callable[[], Any], worlds: Worlds, view: View, bits: int, rng: MoveRng
    ) -> tuple[Any, "Past"]:
        """The player's answer, and the past that then follows this one."""
        player, self.player = self.player, None
        if player is None:
            player = make_player()
            for earlier, earlier_bits in self.turns:
                rng.next_bits = earlier_bits
                player(worlds.read(np.frombuffer(bytearray(earlier), worlds.state_dtype))[0], rng)
        rng.next_bits = bits
        return player(view, rng), Past((*self.turns, (view.repeated(1).tobytes(), bits)), player)


_MEMORY = np.dtype([("turns", np.int32), ("turns_left_to_tips", np.int32), ("past", object)])


class Heuristic(Agent):
    """An agent from a plain function, which is shown one position at a time.

    Args:
        function: Takes a readable view and a NumPy generator. It returns one of `view.moves` (or
            its name or action), a dict of moves and weights to draw from, or None to leave the
            choice to `tips`. Or a class whose objects are called in that way: one is made for each
            game and seat, so it may remember.
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        name: What results call it; by default the function's name, with any keywords.

    Example:
        first = pyragym.agents.Heuristic(lambda view, rng: view.moves[0], "tripeaks", "first")
        print(pyragym.evaluate("tripeaks", first, deals=100))
    """

    pace = Pace.PYTHON

    def __init__(
        self, function: Callable[..., Any], game: GameLike, name: str | None = None
    ) -> None:
        if not callable(function):
            raise UserError(f"a heuristic is a function of (view, rng), not {function!r:.60}")
        super().__init__(name or name_with_keywords(function), game)
        self.function = function
        self.fallback = baseline_agent(self.game)
        self.remembers = inspect.isclass(unwrapped(function))  # a function's memory only counts
        self._worlds = worlds_of(self.game)
        self._action_count = self.game.action_count
        self._has_drawn = False  # whether it used the generator, when last shown just one view
        self._check_function()

    def initial_memory(self, games: int) -> Memory:
        memory = np.zeros(games, _MEMORY)
        memory["past"] = None
        return memory

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        probabilities = np.zeros((len(views), self._action_count))
        memory, rng, rows, actions, left_to_tips = memory.copy(), MoveRng(), [], [], []
        turns = zip(self._worlds.read(views), move_bits(views, keys).tolist(), strict=True)
        for row, (view, bits) in enumerate(turns):
            rng.next_bits = bits
            try:
                if self.remembers:
                    past = memory["past"][row] or Past()
                    answer, memory["past"][row] = past.take_turn(
                        self.function, self._worlds, view, bits, rng
                    )
                else:
                    answer = self.function(view, rng)
            except FAILURES as error:
                raise AgentFailure(f"{self.name} raised {error!r}", row) from error
            if answer is None:
                left_to_tips.append(row)
            elif type(answer) is Move or not isinstance(answer, Mapping):  # the first test is quick
                rows.append(row)
                actions.append(self._action(answer, view))
            else:
                for move, chance in self._chances(answer).items():
                    probabilities[row, self._action(move, view)] += chance
        probabilities[rows, actions] = 1
        if left_to_tips:
            by_tips = self.fallback.decide_afresh(views.take(left_to_tips), keys[left_to_tips])
            probabilities[left_to_tips] = by_tips.probabilities
            memory["turns_left_to_tips"][left_to_tips] += 1
        memory["turns"] += 1
        self._has_drawn = len(views) == 1 and rng.next_bits is None
        return Decision(probabilities, memory=memory)

    def count_conduct(self, memory: Memory) -> Counts:
        return {key: int(memory[key].sum()) for key in ("turns", "turns_left_to_tips")}

    def _mean_probabilities(self, view: View, samples: int = CHANCE_SAMPLES) -> Array:
        once = super()._mean_probabilities(view, 1)
        return super()._mean_probabilities(view, samples) if self._has_drawn else once

    def _check_function(self) -> None:
        kind: Any = unwrapped(self.function)
        if self.remembers and not any("__call__" in vars(base) for base in kind.__mro__):
            raise UserError(f"the class {kind.__name__} needs a method __call__(self, view, rng)")
        if isinstance(self.function, functools.partial):
            with_keywords(kind, self.function.keywords, 2)
        for keyword, default in defaults_of(self.function, 2).items():
            if default is REQUIRED and not hasattr(kind, "__wrapped__"):  # a decorator may give it
                raise UserError(f"{self.name} needs a value for {keyword}; add :{keyword}=VALUE")

    def _chances(self, answer: Mapping[Any, Any]) -> dict[Any, float]:
        weights = [w.item() if isinstance(w, np.generic) else w for w in answer.values()]
        if not (all(map(_is_weight, weights)) and any(weights)):
            raise UserError(f"{self.name} returned weights that are no chances: {weights!r:.200}")
        largest = max(weights)  # their own sum could overflow
        shares = [float(weight / largest) for weight in weights]
        return {move: share / sum(shares) for move, share in zip(answer, shares, strict=True)}

    def _action(self, answer: Any, view: Any) -> int:
        action = getattr(answer, "action", answer)
        if type(action) is int and 0 <= action < self._action_count:  # the usual case, and quick
            return action
        if isinstance(action, numbers.Integral) and not isinstance(action, bool):
            return whole_number(f"an action of {self.name}", action, 0, self.game.action_count - 1)
        by_name = {move.name: int(move.action) for move in view.moves}
        if isinstance(answer, str) and answer in by_name:
            return by_name[answer]
        raise UserError(
            f"{self.name} returned {answer!r}, which is not one of view.moves, a move's name or "
            f"None{did_you_mean(answer, by_name)} (legal: {', '.join(by_name)})"
        )


def _is_weight(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not value < 0 and value < math.inf
