"""Someone's own network, from any library: `fn(observations, masks)` over the env's own arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pyragym.agents.core.agent import Agent, Decision, Memory, certain
from pyragym.agents.core.answers import FAILURES, AgentFailure, as_array, check_answer
from pyragym.agents.core.chance import one_move_ahead
from pyragym.agents.core.recurrence import Recurrence, parts_of
from pyragym.agents.families import encoding_for
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.errors import UserError
from pyragym.envs.games import GameLike
from pyragym.envs.plug_ins import FAMILIES


class BatchPolicy(Agent):
    """An agent from a function of the env's own observations, such as a network of any library.

    Args:
        function: Takes a batch of observations and of boolean masks. It returns an action for each
            row, or a row of probabilities, which is sampled among the legal actions. It gets float
            observations, unless its attribute `observation` names another. To remember, it has a
            method `initial_state(games)`, takes that state as a third argument, and returns its
            answer and the new state. To guide a search, it has a method `values(observations)`,
            which returns the chance of winning each position.
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        name: What results call it.

    Example:
        even = pyragym.agents.BatchPolicy(lambda observations, masks: masks, "tripeaks")
        print(pyragym.evaluate("tripeaks", even, deals=100))
    """

    def __init__(self, function: Callable[..., Any], game: GameLike, name: str = "policy") -> None:
        if not callable(function):
            raise UserError(
                f"a policy is a function of (observations, masks), not {function!r:.60}"
            )
        super().__init__(name, game)
        self.function = function
        self.encoding = encoding_for(self.game, getattr(function, "observation", "float"))
        self._recurrence = Recurrence.of(name, function)
        self._is_jax = False  # until it answers with an array of JAX's

    def initial_memory(self, games: int) -> Memory:
        return self._recurrence and self._recurrence.initial_memory(games)

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        rows, count = self._rows_to_ask(len(views)), len(views)
        observations, masks = self.game.observe(views, self.encoding, rows)
        legal = masks.astype(bool)
        if self._recurrence is None:
            answer = self._call(self.function, observations, legal)
            return Decision(self._probabilities(answer, masks)[:count])
        both = self._call(self.function, observations, legal, self._recurrence.unpack(memory[rows]))
        if not (isinstance(both, tuple) and len(both) == 2):
            raise UserError(f"{self.name} has an initial_state, so it must return (answer, state)")
        memory = self._recurrence.pack(both[1], len(rows))[:count]
        return Decision(self._probabilities(both[0], masks)[:count], memory=memory)

    def _rows_to_ask(self, count: int) -> Array:
        """JAX compiles anew for each size of batch, so there rows repeat up to a power of two."""
        size = 1 << (count - 1).bit_length() if self._is_jax and count else count
        return np.resize(np.arange(count), size)

    def action_values(self, views: States) -> Array:
        if not hasattr(self.function, "values"):
            raise UserError(f"{self.name} gives no values; add a method values(observations)")
        return one_move_ahead(self.game, views, self._position_values)

    def _position_values(self, views: States) -> Array:
        count = len(rows := self._rows_to_ask(len(views)))
        observations, _ = self.game.observe(views, self.encoding, rows)
        values = as_array(self.name, self._call(self.function.values, observations))  # type: ignore[attr-defined]
        fits = values.shape in ((count,), (count, 1)) and values.dtype.kind in "biuf"
        if not (fits and ((values >= 0) & (values <= 1)).all()):
            raise UserError(
                f"the values of {self.name} must be a chance of winning, from 0 to 1, for each of "
                f"its {count} observations"
            )
        return values.reshape(-1)[: len(views)]

    def _call(self, function: Callable[..., Any], observations: Array, *others: Any) -> Any:
        try:
            answer = function(observations, *others)
        except FAILURES as error:
            raise AgentFailure(
                f"{self.name} raised {error!r}, given {self.encoding.name} observations of shape "
                f"{observations.shape} from {self.game}. Was it made for another game or encoding?"
            ) from error
        self._is_jax |= any(type(part).__module__.startswith("jax") for part in parts_of(answer))
        return answer

    def _probabilities(self, answer: Any, masks: Array) -> Array:
        answer = as_array(self.name, answer)
        if answer.ndim == 2 and answer.shape[1] != 1:
            return self._legal_probabilities(answer, masks)
        actions = check_answer(self.name, answer.reshape(-1), len(masks), self.game)
        return certain(actions, self.game)

    def _legal_probabilities(self, answer: Array, masks: Array) -> Array:
        if answer.shape != masks.shape:
            fits = [name for name, f in FAMILIES.items() if answer.shape[1] == f.action_count]
            raise UserError(
                f"{self.name} returned probabilities of shape {answer.shape}, and {self.game} "
                f"needs {masks.shape}" + (f"; it would fit {fits[0]}" if fits else "")
            )
        is_numeric = answer.dtype.kind in "biuf"
        if not (is_numeric and np.isfinite(answer).all() and (answer >= 0).all()):
            raise UserError(f"{self.name} returned values that are no probabilities; use a softmax")
        if not answer.any(axis=1).all():
            raise UserError(f"{self.name} returned a row of probabilities that are all zero")
        legal = answer * masks
        # With nothing on a legal action, the move is illegal and is counted as such.
        weights = np.where(legal.any(axis=1, keepdims=True), legal, answer).astype(float)
        weights /= weights.max(axis=1, keepdims=True)  # their own sum could overflow
        probabilities: Array = weights / weights.sum(axis=1, keepdims=True)
        return probabilities
