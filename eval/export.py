"""An agent's games as a Minari dataset."""

import os
import re
import shutil
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.families import encoding_for
from pyragym.agents.registry import make_agent, make_opponents
from pyragym.agents.seating import seat_keys
from pyragym.envs.compiled.jit import Array
from pyragym.envs.compiled.streams import keys_from_seed, random_bits
from pyragym.envs.core import loops
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.engine.batch import Batch
from pyragym.envs.errors import UserError, import_extra, whole_number
from pyragym.envs.files import append_bytes, naming_the_file
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.envs.ids import ENV_IDS
from pyragym.envs.locks import locked
from pyragym.envs.signals import on_stop_signal
from pyragym.eval.matches.deals import numbers_of, suite_deals
from pyragym.eval.matches.play import GameLog, chunks, deal_keys, play_deals, seat_order
from pyragym.eval.results import CountDone
from pyragym.eval.variables import variable_set
from pyragym.seeds import TRAINING

_EPISODE_OVERHEAD = 2**16  # bytes, at most
_ROOT_VARIABLE = "MINARI_DATASETS_PATH"  # Minari takes its folder from nothing else


@contextmanager
def new_dataset(dataset_id: str, **description: Any) -> Iterator[Any]:
    """An empty dataset in a hidden folder. It takes its name once the block has ended well."""
    minari = import_extra("minari", "minari")
    final = minari.storage.get_dataset_path(dataset_id)
    staging = minari.storage.get_dataset_path() / ".partial" / dataset_id.replace("/", ".")
    with locked(staging):
        if final.exists():
            raise UserError(f"the dataset {dataset_id} exists already; give it a higher version")
        root = staging / "datasets"
        shutil.rmtree(root, ignore_errors=True)  # what an export that was killed has left
        try:
            with (
                variable_set(_ROOT_VARIABLE, str(root)),
                naming_the_file(root),
                warnings.catch_warnings(),
            ):
                warnings.simplefilter("ignore", UserWarning)  # about an author and such, left blank
                dataset = minari.create_dataset_from_buffers(dataset_id, [], **description)
            yield dataset
            namespace = dataset_id.rpartition("/")[0]
            if namespace and namespace not in minari.namespace.list_local_namespaces():
                minari.namespace.create_namespace(namespace)
            (root / dataset_id).rename(final)
        finally:
            shutil.rmtree(root, ignore_errors=True)


def add_episodes(dataset: Any, episodes: list[Any]) -> None:
    """HDF5 can lose a Ctrl-C that comes as it writes, and crashes if the disk fills."""
    sizes = (each.observations.nbytes + each.infos["action_mask"].nbytes for each in episodes)
    (file,) = Path(dataset.storage.data_path).glob("*.hdf5")
    _require_room(file, sum(2 * size + _EPISODE_OVERHEAD for size in sizes))
    received: list[int] = []
    with on_stop_signal(received.append):
        dataset.update_dataset_from_buffer(episodes)
    if received:
        raise KeyboardInterrupt


def _require_room(file: Path, size: int) -> None:
    """By writing that much, since quotas and limits on a file's size apply too."""
    end = file.stat().st_size
    try:
        append_bytes(file, bytes(size))
    finally:
        os.truncate(file, end)


_CHUNK = 256
_DATASET_ID = re.compile(r"([\w-]{2,}/)*[\w-]+-v[0-9]+", re.ASCII)


