"""Envs from names and keywords."""

from typing import TYPE_CHECKING, Any

import gymnasium as gym
from gymnasium.vector import AutoresetMode

from pyragym.agents.custom.playouts import worlds_of
from pyragym.agents.families import encoding_for
from pyragym.agents.turn_wrapper import TurnWrapper
from pyragym.envs.adapters.gym_env import GameEnv
from pyragym.envs.adapters.gym_vector import GameVectorEnv, StepLimitedVectorEnv
from pyragym.envs.adapters.single import ReadView
from pyragym.envs.adapters.tables import Tables
from pyragym.envs.engine.batch import Batch, solitaire_batch
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.envs.ids import ENV_IDS
from pyragym.envs.plug_ins import FAMILIES

if TYPE_CHECKING:
    from pyragym.envs.adapters.aec import TableEnv
    from pyragym.envs.adapters.sb3_vec import GameVecEnv

_SETTINGS = ("observation", "illegal_action")
_SOLITAIRE_SETTINGS = (*_SETTINGS, "reward", "suite")
_WRAPPER_SETTINGS = (*_SETTINGS, "opponents", "pool", "seat")


class _UnexpectedKeyword(UserError, TypeError):
    pass


def make_env(game: GameLike, **keywords: Any) -> gym.Env[Any, Any]:
    """Make a Gymnasium env, as `gym.make` does, from the name of a preset.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        keywords: Options of the rules, and settings of the env such as `observation`, `reward`,
            `opponents` or `render_mode`.

    Returns:
        The env. The legal actions are in `info["action_mask"]`.

    Example:
        env = pyragym.make_env("pyramid", redeals=2, reward="shaped")
        observation, info = env.reset(seed=0)
        env.step(env.action_space.sample(info["action_mask"]))
    """
    game = make_game(game)
    keywords = {"preset": game.preset, **game.changes, **keywords}
    return gym.make(ENV_IDS[game.family.name], **keywords)


def make_sb3_vec(
    game: GameLike,
    num_envs: int = 1,
    *,
    seed: int | None = None,
    render_mode: str | None = None,
    spectator: bool = False,
    threads: int = 1,
    **keywords: Any,
) -> "GameVecEnv":
    """Make many games, stepped in one compiled call, as a Stable-Baselines3 `VecEnv`.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        num_envs: How many games are played side by side.
        seed: Seeds the deals of the first reset.
        render_mode: "ansi", "human" or "rgb_array".
        spectator: Whether `render` shows the hidden cards too.
        threads: How many threads share each step. The results are the same.
        keywords: Options and settings, as for `make_env`.

    Returns:
        The `VecEnv`, from which MaskablePPO reads the masks by itself.

    Example:
        venv = pyragym.make_sb3_vec("tripeaks", 8, seed=0, reward="shaped")
        venv.reset()
        venv.step(venv.action_masks().argmax(axis=1))
    """
    from pyragym.envs.adapters.sb3_vec import GameVecEnv  # imports torch

    batch = _batch(game, num_envs, keywords, threads=threads)
    return GameVecEnv(batch, seed, render_mode, spectator, _view_reader(batch))


def aec_env(
    game: GameLike = "drinking-bluff",
    *,
    render_mode: str | None = None,
    spectator: bool = False,
    **keywords: Any,
) -> "TableEnv":
    """Make a table of the drinking game as a PettingZoo AEC env, in which you play every seat.

    Args:
        game: A preset of the drinking game, or a game from `make_game`.
        render_mode: "ansi", "human" or "rgb_array".
        spectator: Whether `render` shows the hidden cards too.
        keywords: Options of the rules, `observation` and `illegal_action`.

    Returns:
        The env. Its agents are "player_0" and on.

    Example:
        table = pyragym.aec_env(players=3)
        table.reset(seed=0)
        seen, reward, terminated, truncated, info = table.last()
        table.step(seen["action_mask"].argmax())
    """
    from pyragym.envs.adapters.aec import TableEnv  # imports PettingZoo

    batch = _table_batch(game, 1, keywords)
    return TableEnv(batch, render_mode, spectator, _view_reader(batch))


