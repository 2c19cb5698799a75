"""The speed of a batch of pyragym's envs, and the limit that the memory sets to it."""

from typing import Any

import gymnasium as gym
import numpy as np
from timing import BATCH, Rate, measure

import pyragym
from pyragym.envs.engine.threads import in_parts

GAMES = ("tripeaks", "golf", "pyramid", "drinking-bluff")


def make(game: str, observation: str, size: int, **keywords: Any) -> Any:
    """With each constructor's default reset: next step for a solitaire, same step for tables."""
    if game in pyragym.ENV_IDS:
        return gym.make_vec(pyragym.ENV_IDS[game], size, observation=observation, **keywords)
    return pyragym.make_tables(game, size, observation=observation, **keywords)


def stepping(game: str, observation: str, size: int = BATCH, **keywords: Any) -> Rate:
    envs = make(game, observation, size, **keywords)
    masks = envs.reset(seed=0)[1]["action_mask"]
    return measure(lambda actions: envs.step(actions)[4]["action_mask"], masks)


def filling(game: str, observation: str, size: int = BATCH, threads: int = 1) -> Rate:
    """The limit: a step that plays nothing, and only fills the same observations and masks."""
    observations, info = make(game, observation, size).reset(seed=0)
    masks = info["action_mask"]

    def fill(first: int, stop: int) -> None:
        observations[first:stop].view(np.uint8).fill(0)
        masks[first:stop].fill(1)

    def step(_actions: Any) -> Any:
        in_parts(fill, size, threads)
        return masks

    return measure(step, masks)
