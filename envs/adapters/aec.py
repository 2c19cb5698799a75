"""A table as a PettingZoo AEC env. A claim, a response and a show are separate turns."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from pyragym.envs.adapters.dict_observation import masked_space
from pyragym.envs.adapters.gym_env import (
    ONLY_ROW,
    RENDER_MODES,
    SingleGame,
    check_render_mode,
    single_action,
)
from pyragym.envs.batch import Batch
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.jit import Array


class TableEnv(SingleGame, AECEnv[str, dict[str, Array], Any]):  # type: ignore[misc]
    metadata = {  # noqa: RUF012
        "name": "pyramid_drinking_v0",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(self, batch: Batch, render_mode: str | None = None) -> None:
        super().__init__()
        self.batch = batch
        self.render_mode = check_render_mode(render_mode)
        game, encoding = batch.game, batch.encoding.name
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.agents: list[str] = []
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
        self._pass_the_turn()

    def observe(self, agent: str) -> dict[str, Array]:
        self.batch.require_begun()
        seats = np.array([self.possible_agents.index(one_of("agent", agent, self.possible_agents))])
        observations, masks = self.game.observe(
            self.batch.states, self.batch.encoding, ONLY_ROW, seats
        )
        return {"observation": observations[0], "action_mask": masks[0]}

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded("no game is in play: call reset()")
        if self.terminations[self.agent_selection]:
            if action is not None:
                raise UserError(f"the game is over, so the only action is None, not {action!r}")
            self._was_dead_step(None)
            return
        _, _, rewards, ended = self.batch.step(single_action(action))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = dict(zip(self.agents, rewards[0].tolist(), strict=True))
        self._accumulate_rewards()
        if ended[0]:
            self._end_game()
        self._pass_the_turn()

    def close(self) -> None:
        """A table holds nothing but memory."""

    def _pass_the_turn(self) -> None:
        self.agent_selection = self.possible_agents[self.batch.states["seat"][0]]
        if self.render_mode == "human":
            self.render()

    def _end_game(self) -> None:
        endings = self.batch.endings(ONLY_ROW)
        forfeited = bool(endings.pop("illegal_action")[0])
        for seat, agent in enumerate(self.agents):
            self.terminations[agent] = True
            self.infos[agent] = {key: values[0, seat].item() for key, values in endings.items()}
            self.infos[agent]["illegal_action"] = forfeited and agent == self.agent_selection
