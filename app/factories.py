"""Envs from names and keywords."""

from typing import TYPE_CHECKING, Any

import gymnasium as gym
from gymnasium.vector import AutoresetMode

import pyragym
from pyragym.envs.adapters.gym_env import GameEnv
from pyragym.envs.adapters.gym_vector import GameVectorEnv
from pyragym.envs.batch import Batch, solitaire_batch
from pyragym.envs.errors import one_of
from pyragym.envs.games import FAMILIES, Game, make_game

if TYPE_CHECKING:
    from pyragym.envs.adapters.sb3_vec import GameVecEnv

_SOLITAIRE_SETTINGS = ("observation", "illegal_action", "reward")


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


def gym_env(
    family: str, preset: str | None = None, render_mode: str | None = None, **keywords: Any
) -> GameEnv:
    """What `gym.make` calls."""
    return GameEnv(_batch(_preset(family, preset), 1, keywords), render_mode)


def gym_vector_env(
    family: str,
    num_envs: int = 1,
    preset: str | None = None,
    autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
    render_mode: str | None = None,
    **keywords: Any,
) -> GameVectorEnv:
    """What `gym.make_vec` calls."""
    batch = _batch(_preset(family, preset), num_envs, keywords)
    return GameVectorEnv(batch, autoreset_mode, render_mode)


def _preset(family: str, preset: str | None) -> str:
    presets = FAMILIES[family].presets
    return next(iter(presets)) if preset is None else one_of(f"{family} preset", preset, presets)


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
    game, settings = _split(game, keywords, _SOLITAIRE_SETTINGS)
    return solitaire_batch(game, size, **settings)
