"""PPO's steps a second on one core and on two: python benchmarks/ppo_speed.py [PEERS_PYTHON].

With the interpreter of the peers' venv, it also times a fully jitted JAX PPO with the layers, batch
and epochs of `--network mlp`. Run it on an idle machine.
"""

import dataclasses
import functools
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import torch
from timing import spread

import pyragym
from pyragym.eval.blocks import align
from pyragym.train.parts import make_parts
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.settings.choosing import default_settings, settings_for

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


def of_jax(python: str, cores: int) -> float:
    os.sched_setaffinity(0, CORES[:cores])
    settings = dataclasses.asdict(default_settings(pyragym.make_game("tripeaks"), network="mlp"))
    command = [python, str(Path(__file__).with_name("jax_ppo.py")), json.dumps(settings)]
    rate, before, after = json.loads(subprocess.check_output(command))
    assert after > before + 0.2, f"it did not learn: its payoff went from {before} to {after}"
    return float(rate)


def main(peers_python: str | None) -> None:
    torch.set_num_threads(1)
    timers = {name: functools.partial(ours, run) for name, run in RUNS.items()}
    if peers_python:
        timers["JAX PPO on Pgx's Leduc"] = functools.partial(of_jax, peers_python)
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
    main(sys.argv[1] if len(sys.argv) > 1 else None)