def make_tables(
    game: GameLike = "drinking-bluff",
    num_envs: int = 1,
    *,
    autoreset_mode: str | AutoresetMode = AutoresetMode.SAME_STEP,
    render_mode: str | None = None,
    spectator: bool = False,
    reward_seat: int | None = None,
    copy: bool = True,
    threads: int = 1,
    **keywords: Any,
) -> Tables:
    """Make many tables of the drinking game, for a self-play algorithm of your own.

    Args:
        game: A preset of the drinking game, or a game from `make_game`.
        num_envs: How many tables are played side by side.
        autoreset_mode: When a finished table is dealt again; by default in the same step.
        render_mode: "ansi", "human" or "rgb_array".
        spectator: Whether `render` shows the hidden cards too.
        reward_seat: Return only this seat's rewards, and put all in `info["rewards"]`. Gymnasium's
            wrappers, such as `RecordEpisodeStatistics`, need one reward an env.
        copy: If false, every step writes its observations and masks into the same two arrays.
        threads: How many threads share each step. The results are the same.
        keywords: Options of the rules, `observation` and `illegal_action`.

    Returns:
        A Gymnasium vector env. Each row is what the seat to act sees, `info["seat"]` says which
        seat that is, and the rewards have a column for each seat.

    Example:
        tables = pyragym.make_tables("drinking-bluff", 16)
        observations, info = tables.reset(seed=0)
        tables.step(info["action_mask"].argmax(axis=1))
    """
    batch = _table_batch(game, num_envs, keywords, copy=copy, threads=threads)
    common = batch, autoreset_mode, render_mode, spectator, _view_reader(batch)
    return Tables(*common, reward_seat=reward_seat)


def gym_env(
    family: str,
    preset: str | None = None,
    render_mode: str | None = None,
    spectator: bool = False,
    **keywords: Any,
) -> GameEnv:
    """What `gym.make` calls."""
    if "frameskip" in keywords:  # TorchRL offers it to every env, and takes only this for a no
        raise _UnexpectedKeyword("got an unexpected keyword argument 'frameskip'")
    batch = _batch(_preset(family, preset), 1, keywords)
    return GameEnv(batch, render_mode, spectator, _view_reader(batch))


# From this, `gym.make` sees that it can offer "rgb_array_list" and "ansi_list".
gym_env.metadata = GameEnv.metadata  # type: ignore[attr-defined]


def gym_vector_env(
    family: str,
    num_envs: int = 1,
    preset: str | None = None,
    autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
    render_mode: str | None = None,
    spectator: bool = False,
    copy: bool = True,
    threads: int = 1,
    max_episode_steps: int | None = None,
    **keywords: Any,
) -> GameVectorEnv:
    """What `gym.make_vec` calls."""
    batch = _batch(_preset(family, preset), num_envs, keywords, copy=copy, threads=threads)
    common = batch, autoreset_mode, render_mode, spectator, _view_reader(batch)
    if max_episode_steps in (None, -1):  # as in `gym.make`
        return GameVectorEnv(*common)
    return StepLimitedVectorEnv(*common, max_episode_steps=max_episode_steps)


def _view_reader(batch: Batch) -> ReadView:
    return worlds_of(batch.game).read


def _preset(family: str, preset: str | None) -> str:
    one_of("game", family, FAMILIES)  # an installed game has its id, even if it did not load
    if preset is None:
        return FAMILIES[family].usual_preset
    return one_of(f"{family} preset", preset, FAMILIES[family].presets)


def _split(
    game: GameLike, keywords: dict[str, Any], setting_names: tuple[str, ...]
) -> tuple[Game, dict[str, Any]]:
    """Keywords are either rule options or settings of the env."""
    keywords = {**(keywords.pop("rules", None) or {}), **keywords}
    game = make_game(game)
    option_names = [option.name for option in game.family.options]
    for name in keywords:
        one_of("option", name, [*option_names, *setting_names, "preset"])
    if keywords.get("preset") is not None:
        game = make_game(_preset(game.family.name, keywords["preset"]), **game.changes)
    rules = {name: value for name, value in keywords.items() if name in option_names}
    settings = {name: value for name, value in keywords.items() if name in setting_names}
    game = make_game(game, **rules)
    settings["observation"] = encoding_for(game, settings.get("observation", "float"))
    return game, settings


def _batch(game: GameLike, size: int, keywords: dict[str, Any], **engine: Any) -> Batch:
    """A batch with one learner in each game. `engine` holds what only vector envs offer."""
    if make_game(game).is_solitaire:
        game, settings = _split(game, keywords, _SOLITAIRE_SETTINGS)
        return solitaire_batch(game, size, **settings, **engine)
    game, settings = _split(game, keywords, _WRAPPER_SETTINGS)
    return TurnWrapper(game, size, **settings, **engine)


def _table_batch(game: GameLike, size: int, keywords: dict[str, Any], **engine: Any) -> Batch:
    make_game(game).require_table("table")
    game, settings = _split(game, keywords, _SETTINGS)
    return Batch(game, size, **settings, **engine)
