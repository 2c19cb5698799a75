"""Train `best` for the two bluffing presets, and ship it: python benchmarks/train_bluffers.py.

Finished runs are kept in runs/bluffers, so an interrupted job carries on.
"""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pyragym.train import learn_best_response, train

ROOT = Path(__file__).parents[1]
KEPT, SHIPPED = Path("runs/bluffers"), ROOT / "agents/drinking/networks"
BLUFF, MEMORY = "drinking-bluff", "drinking-memory"

# The responses learn as self-play does, and not by the defaults of `exploit`.
RESPONSE = {"encoding": 1, "gamma": 0.98, "gae_lambda": 0.7, "value_weight": 0.01}
POOL = [*["latest"] * 7, "tips", "tips", "mixed", "odds"]
MEMORY_POOL = [*POOL, "tips", "tips", "tips"]  # with fewer, it loses at a table of tips
BEST_FIRST = {"pool": POOL, "entropy": 0.1, "final_entropy": 0.04, "averaging": 0.97}
BEST_LATER = {"entropy": 0.05, "learning_rate": 1e-3, "averaging": 0.9}
ROUND_STEPS = 1_500_000


def kept(folder: Path, learn: Callable[..., Any], *arguments: Any, **keywords: Any) -> str:
    if not (folder / "evaluation.json").exists():
        print(f"training {folder}", flush=True)
        learn(*arguments, out=folder, resume=folder.exists(), deals=2, **keywords)
    return str(folder)


def self_play(preset: str, name: str, changes: dict[str, Any], steps: int, **keywords: Any) -> str:
    setup = {
        "changes": changes | {"validations": 1},
        "all_table_sizes": True,
        "report": False,
    }
    return kept(KEPT / preset / name, train, preset, steps=steps, **setup, **keywords)


def hardened(preset: str, network: str, pool: list[str], rounds: int) -> str:
    """As in PSRO, each round adds a best response to the pool."""
    responses: list[str] = []
    for number in range(1, rounds + 1):
        folder, setup = (
            KEPT / preset / f"response-{number}",
            {"changes": RESPONSE | {"validations": 1}, "search_deals": 0},
        )
        arguments = (learn_best_response, preset, network)
        responses.append(kept(folder, *arguments, steps=ROUND_STEPS, seed=number, **setup))
        changes = BEST_LATER | {"pool": [*pool, *responses, responses[-1]]}
        network = self_play(preset, str(number), changes, ROUND_STEPS, seed=number, init=network)
    return network


def ship(run: str, name: str) -> None:
    description = json.loads(Path(run, "best.json").read_text())
    description["training"]["command"] = "python benchmarks/train_bluffers.py"
    (SHIPPED / f"{name}.json").write_text(json.dumps(description, indent=2) + "\n")
    shutil.copy(Path(run, "best.safetensors"), SHIPPED / f"{name}.safetensors")


def main() -> None:
    best = hardened(BLUFF, self_play(BLUFF, "0", BEST_FIRST, 6_000_000), POOL, rounds=5)
    ship(best, BLUFF)
    forgetful = self_play(MEMORY, "0", BEST_LATER | {"pool": MEMORY_POOL}, 2_000_000, init=best)
    ship(hardened(MEMORY, forgetful, MEMORY_POOL, rounds=2), MEMORY)


if __name__ == "__main__":
    main()
