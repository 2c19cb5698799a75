"""A table as a PettingZoo AEC env. A claim, a response and a show are separate turns."""

from copy import deepcopy
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from pyragym.envs.adapters.dict_observation import masked_space
from pyragym.envs.adapters.mixins import OnlyOpponentsChange
from pyragym.envs.adapters.single import ONLY_ROW, ReadView, Shortcut, SingleGame, readable_views
from pyragym.envs.compiled.jit import Array
from pyragym.envs.drawing.renderer import RENDER_FPS, RENDER_MODES, Renderer
from pyragym.envs.engine.batch import Batch, Snapshot
from pyragym.envs.errors import UserError, one_of

# What PettingZoo keeps beside the game.
_TURNS = (
    "agents",
    "agent_selection",
    "rewards",
    "terminations",
    "truncations",
    "infos",
    "_cumulative_rewards",
    "_skip_agent_selection",
)


class TableSnapshot(NamedTuple):
    game: Snapshot
    turns: dict[str, Any]


class TableEnv(SingleGame, OnlyOpponentsChange, AECEnv[str, dict[str, Array], Any]):  # type: ignore[misc]
    metadata = {  # noqa: RUF012
        "name": "pyramid_drinking_v0",
        "render_modes": RENDER_MODES,
        "render_fps": RENDER_FPS,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        batch: Batch,
        render_mode: str | None,
        spectator: bool,
        read_view: ReadView,
    ) -> None:
        super().__init__()
        self.batch, self.read_view = batch, read_view
        self.render_mode, self.spectator = Renderer(render_mode, spectator).mode, spectator
        game, encoding = batch.game, batch.encoding
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._no_rewards = dict.fromkeys(self.possible_agents, 0.0)
        self._shortcut = Shortcut(batch)
        self.observation_spaces = {
            agent: masked_space(game.observation_space(encoding), game.action_count)
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: game.action_space() for agent in self.possible_agents}

    def observation_space(self, agent: str) -> gym.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gym.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        # PettingZoo's own tests pass options that mean nothing here.
        known = {key: value for key, value in (options or {}).items() if key in Batch.reset_options}
        self.batch.reset(seed, known)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._pass_the_turn(self.batch.states["seat"].item())

    def observe(self, agent: str) -> dict[str, Array]:
        self.batch.require_begun()
        return self._observe(self._seats[one_of("agent", agent, self._seats)])

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self.agents:
            raise ResetNeeded("no game is in play: call reset()")
        agent = self.agent_selection
        seen = self._observe(self._seats[agent]) if observe else None
        ended = self.terminations[agent], self.truncations[agent]
        return seen, self._cumulative_rewards[agent], *ended, self.infos[agent]

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded("no game is in play: call reset()")
        if self.terminations[self.agent_selection]:
            if action is not None:
                raise UserError(f"the game is over, so the only action is None, not {action!r}")
            self._was_dead_step(None)
            return
        ended, seat, is_paid = self._shortcut.step(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        if is_paid:
            rewards = self.batch.states["rewards"].tolist()[0]
            self.rewards = dict(zip(self.agents, rewards, strict=False))
            self._accumulate_rewards()
        else:
            self.rewards = self._no_rewards.copy()
        if ended:
            self._end_game()
        self._pass_the_turn(seat)

    def view(self, agent: str | None = None) -> Any:
        """The position as an agent sees it, as a heuristic gets it; by default the one to act."""
        self.batch.require_begun()
        seat = self._seats[one_of("agent", agent or self.agent_selection, self._seats)]
        return readable_views(self.batch, self.read_view, ONLY_ROW, np.array([seat]))[0]

    def get_state(self) -> TableSnapshot:
        """A copy of the game in play, hidden cards included, for `set_state`."""
        self.batch.require_begun()
        return TableSnapshot(self.batch.snapshot(), {n: deepcopy(getattr(self, n)) for n in _TURNS})

    def set_state(self, state: TableSnapshot) -> None:
        """Go back to a state from `get_state`."""
        if not isinstance(state, TableSnapshot):
            raise UserError(f"expected a state from get_state(), not {type(state).__name__}")
        self.batch.restore(state.game)
        for name in _TURNS:
            setattr(self, name, deepcopy(state.turns[name]))

    def close(self) -> None:
        """A table holds nothing but memory."""

    def _observe(self, seat: int) -> dict[str, Array]:
        observation, mask = self._shortcut.observe(seat)
        return {"observation": observation, "action_mask": mask}

    def _pass_the_turn(self, seat: int) -> None:
        self.agent_selection = self.possible_agents[seat]
        if self.render_mode == "human":
            self.render()

    def _end_game(self) -> None:
        endings = {key: values.tolist()[0] for key, values in self.batch.endings(ONLY_ROW).items()}
        forfeited = endings.pop("illegal_action")
        for seat, agent in enumerate(self.agents):
            self.terminations[agent] = True
            self.infos[agent] = {key: values[seat] for key, values in endings.items()}
            self.infos[agent]["illegal_action"] = forfeited and agent == self.agent_selection
