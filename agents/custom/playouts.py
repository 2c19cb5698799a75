"""Playing a world to its end, by any agent."""

import functools
from typing import Any

import numpy as np

from pyragym.agents.built_in import built_in_agent, named_agents
from pyragym.agents.core import world_loops
from pyragym.agents.core.agent import Agent
from pyragym.agents.core.worlds import Playout, Worlds
from pyragym.agents.custom.callables import ActingObject, can_act
from pyragym.agents.families import agents_for, baseline_agent, encoding_for
from pyragym.agents.seating import Seating, seat_keys
from pyragym.agents.spec import parse_agent
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError, unknown
from pyragym.envs.games import Game


def worlds_of(game: Game) -> Worlds:
    return Worlds(game, agents_for(game).view, _make_playout, functools.partial(encoding_for, game))


def _make_playout(game: Game, given: Any) -> Playout:
    agent = _as_agent(game, given)
    chooser = agent.chooser()
    if chooser is None:
        return functools.partial(_play_in_python, game, agent)
    loop, players = world_loops.playout(game.family, chooser.choose), game.players

    def play(state: Array, key: int) -> Array:
        payoffs = np.empty(players)
        loop.call(state, key, chooser.data, payoffs)
        return payoffs

    return play


def _as_agent(game: Game, given: Any) -> Agent:
    if given is None:
        return baseline_agent(game)
    if isinstance(given, Agent):
        given.check_fit(game)
        return given
    if can_act(given):
        return ActingObject(given, game)
    if not isinstance(given, str):
        raise UserError(f"a playout takes a name, or what make_agent returns, not {given!r:.60}")
    if agent := built_in_agent(parse_agent(given), game):
        return agent
    choices = unknown("built-in agent", given, named_agents(game))
    raise UserError(f"{choices}; for another, pass what make_agent returns")


def _play_in_python(game: Game, agent: Agent, state: Array, key: int) -> Array:
    keys = seat_keys(np.array([key], np.uint64), game.players)
    seating = Seating(game, [agent], np.zeros(keys.shape, np.int64), keys)
    payoffs: Array = seating.play_out(state.copy().view(game.family.state_dtype))[0]
    return payoffs
