"""Steps a second of the batched envs on one core: python benchmarks/batch_speed.py.

A step goes through the public API. It returns a fresh observation, mask and reward, and resets
finished games. Choosing the actions, evenly among the legal ones, is not timed. In the drinking
game a step is one decision, by whichever seat is to act.
"""

import os
import statistics
import time
from collections.abc import Callable

import gymnasium as gym
import numpy as np

import pyragym
from pyragym.envs.jit import Array

BATCH = 1024
STEPS = 300
REPEATS = 7


def median_rate(step: Callable[[Array], Array], masks: Array) -> float:
    rng = np.random.default_rng(0)
    rates = []
    for _ in range(REPEATS + 1):
        seconds = 0.0
        for _ in range(STEPS):
            actions = (masks * (1 + rng.random(masks.shape, np.float32))).argmax(axis=1)
            began = time.perf_counter()
            masks = step(actions)
            seconds += time.perf_counter() - began
        rates.append(BATCH * STEPS / seconds)
    return statistics.median(rates[1:])  # the first round compiles


def rate(game: str, observation: str, autoreset_mode: str) -> float:
    settings = {"num_envs": BATCH, "observation": observation, "autoreset_mode": autoreset_mode}
    if pyragym.make_game(game).is_solitaire:
        envs = gym.make_vec(pyragym.ENV_IDS[game], **settings)
    else:
        envs = pyragym.make_tables(game, **settings)
    _, info = envs.reset(seed=0)
    return median_rate(lambda actions: envs.step(actions)[4]["action_mask"], info["action_mask"])


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(f"millions of steps a second, batch of {BATCH:,}, median of {REPEATS}")
    print(f"{'game':16}{'reset':10}{'compact':>9}{'float':>9}")
    for game in ("tripeaks", "pyramid", "drinking-bluff", "drinking-quick"):
        for mode in ("NextStep", "SameStep"):
            rates = [rate(game, observation, mode) for observation in ("compact", "float")]
            print(f"{game:16}{mode:10}" + "".join(f"{each / 1e6:9.2f}" for each in rates))


if __name__ == "__main__":
    main()
