"""pyragym's envs beside the peers', on one core: python benchmarks/env_speed.py [PEERS_PYTHON].

PEERS_PYTHON is the interpreter of a venv with benchmarks/peers.txt installed.
"""

import json
import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from batches import GAMES, filling, stepping
from peers import PEERS
from timing import BATCH, Rate, measure, measure_aec, pin_to_one_core, spread

import pyragym
from pyragym.eval.blocks import align

PASSES = 5  # over every row, so that a slow spell of the machine cannot decide a ratio
PGX, _, LEDUC, SOLITAIRE, PETTINGZOO = PEERS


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


class Row(NamedTuple):
    run: Callable[[], Rate]
    rivals: tuple[str, ...] = ()
    limit: Callable[[], Rate] | None = None


def list_rows(peers_python: str | None) -> dict[str, Row]:
    rows = {name: Row(partial(peer, peers_python, name)) for name in PEERS if peers_python}
    for observation in ("compact", "float"):
        for game in (*GAMES, "level"):
            run, limit = (partial(each, game, observation) for each in (stepping, filling))
            rows[f"{game}, batch of {BATCH:,}, {observation}"] = Row(run, (PGX,), limit)
    run, limit = (partial(each, "drinking-bluff", "history") for each in (stepping, filling))
    rows[f"drinking-bluff, batch of {BATCH:,}, history"] = Row(run, (PGX,), limit)
    for observation in ("compact", "float"):
        run, limit = (partial(each, "klondike", observation) for each in (stepping, filling))
        rows[f"klondike, batch of {BATCH:,}, {observation}"] = Row(run, (SOLITAIRE,), limit)
    for game in ("tripeaks", "pyramid", "klondike"):
        rows[f"{game}, one env"] = Row(partial(single, game), (LEDUC, SOLITAIRE))
    rows["drinking-bluff, AEC"] = Row(lambda: measure_aec(pyragym.aec_env()), (PETTINGZOO,))
    return rows


def main(peers_python: str | None) -> None:
    pin_to_one_core()
    rows = list_rows(peers_python)
    passes = [{name: row.run() for name, row in rows.items()} for _ in range(PASSES)]
    speeds = {name: [each[name].steps_a_second for each in passes] for name in rows}
    table = [["env", "steps a second", "best", "limit", "choosing, ns", "against a peer's best"]]
    for name, row in rows.items():
        limit = f"{row.limit().steps_a_second:,.0f}" if row.limit else ""
        choosing = statistics.median(each[name].choosing_ns for each in passes)
        ratios = ", ".join(
            f"{spread(speed / max(speeds[rival]) for speed in speeds[name])} {rival}"
            for rival in row.rivals
            if rival in rows
        )
        rates = f"{statistics.median(speeds[name]):,.0f}", f"{max(speeds[name]):,.0f}"
        table.append([name, *rates, limit, f"{choosing:,.0f}", ratios])
    print(align(table))


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else None)
