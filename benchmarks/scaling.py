"""How evaluation, batches and start-up scale: python benchmarks/scaling.py.

It needs two idle cores, and a POSIX system for the memory figures.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from typing import Any, NamedTuple

from env_speed import batch
from timing import pin_to_one_core

import pyragym
from pyragym.eval.matches.table import align

GAMES = ("tripeaks", "pyramid", "drinking-bluff")
MILLION = 1_000_000


class Finished(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def command(*arguments: Any, **variables: str) -> Finished:
    began, line = time.perf_counter(), [sys.executable, "-m", "pyragym", *map(str, arguments)]
    with subprocess.Popen(
        line,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=os.environ | variables,
    ) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{line} failed")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Finished(
        time.perf_counter() - began, usage.ru_utime + usage.ru_stime, kilobytes / 1024, output
    )


def evaluation(game: str, agent: str, games: int, workers: int) -> Finished:
    """A drinking deal is played from each seat, so it counts as that many games."""
    deals = games // pyragym.make_game(game).players
    options = ("--baseline", agent, "--deals", deals, "--workers", workers, "--json")
    return command("eval", game, agent, *options)


def untimed(run: Finished) -> Any:
    return json.loads(run.output)["baseline"] | {"seconds_per_game": None}


def throughput() -> list[list[str]]:
    rows = [
        ["a million games, s", "tips, 1 worker", "2 workers", "gain", "same", "best, 2 workers"]
    ]
    for game in GAMES:
        for agent in ("tips", "best"):
            evaluation(game, agent, 100, 1)  # compiles
        one, two = (evaluation(game, "tips", MILLION, workers) for workers in (1, 2))
        times = [f"{one.seconds:.1f}", f"{two.seconds:.1f}", f"{one.seconds / two.seconds:.2f}"]
        best = evaluation(game, "best", MILLION, 2)
        rows.append([game, *times, str(untimed(one) == untimed(two)), f"{best.seconds:.0f}"])
    return rows


def growth() -> list[list[str]]:
    rows = [["deals of tripeaks, greedy", "CPU s", "MB"]]
    for deals in (MILLION, 10 * MILLION):
        run = evaluation("tripeaks", "greedy", deals, 2)
        rows.append([f"{deals:,}", f"{run.cpu_seconds:.1f}", f"{run.megabytes:.0f}"])
    return rows


def start_up() -> list[list[str]]:
    rows = [["start-up, s", "first run", "later runs"]]
    for line in ("--help", *(f"eval {game} tips --deals 1000" for game in GAMES)):
        with tempfile.TemporaryDirectory() as cache:
            times = [command(*line.split(), NUMBA_CACHE_DIR=cache).seconds for _ in range(4)]
        rows.append([line, f"{times[0]:.1f}", f"{sorted(times[1:])[1]:.2f}"])
    return rows


def batch_sizes() -> list[list[str]]:
    pin_to_one_core()
    sizes = (1024, 8192, 65_536)
    rows = [["ns a step", *(f"{size:,} envs" for size in sizes)]]
    for observation in ("compact", "float"):
        for game in GAMES:
            costs = (1e9 / batch(game, observation, size).steps_a_second for size in sizes)
            rows.append([f"{game}, {observation}", *(f"{cost:.0f}" for cost in costs)])
    return rows


if __name__ == "__main__":
    for section in (start_up, throughput, growth, batch_sizes):
        print(align(section()), end="\n\n", flush=True)
