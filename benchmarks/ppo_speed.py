"""PPO's steps a second on one core and on two: python benchmarks/ppo_speed.py.

It also times examples/jax_ppo.py, which has the layers, batch and epochs of `--network mlp`. Run it
on an idle machine.
"""

import functools
import multiprocessing
import os
import runpy
import statistics
import time
from pathlib import Path
from typing import Any

import torch
from timing import spread

import pyragym
from pyragym.eval.blocks import align
from pyragym.train.parts import make_parts
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.settings.choosing import settings_for

UPDATES, ROUNDS = 10, 5
RUNS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "tripeaks": ("tripeaks", "moves", {}),
    "pyramid": ("pyramid", "moves", {}),
    "tripeaks, mlp": ("tripeaks", "mlp", {}),
    "tripeaks, mlp, compact": ("tripeaks", "mlp", {"observation": "compact"}),
    "tripeaks, gru, table": ("tripeaks", "gru", {"observation": "table"}),
    "tripeaks, cards": ("tripeaks", "cards", {}),
    "tripeaks, cards-gru, table": ("tripeaks", "cards-gru", {"observation": "table"}),
    "pyramid, cards": ("pyramid", "cards", {}),
    "drinking-bluff": ("drinking-bluff", "moves", {}),
    "drinking-bluff, overlap": ("drinking-bluff", "moves", {"overlap": True}),
}
CORES = sorted(os.sched_getaffinity(0))


def warm_learner(preset: str, network: str, changes: dict[str, Any], cores: int) -> PpoLearner:
    os.sched_setaffinity(0, CORES[:cores])
    game = pyragym.make_game(preset)
    parts = make_parts(game, network)
    learner = PpoLearner(game, settings_for(game, parts, changes=changes), 0, parts, workers=cores)
    learner.update(0.0)  # it compiles, and collects a first rollout with nothing to overlap
    return learner


def steps_a_second(learner: PpoLearner) -> float:
    began, steps = time.perf_counter(), learner.steps
    for _ in range(UPDATES):
        learner.update(0.0)
    return (learner.steps - steps) / (time.perf_counter() - began)


def ours(run: tuple[str, str, dict[str, Any]], cores: int) -> float:
    return steps_a_second(warm_learner(*run, cores))


def where_the_time_goes(run: tuple[str, str, dict[str, Any]]) -> list[str]:
    """On one core, in microseconds a step: in all, in matrix products, and in the games."""
    learner, in_games = warm_learner(*run, 1), []
    step = learner.actor.batch.step_and_restart

    def timed_step(actions: Any) -> Any:
        began, outcome = time.perf_counter(), step(actions)
        in_games.append(time.perf_counter() - began)
        return outcome

    learner.actor.batch.step_and_restart = timed_step
    total, steps = 1e6 / steps_a_second(learner), len(in_games) * learner.settings.envs
    games = 1e6 * sum(in_games) / steps
    with torch.profiler.profile() as profile:
        steps_a_second(learner)
    products = (each for each in profile.key_averages() if each.key in ("aten::mm", "aten::addmm"))
    matrices = sum(each.self_cpu_time_total for each in products) / steps
    return [f"{microseconds:.1f}" for microseconds in (total, matrices, games)]


def of_jax(cores: int) -> float:
    """In a new process, since JAX counts its devices once."""
    os.sched_setaffinity(0, CORES[:cores])
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_time_the_example, [cores])


def _time_the_example(devices: int) -> float:
    import jax

    jax.config.update("jax_num_cpu_devices", devices)
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples/jax_ppo.py"))
    key, games = jax.random.key(0), example["GAMES"]
    schedule = jax.random.split(key, UPDATES), jax.numpy.ones(UPDATES)
    carried = example["begin"](key, games // devices)
    for _ in range(2):  # the first compiles
        began = time.perf_counter()
        carried = jax.block_until_ready(example["run_updates"](*carried, schedule))
    return float(UPDATES * example["ROLLOUT"] * games / (time.perf_counter() - began))


def main() -> None:
    torch.set_num_threads(1)
    timers = {name: functools.partial(ours, run) for name, run in RUNS.items()}
    timers["tripeaks, the example in JAX"] = of_jax
    rounds = [{name: (timer(1), timer(2)) for name, timer in timers.items()} for _ in range(ROUNDS)]
    table = [["run", "steps a second, one core", "two cores", "gain"]]
    for name in timers:
        pairs = [each[name] for each in rounds]
        rates = (f"{statistics.median(column):,.0f}" for column in zip(*pairs, strict=True))
        table.append([name, *rates, spread((two / one for one, two in pairs), 2)])
    shares = [[name, *where_the_time_goes(run)] for name, run in RUNS.items() if "mlp" in name]
    header = ["run", "microseconds a step", "in matrix products", "in the games"]
    print(f"{align(table)}\n\n{align([header, *shares])}")


if __name__ == "__main__":
    main()
