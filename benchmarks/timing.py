"""The stopwatch that pyragym and its peers are all held to.

A step returns an observation, a mask and a reward, and resets a finished game. Choosing actions,
evenly among the legal ones, is timed apart.
"""

import os
import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

BATCH = 1024
ROUNDS = 7
ROUND_SECONDS = 0.25

Step = Callable[[Any], Any]  # from actions to the masks for the next ones


class Rate(NamedTuple):
    steps_a_second: float
    choosing_ns: float  # for each step


def pin_to_one_core() -> None:
    """Child processes inherit it."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def spread(ratios: Iterable[float], digits: int = 1) -> str:
    """The median, and the range."""
    values = sorted(ratios)
    low, middle, high = (
        f"{x:.{digits}f}" for x in (values[0], statistics.median(values), values[-1])
    )
    return f"{middle}x ({low} to {high})"


def choose(masks: Any, rng: np.random.Generator) -> Any:
    masks = np.asarray(masks)
    actions = (masks * (1 + rng.random(masks.shape, np.float32))).argmax(axis=-1)
    return actions.item() if masks.ndim == 1 else actions


def measure(step: Step, masks: Any, warm_up_steps: int = 100) -> Rate:
    """The median of several rounds. The warm-up compiles, and spreads a batch over a game."""
    rng, clock, rounds = np.random.default_rng(0), time.perf_counter, []
    envs = len(masks) if np.ndim(masks) == 2 else 1
    for _ in range(warm_up_steps):
        masks = step(choose(masks, rng))
    for _ in range(ROUNDS):
        began, stepping, steps = clock(), 0.0, 0
        while clock() - began < ROUND_SECONDS:
            actions = choose(masks, rng)
            before = clock()
            masks = step(actions)
            stepping += clock() - before
            steps += envs
        rounds.append((steps / stepping, (clock() - began - stepping) / steps * 1e9))
    return Rate(*(statistics.median(column) for column in zip(*rounds, strict=True)))


def measure_aec(env: Any) -> Rate:
    """A step is one decision. The turns of finished agents are timed with it, and not counted."""

    def step(action: int) -> Any:
        env.step(action)
        seen, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            while env.agents:
                env.step(None)
            env.reset()
            seen = env.last()[0]
        return seen["action_mask"]

    env.reset(seed=0)
    return measure(step, env.last()[0]["action_mask"])
