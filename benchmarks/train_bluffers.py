"""Train `best` for the two bluffing presets, and ship it: python benchmarks/train_bluffers.py.

It starts from `solid`. Finished runs are kept in runs/bluffers, so an interrupted job carries on.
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

# With fewer of `tips` it gains little from them, and with no `solid` it grows careless.
POOL = [*["latest"] * 5, *["tips"] * 5, "solid", "mixed", "mixed", "odds", "caller", "random"]
MEMORY_POOL = [*POOL, *["tips"] * 4, "odds", "odds", "caller", "caller"]
FIRST = {"gamma": 1.0, "gae_lambda": 0.5, "value_weight": 0.15, "averaging": 0.95}
FIRST |= {"entropy": 0.05, "final_entropy": 0.015, "learning_rate": 2e-3}
LATER = FIRST | {"entropy": 0.025, "learning_rate": 1e-3, "averaging": 0.9}
ROUND_STEPS = 1_500_000


def kept(folder: Path, learn: Callable[..., Any], *arguments: Any, **keywords: Any) -> str:
    if not (folder / "evaluation.json").exists():
        print(f"training {folder}", flush=True)
        learn(*arguments, out=folder, resume=folder.exists(), deals=2, **keywords)
    return str(folder)


def self_play(preset: str, name: str, changes: dict[str, Any], steps: int, **keywords: Any) -> str:
    setup = {"changes": changes | {"validations": 0}, "all_table_sizes": True, "report": False}
    return kept(KEPT / preset / name, train, preset, steps=steps, **setup, **keywords)


def hardened(preset: str, start: str, pool: list[str], steps: int) -> str:
    """It learns against the pool, and then, as in PSRO, against a best response too.

    After a second such round, it lost at a table of `tips`.
    """
    first = self_play(preset, "0", FIRST | {"pool": pool}, steps, init=start)
    setup = {"steps": ROUND_STEPS, "changes": {"validations": 1}, "search_deals": 0, "seed": 1}
    response = kept(KEPT / preset / "response-1", learn_best_response, preset, first, **setup)
    changes = LATER | {"pool": [*pool, *[response] * 3]}
    return self_play(preset, "1", changes, ROUND_STEPS, seed=1, init=first)


def ship(run: str, name: str) -> None:
    description = json.loads(Path(run, "best.json").read_text())
    description["training"]["command"] = "python benchmarks/train_bluffers.py"
    (SHIPPED / f"{name}.json").write_text(json.dumps(description, indent=2) + "\n")
    shutil.copy(Path(run, "best.safetensors"), SHIPPED / f"{name}.safetensors")


def main() -> None:
    best = hardened(BLUFF, "solid", POOL, 6_000_000)
    ship(best, BLUFF)
    ship(hardened(MEMORY, best, MEMORY_POOL, 3_000_000), MEMORY)


if __name__ == "__main__":
    main()
