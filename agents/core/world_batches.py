"""Many worlds at once, so that a search of someone's own needs no Python loop over them."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pyragym.agents.core.answers import as_array
from pyragym.envs.compiled.jit import Array, States, copy_states, take_states
from pyragym.envs.core import loops
from pyragym.envs.errors import UserError

if TYPE_CHECKING:
    from pyragym.agents.core.worlds import World, Worlds


class WorldBatch:
    """From `view.sample(rng, count=N)`. Each array has a row for each world, and is a fresh one."""

    def __init__(self, worlds: "Worlds", states: States) -> None:
        self._worlds, self._game, self._states = worlds, worlds.game, states

    def __len__(self) -> int:
        return len(self._states)

    def __repr__(self) -> str:
        return f"<{len(self):,} worlds of {self._worlds.game}>"

    def __getitem__(self, rows: Any) -> "WorldBatch | World":
        """Copies of the rows that NumPy would pick. A single number gives a single world."""
        picked = np.arange(len(self))[rows]
        states = take_states(self._states, picked.reshape(-1))
        return WorldBatch(self._worlds, states) if picked.ndim else self._worlds.world_of(states)

    def clone(self) -> "WorldBatch":
        return WorldBatch(self._worlds, copy_states(self._states))

    @property
    def masks(self) -> Array:
        """Which actions are legal, as booleans. In a game that is over, none is."""
        return self._game.masks(self._states)

    @property
    def over(self) -> Array:
        is_over: Array = self._states["legal"] == 0
        return is_over

    @property
    def seats(self) -> Array:
        """The seat to act."""
        return self._states["seat"].astype(np.int64)

    @property
    def payoffs(self) -> Array:
        """[world, seat]: the total since the deal. In a solitaire it is 1 once the game is won."""
        payoffs = np.empty((len(self), self._game.players))
        loops.payer(self._game.family)(self._states, payoffs)
        return payoffs

    def observe(self, observation: str = "float") -> Array:
        """What the seat to act would observe in an env."""
        return self._game.observe(self._states, self._worlds.encoding(observation))[0]

    def step(self, actions: Any) -> "WorldBatch":
        """Play an action in each world whose game is not over. Returns this batch."""
        actions = as_array("step", actions)
        if actions.shape != (len(self),) or (len(self) and actions.dtype.kind not in "iu"):
            raise UserError(
                f"{len(self)} worlds need {len(self)} whole numbers as actions, not "
                f"{actions.dtype} of the shape {actions.shape}"
            )
        legal = self._states["legal"]
        rows = np.flatnonzero(legal)
        actions = actions[rows].astype(np.int64)
        is_illegal = (actions < 0) | (legal[rows] >> actions.clip(0, 63) & 1 == 0)
        if is_illegal.any():
            first = is_illegal.argmax()
            raise UserError(f"action {actions[first]} is not legal in world {rows[first]}")
        rewards = np.zeros((len(self), self._game.players))
        loops.stepper(self._game.family)(self._states, rows, actions, rewards)
        return self
