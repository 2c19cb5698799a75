"""What a newcomer can reach: learning without features, and the example scripts."""

import contextlib
import itertools
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from depends import of_file, of_play, of_training
from markup import prose, result_and_gain, table
from measured import Result, figures, kept, trained

import pyragym
from pyragym.eval.workers import usable_cores
from pyragym.train.runs.folder import read_metrics

EXAMPLE_SEARCHES = {"tripeaks": (1500, ""), "drinking-bluff": (100, ":worlds=40")}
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
    rows = [["Game", "Seed", "Minutes", "M steps", "Deals", "Result", "Paired difference", "From"]]
    for (preset, (deals, rival)), seed in itertools.product(PLAIN.items(), PLAIN_SEEDS):
        row = mlp(preset, seed, deals, rival)
        effort = [f"{row['seconds'] / 60:.0f}", f"{row['steps'] / 1e6:.1f}", f"{deals:,}"]
        cells = result_and_gain(row, preset, 2)
        rows.append([f"`{preset}`", str(seed), *effort, *cells, f"`{rival}`"])
    lead = prose(
        "`pyragym train GAME --network mlp` on one core, and so with `--set overlap=false`. It "
        "sees the env's own observation and no hand-made feature, where the PPO and `best` above "
        "score moves by such features. The result is its win %, or its payoff at a table of "
        "`mixed`."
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


def example_learners() -> str:
    rows = [["Example", "Game", "Minutes", "Deals", "Result", "Paired difference from `tips`"]]
    for name in ("maskable_ppo", "dqn", "recurrent", "self_play", "expert_iteration"):
        result = example(name)
        setup = [f"`{result['game']}`", f"{result['minutes']:.0f}", f"{result['deals']:,}"]
        cells = result_and_gain(result, result["game"], 1)
        rows.append([f"[{name}.py](../examples/{name}.py)", *setup, *cells])
    lead = prose(
        "One run of each script as it stands, on one core, from the env's own observation. The "
        "result is its win %, or its payoff at a table of `tips`."
    )
    return f"{lead}\n\n{table(rows)}\n\n{_in_search()}"


def _in_search() -> str:
    result = example("expert_iteration")["in_search"]
    rate, gain = result_and_gain(result, result["game"], 1)
    return prose(
        "The row of expert iteration is for its network alone. As the guide of `search:100`, which "
        f"also plays endgames exactly, it wins {rate} percent of {result['deals']:,} deals, a "
        f"paired difference of {gain} from `tips`. Its minutes include those deals."
    )


@kept(lambda preset, *_: [of_play(preset), of_file(Path("examples/ismcts.py"))])
def ismcts(preset: str, deals: int, keywords: str) -> Result:
    agent = f"py:examples/ismcts.py:ismcts{keywords}"
    return figures(pyragym.evaluate(preset, agent, deals, workers=usable_cores())["agents"][0])


def example_search() -> str:
    rows = [["Game", "Deals", "Its result", "Paired difference from `tips`", "Seconds a game"]]
    for preset, (deals, keywords) in EXAMPLE_SEARCHES.items():
        row = ismcts(preset, deals, keywords)
        cells = result_and_gain(row, preset, 1)
        rows.append([f"`{preset}`", f"{deals:,}", *cells, f"{row['seconds_per_game']:.2f}"])
    lead = prose(
        "[examples/ismcts.py](../examples/ismcts.py): its win %, and with 40 worlds a move "
        "its payoff at a table of `tips`, which is also the player that its playouts assume."
    )
    return f"{lead}\n\n{table(rows)}"