def export_dataset(
    game: GameLike,
    agent: Any,
    dataset_id: str,
    deals: int = 1000,
    *,
    against: Any = None,
    suite: str = "training",
    observation: str = "float",
    values: bool = False,
    seed: int = 0,
    progress: CountDone | None = None,
    **rules: Any,
) -> Any:
    """Store an agent's games as a Minari dataset, with the masks in the infos.

    It needs the extra `minari`. At a table an episode is one seat's game, and each deal is played
    from every seat.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        agent: Anything that `make_agent` takes.
        dataset_id: Minari's name for it, which ends in a version.
        deals: How many.
        against: Who sits in the other seats, as for `evaluate`.
        suite: By default "training", so that what is learned can still be tested.
        observation: "float", "compact", "table", "history" or "moves".
        values: Whether to store the agent's chance of winning after each action too, in the infos.
        seed: Seeds the agents' own random choices.
        progress: Called now and then with the deals done, and the deals in all.
        rules: Options to change, such as wrap=True.

    Returns:
        The `MinariDataset`.

    Example:
        dataset = pyragym.export_dataset("tripeaks", "tips", "pyragym/tripeaks-tips-v0", deals=10)
        print(dataset.total_steps)
    """
    minari, game = import_extra("minari", "minari"), make_game(game, **rules)
    if not _DATASET_ID.fullmatch(dataset_id):
        raise UserError(f"a dataset is named like pyragym/tripeaks-tips-v0, not {dataset_id!r}")
    numbers = TRAINING[: whole_number("deals", deals, 1, 10**9)]
    numbers = numbers if suite == "training" else suite_deals(game, suite, deals)  # type: ignore[assignment]
    player, opponents = make_agent(agent, game), make_opponents(against, game)
    encoding, seed = encoding_for(game, observation), whole_number("seed", seed, 0)
    if values:
        game.require_solitaire("values are chances of winning a solitaire")
    with new_dataset(
        dataset_id,
        env=_env_of(game, observation, opponents),
        algorithm_name=player.name,
        description=f"{player.name} playing {game}, on {suite} deals.",
    ) as dataset:
        for index, chunk in enumerate(chunks(numbers, _CHUNK)):
            seeds = _env_seeds(chunk, seed)
            logs = _play_every_seat(game, [player, *opponents], chunk, seeds, seed)
            episodes = [
                minari.data_collector.EpisodeBuffer(seed=seeds[row], **episode)
                for row, deal in enumerate(chunk)
                for episode in _episodes(
                    game, encoding, int(deal), row, logs, player if values else None
                )
            ]
            add_episodes(dataset, episodes)
            if progress:
                progress(index * _CHUNK + len(chunk), len(numbers))
    return minari.load_dataset(dataset_id)


def _env_seeds(deals: range | Array, seed: int) -> list[int]:
    seeds: list[int] = (random_bits(keys_from_seed(seed, 1), numbers_of(deals)) >> 33).tolist()
    return seeds


def _play_every_seat(
    game: Game, table: list[Agent], deals: range | Array, env_seeds: list[int], seed: int
) -> list[GameLog]:
    """The opponents draw their random numbers as in an env that was reset with that deal's seed."""
    envs = Batch(game, len(deals), game.family.encodings[0])
    envs.reset(env_seeds)
    env_keys, logs = seat_keys(envs.game_keys(np.arange(len(deals))), game.players), []
    for seat in range(game.players):
        keys = np.where(np.arange(game.players) == seat, deal_keys(game, deals, seed), env_keys)
        log = play_deals(game, seat_order(table, seat), deals, seed, seat, True, keys).log
        assert log is not None
        logs.append(log)
    return logs


def _env_of(game: Game, observation: str, opponents: Sequence[Agent]) -> gym.Env[Any, Any]:
    """Minari keeps its spec, for `recover_environment`. There, the opponents can only be names."""
    env_id = ENV_IDS[game.family.name]
    env = gym.make(env_id, preset=game.preset, observation=observation, **game.changes).unwrapped
    assert env.spec is not None
    if opponents:
        env.spec.kwargs["opponents"] = [opponent.name for opponent in opponents]
    return env


def _episodes(
    game: Game, encoding: Encoding, deal: int, row: int, logs: list[GameLog], valuer: Agent | None
) -> Iterator[dict[str, Any]]:
    step = loops.single_stepper(game.family)
    for seat, log in enumerate(logs):
        state, views, actions, rewards = game.deal([deal]), [], [], [0.0]
        for action in log.moves[log.starts[row] : log.starts[row + 1]].tolist():
            if state["seat"].item() == seat:
                views.append(game.views(state))
                actions.append(action)
                rewards.append(0.0)
            step.call(state, action, False)
            rewards[-1] += state["rewards"][0, seat]
        views.append(game.views(state, seats=np.array([seat])))
        rewards[1] += rewards[0]  # what fell before the first decision is paid with it
        seen = np.concatenate(views, dtype=state.dtype)
        observations, masks = game.observe(seen, encoding, seats=np.full(len(seen), seat))
        infos = {"action_mask": masks}
        if valuer:
            infos["action_values"] = np.zeros(masks.shape, np.float32)
            infos["action_values"][:-1] = valuer.action_values(seen[:-1]) * masks[:-1]
        yield {
            "options": {"deal": deal} | ({"seat": seat} if game.players > 1 else {}),
            "observations": observations,
            "actions": np.array(actions),
            "rewards": rewards[1:],
            "terminations": [False] * (len(actions) - 1) + [True],
            "truncations": [False] * len(actions),
            "infos": infos,
        }
