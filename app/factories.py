"""Envs from names and keywords."""

from typing import TYPE_CHECKING, Any

import gymnasium as gym
from gymnasium.vector import AutoresetMode

import pyragym
from pyragym.agents.core.family import FamilyAgents
from pyragym.agents.families import AGENTS
from pyragym.agents.registry import make_agents, make_opponents
from pyragym.envs.adapters.gym_env import GameEnv
from pyragym.envs.adapters.gym_vector import GameVectorEnv
from pyragym.envs.adapters.tables import Tables
from pyragym.envs.core.family import Family
from pyragym.envs.engine.batch import Batch, solitaire_batch
from pyragym.envs.engine.turn_wrapper import TurnWrapper
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import FAMILIES, Game, make_game, register_family

if TYPE_CHECKING:
    from pyragym.envs.adapters.aec import TableEnv
    from pyragym.envs.adapters.sb3_vec import GameVecEnv

_SETTINGS = ("observation", "illegal_action")
_SOLITAIRE_SETTINGS = (*_SETTINGS, "reward", "suite")
_WRAPPER_SETTINGS = (*_SETTINGS, "opponents", "pool", "seat")


def register_game(env_id: str, family: Family, agents: FamilyAgents) -> None:
    """Add a game from outside the package, for this process."""
    register_family(family)
    AGENTS[family.name] = agents
    pyragym.register_env_id(family.name, env_id)


def make_env(game: str | Game, **keywords: Any) -> gym.Env[Any, Any]:
    """`gym.make` for a preset."""
    game = make_game(game)
    env_id = pyragym.ENV_IDS[game.family.name]
    return gym.make(env_id, preset=game.preset, **(game.changes | keywords))


def make_sb3_vec(
    game: str | Game, num_envs: int = 1, *, seed: int | None = None, **keywords: Any
) -> "GameVecEnv":
    """The compiled batch as a Stable-Baselines3 `VecEnv`."""
    from pyragym.envs.adapters.sb3_vec import GameVecEnv  # imports torch

    return GameVecEnv(_batch(game, num_envs, keywords), seed)


def aec_env(
    game: str | Game = "drinking-bluff",
    *,
    render_mode: str | None = None,
    spectator: bool = False,
    **keywords: Any,
) -> "TableEnv":
    """The drinking game as a PettingZoo AEC env."""
    from pyragym.envs.adapters.aec import TableEnv  # imports PettingZoo

    return TableEnv(_table_batch(game, 1, keywords), render_mode, spectator)


def make_tables(
    game: str | Game = "drinking-bluff",
    num_envs: int = 1,
    *,
    autoreset_mode: str | AutoresetMode = AutoresetMode.SAME_STEP,
    render_mode: str | None = None,
    spectator: bool = False,
    **keywords: Any,
) -> Tables:
    """A batch of whole tables: the acting seat's view, and every seat's reward."""
    return Tables(_table_batch(game, num_envs, keywords), autoreset_mode, render_mode, spectator)


def gym_env(
    family: str,
    preset: str | None = None,
    render_mode: str | None = None,
    spectator: bool = False,
    **keywords: Any,
) -> GameEnv:
    """What `gym.make` calls."""
    return GameEnv(_batch(_preset(family, preset), 1, keywords), render_mode, spectator)


def gym_vector_env(
    family: str,
    num_envs: int = 1,
    preset: str | None = None,
    autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
    render_mode: str | None = None,
    spectator: bool = False,
    **keywords: Any,
) -> GameVectorEnv:
    """What `gym.make_vec` calls."""
    batch = _batch(_preset(family, preset), num_envs, keywords)
    return GameVectorEnv(batch, autoreset_mode, render_mode, spectator)


def _preset(family: str, preset: str | None) -> str:
    if preset is None:
        return FAMILIES[family].usual_preset
    return one_of(f"{family} preset", preset, FAMILIES[family].presets)


def _split(
    game: str | Game, keywords: dict[str, Any], setting_names: tuple[str, ...]
) -> tuple[Game, dict[str, Any]]:
    """Keywords are either rule options or settings of the env."""
    option_names = [option.name for option in make_game(game).family.options]
    for name in keywords:
        one_of("option", name, [*option_names, *setting_names])
    rules = {name: value for name, value in keywords.items() if name in option_names}
    settings = {name: value for name, value in keywords.items() if name in setting_names}
    return make_game(game, **rules), settings


def _batch(game: str | Game, size: int, keywords: dict[str, Any]) -> Batch:
    """A batch with one learner in each game."""
    if make_game(game).is_solitaire:
        game, settings = _split(game, keywords, _SOLITAIRE_SETTINGS)
        return solitaire_batch(game, size, **settings)
    game, settings = _split(game, keywords, _WRAPPER_SETTINGS)
    opponents, pool = settings.pop("opponents", None), settings.pop("pool", None)
    if settings.get("seat") == "random":
        del settings["seat"]
    if pool is None:
        return TurnWrapper(game, size, make_opponents(opponents, game), **settings)
    if opponents is not None:
        raise UserError("give either opponents or a pool, not both")
    return TurnWrapper(game, size, make_agents(pool, game), is_pool=True, **settings)


def _table_batch(game: str | Game, size: int, keywords: dict[str, Any]) -> Batch:
    make_game(game).require_table("table")
    game, settings = _split(game, keywords, _SETTINGS)
    return Batch(game, size, **settings)
