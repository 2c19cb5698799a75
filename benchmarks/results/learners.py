"""What a newcomer can reach: learning without features, and the example scripts."""

import contextlib
import json
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from depends import of_file, of_play, of_training
from markup import estimate, prose, result_and_gain, table
from measured import Result, figures, kept, trained

import pyragym
from pyragym.eval.statistics import Moments, win_rate
from pyragym.eval.workers import usable_cores
from pyragym.train.runs.folder import read_metrics

EXAMPLE_SEARCHES = {"tripeaks": (1500, ""), "drinking-bluff": (100, ":worlds=40")}
MCTX_GAMES = 2000
# For `--network mlp`: the deals, and the agent that it is paired with.
PLAIN = {
    "tripeaks": (300_000, "tips"),
    "golf": (100_000, "greedy"),
    "pyramid": (300_000, "greedy"),
    "drinking-bluff": (4000, "mixed"),
}
PLAIN_SEEDS = range(3)


@kept(lambda preset, *_: of_training(preset, "mlp"))
def mlp(preset: str, seed: int, deals: int, rival: str) -> Result:
    one_core = {"workers": 1, "changes": {"overlap": False}}
    folder = trained(f"mlp-{preset}-{seed}", preset, network="mlp", seed=seed, **one_core)
    against = None if pyragym.make_game(preset).is_solitaire else rival
    result = pyragym.evaluate(preset, folder, deals, baseline=rival, against=against)
    effort = read_metrics(folder)[-1]
    return figures(result["agents"][0]) | {key: effort[key] for key in ("steps", "seconds")}


def plain_observation() -> str:
    rows = [["Game", "Minutes", "Deals", *(f"Seed {seed}" for seed in PLAIN_SEEDS)]]
    for preset, (deals, rival) in PLAIN.items():
        runs = [mlp(preset, seed, deals, rival) for seed in PLAIN_SEEDS]
        cells = (result_and_gain(row, preset, 2)[0] for row in runs)
        rows.append([f"`{preset}`", f"{runs[0]['seconds'] / 60:.0f}", f"{deals:,}", *cells])
    lead = prose(
        "The win %, or the payoff against `mixed`, of `--network mlp --set overlap=false` on one "
        "core."
    )
    return f"{lead}\n\n{table(rows)}"


@kept(lambda name: of_file(Path("examples", f"{name}.py")))
def example(name: str) -> Result:
    """As a user runs it, in a folder of its own."""
    script = Path("examples", f"{name}.py").resolve()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        began = time.monotonic()
        subprocess.run([sys.executable, script], check=True)
        minutes = (time.monotonic() - began) / 60
        if Path("tripeaks.zip").exists():
            result = pyragym.evaluate("tripeaks", "sb3:tripeaks.zip")
        else:
            (path,) = Path("runs").glob("*/evaluation.json")
            result = json.loads(path.read_text())
        found = _last_row(result) | {"minutes": minutes}
        for path in Path("runs").glob("*/in-search.json"):
            found["in_search"] = _last_row(json.loads(path.read_text()))
    return found


def _last_row(result: Result) -> Result:
    return figures(result["agents"][-1]) | {"game": result["game"], "deals": result["deals"]}


def examples() -> str:
    rows = [["Example", "Game", "Time", "Deals", "Result", "Paired difference from `tips`"]]

    def add(name: str, note: str, preset: str, took: str, deals: int, result: Result) -> None:
        link, cells = f"[{name}.py](../examples/{name}.py)", result_and_gain(result, preset, 1)
        rows.append([link + note, f"`{preset}`", took, f"{deals:,}", *cells])

    for name in ("maskable_ppo", "dqn", "recurrent", "self_play", "expert_iteration", "jax_ppo"):
        result = example(name)
        add(name, "", result["game"], f"{result['minutes']:.0f} min", result["deals"], result)
        if guided := result.get("in_search"):
            add(name, " in `search:100`", guided["game"], "", guided["deals"], guided)
    for preset, (deals, keywords) in EXAMPLE_SEARCHES.items():
        result = ismcts(preset, deals, keywords)
        add("ismcts", keywords, preset, f"{result['seconds_per_game']:.2f} s a game", deals, result)
    searched = mctx_search(MCTX_GAMES)
    cells = [f"{searched['seconds_per_game']:.2f} s a game", f"{MCTX_GAMES:,}"]
    cells += [estimate(searched, ".1f"), f"Unpaired: `tips` wins {searched['tips']:.1%}"]
    rows.append(["[mctx_search.py](../examples/mctx_search.py)", "`golf`", *cells])
    lead = prose(
        "The win %, or the payoff against `tips`, from one run of each script on one core. The "
        "search with Mctx plays the cards that JAX draws, and so no numbered deals."
    )
    return f"{lead}\n\n{table(rows)}"


@kept(lambda preset, *_: [of_play(preset), of_file(Path("examples/ismcts.py"))])
def ismcts(preset: str, deals: int, keywords: str) -> Result:
    agent = f"py:examples/ismcts.py:ismcts{keywords}"
    return figures(pyragym.evaluate(preset, agent, deals, workers=usable_cores())["agents"][0])


@kept(lambda _games: [of_play("golf"), of_file(Path("examples/mctx_search.py"))])
def mctx_search(games: int) -> Result:
    count_wins, began = runpy.run_path("examples/mctx_search.py")["count_wins"], time.monotonic()
    wins = count_wins(games)
    seconds = (time.monotonic() - began) / games
    (tips,) = pyragym.evaluate("golf", "tips")["agents"]
    won = win_rate(Moments(games, wins, wins))
    return won.as_json() | {"seconds_per_game": seconds, "tips": tips["mean"]}
