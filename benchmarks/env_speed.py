"""pyragym's envs beside the peers', on one core: python benchmarks/env_speed.py [PEERS_PYTHON].

PEERS_PYTHON is the interpreter of a venv with benchmarks/peers.txt installed.
"""

import functools
import json
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium as gym
from peers import PEERS
from timing import BATCH, Rate, measure, measure_aec, pin_to_one_core

import pyragym
from pyragym.eval.matches.table import align

PASSES = 3  # over every row, so that a slow spell of the machine cannot decide a ratio
PGX, ENVPOOL, LEDUC, SOLITAIRE, PETTINGZOO = PEERS


def batch(game: str, observation: str, size: int = BATCH) -> Rate:
    """With each constructor's default reset: next step for a solitaire, same step for tables."""
    if game in pyragym.ENV_IDS:
        envs: Any = gym.make_vec(pyragym.ENV_IDS[game], size, observation=observation)
    else:
        envs = pyragym.make_tables(game, size, observation=observation)
    masks = envs.reset(seed=0)[1]["action_mask"]
    return measure(lambda actions: envs.step(actions)[4]["action_mask"], masks)


def single(game: str) -> Rate:
    env = pyragym.make_env(game).unwrapped

    def step(action: int) -> Any:
        _, _, terminated, _, info = env.step(action)
        return (env.reset()[1] if terminated else info)["action_mask"]

    return measure(step, env.reset(seed=0)[1]["action_mask"])


def peer(python: str, name: str) -> Rate:
    script = Path(__file__).with_name("peers.py")
    output = subprocess.check_output([python, script, name], text=True)
    return Rate(*json.loads(output.splitlines()[-1]))


def main(peers_python: str | None) -> None:
    pin_to_one_core()
    rows: dict[str, tuple[Callable[[], Rate], tuple[str, ...]]] = {}  # each with its rivals
    for name in PEERS if peers_python else ():
        rows[name] = functools.partial(peer, peers_python, name), ()
    for observation in ("compact", "float"):
        for game in ("tripeaks", "golf", "level", "pyramid", "drinking-bluff"):
            run = functools.partial(batch, game, observation)
            rows[f"{game}, batch of {BATCH:,}, {observation}"] = run, (PGX, ENVPOOL)
    for game in ("tripeaks", "pyramid"):
        rows[f"{game}, one env"] = functools.partial(single, game), (LEDUC, SOLITAIRE)
    rows["drinking-bluff, AEC"] = lambda: measure_aec(pyragym.aec_env()), (PETTINGZOO,)

    passes = [{name: run() for name, (run, _) in rows.items()} for _ in range(PASSES)]
    rates = {name: statistics.median(each[name] for each in passes) for name in rows}
    table = [["env", "steps a second", "choosing, ns", "ratios"]]
    for name, (speed, choosing) in rates.items():
        rivals = [rival for rival in rows[name][1] if rival in rates]
        ratios = ", ".join(f"{speed / rates[rival][0]:.1f}x {rival}" for rival in rivals)
        table.append([name, f"{speed:,.0f}", f"{choosing:,.0f}", ratios])
    print(align(table))


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else None)
