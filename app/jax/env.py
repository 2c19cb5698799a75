"""What the solitaires share in JAX: Pgx's state, the rewards, and what an illegal action does."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import pgx
from jax import Array

from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import Game
from pyragym.envs.solitaire.family import SHAPED_SHARE
from pyragym.jax.observation import pack


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class State(pgx.State):  # type: ignore[misc]
    _position: Any  # the game's own, which has `cards_left`
    _to_clear: Array
    _is_over: Array  # unlike `terminated`, which `auto_reset` copies into the next game
    env_id: str = field(default="", metadata={"static": True})

    def _repr_html_(self) -> None:
        """Pgx can draw only its own games, so a notebook must show the fields."""


class SolitaireEnv(pgx.Env):  # type: ignore[misc]
    """A game fills in four functions of its own kind of position."""

    version, num_players = "v0", 1
    init = jax.jit(pgx.Env.init, static_argnums=0)

    def __init__(self, game: Game, observation: str, reward: str) -> None:
        self.game, self._encoding = game, game.encoding(observation)
        self._is_shaped = one_of("reward", reward, ("win", "shaped")) == "shaped"
        self._units = {field.name: field.high for field in game.encoding("compact").fields}

    @abstractmethod
    def _start(self, key: Array) -> tuple[Any, Array]: ...  # with its legal actions

    @abstractmethod
    def _play(self, position: Any, action: Array, key: Array) -> Any: ...

    @abstractmethod
    def _legal(self, position: Any) -> Array: ...

    @abstractmethod
    def _fields(self, position: Any, legal: Array) -> dict[str, Array]:
        """Those of every observation, by name, as ranks, counts and flags."""

    @property
    def id(self) -> str:
        return self.game.preset

    @property
    def num_actions(self) -> int:
        return self.game.action_count

    @property
    def observation_shape(self) -> tuple[int]:
        return (self._encoding.size,)

    @jax.jit(static_argnums=0)
    def step(self, state: State, action: Array, key: Array | None = None) -> Any:
        """As Pgx's, but without its branches, which `shard_map` refuses."""
        if key is None:
            raise UserError("step needs a key, to draw the cards: env.step(state, action, key)")
        state = self._step(state, action, key)
        return state.replace(observation=self.observe(state))

    def _init(self, key: Array) -> State:
        position, legal = self._start(key)
        return State(
            current_player=jnp.int32(0),
            observation=None,  # `init` fills it in
            rewards=jnp.zeros(1, np.float32),
            terminated=jnp.bool_(False),
            truncated=jnp.bool_(False),
            legal_action_mask=legal,
            _step_count=jnp.int32(0),
            _position=position,
            _to_clear=position.cards_left,
            _is_over=jnp.bool_(False),
            env_id=self.id,
        )

    def _step(self, state: State, action: Array, key: Array) -> Any:
        before, is_playing = state._position, ~(state.terminated | state.truncated)
        is_in_range = (action >= 0) & (action < self.num_actions)
        is_legal = is_playing & is_in_range & state.legal_action_mask[action]
        played = self._play(before, action, key)
        after = jax.tree.map(lambda new, old: jnp.where(is_legal, new, old), played, before)
        legal, is_won = self._legal(after), after.cards_left == 0
        is_over = jnp.where(is_playing, ~is_legal | is_won | ~legal.any(), state.terminated)
        reward = jnp.float32(is_legal & is_won)
        if self._is_shaped:
            cleared = (before.cards_left - after.cards_left) / state._to_clear
            reward = SHAPED_SHARE * cleared + (1 - SHAPED_SHARE) * reward
        return state.replace(
            rewards=reward[None],
            terminated=is_over,
            legal_action_mask=legal | is_over,  # as in Pgx, so that a softmax stays defined
            _step_count=state._step_count + is_playing,
            _position=after,
            _is_over=is_over,
        )

    def _observe(self, state: State, _player: Array) -> Array:
        legal = state.legal_action_mask & ~state._is_over
        return pack(self._encoding, self._fields(state._position, legal), self._units)
