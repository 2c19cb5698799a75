"""The CPU seconds until PPO wins TriPeaks as often as `tips`.

Both learners get one core, and are checked on the same validation deals with the clock stopped.
Stock MaskablePPO is given up on once it has had `PATIENCE` times as long as ours needed.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv
from timing import pin_to_one_core

import pyragym
from pyragym.agents.neural.players import MoveScorer
from pyragym.train.learners import make_learner
from pyragym.train.parts import Parts
from pyragym.train.runs.config import Runtime
from pyragym.train.settings.choosing import default_settings

GAME = pyragym.make_game("tripeaks")
DEALS = 20_000
SEEDS = (0, 1, 2)
PATIENCE = 12


def win_rate(agent: Any) -> float:
    result = pyragym.evaluate(GAME, agent, DEALS, baseline=agent, suite="validation", workers=1)
    return float(result["baseline"]["mean"])


def race(
    learn: Callable[[float], Any], goal: float, every: float, limit: float
) -> tuple[float, float]:
    """The seconds taken, and the best win rate. `learn` updates once, and returns the player."""
    seconds, next_check, best = 0.0, every, 0.0
    while best < goal and seconds < limit:
        began = time.process_time()
        player = learn(seconds)
        seconds += time.process_time() - began
        if seconds >= next_check:
            next_check, best = seconds + every, max(best, win_rate(player))
    return seconds, best


def ours(seed: int) -> Callable[[float], Any]:
    """The learner and the schedules of `pyragym train tripeaks`."""
    settings = default_settings(GAME)
    learner = make_learner(GAME, settings, seed, Parts(), Runtime(workers=1))

    def learn(seconds: float) -> Any:
        learner.update(seconds / 60 / settings.minutes)
        return MoveScorer("ours", GAME, learner.network())

    return learn


def stock() -> Callable[[float], Any]:
    model = MaskablePPO("MlpPolicy", DummyVecEnv([lambda: pyragym.make_env(GAME)] * 8), seed=0)
    return lambda _seconds: model.learn(1, reset_num_timesteps=False)


if __name__ == "__main__":
    pin_to_one_core()
    torch.set_num_threads(1)
    goal = win_rate("tips")
    times = [race(ours(seed), goal, every=0.5, limit=120)[0] for seed in SEEDS]
    median = statistics.median(times)
    print(
        f"tips: {goal:.2%}; ours reaches it in {', '.join(f'{t:.1f}' for t in times)} s", flush=True
    )
    seconds, best = race(stock(), goal, every=2 * median, limit=PATIENCE * median)
    bound = "" if best >= goal else "not there yet, so over "
    print(
        f"stock MaskablePPO: {best:.2%} after {seconds:.0f} s; {bound}{seconds / median:.0f}x ours"
    )
