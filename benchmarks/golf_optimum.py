"""Extend the shipped optimum of a Golf preset: python benchmarks/golf_optimum.py PRESET DEALS.

It saves after each deal, so it can stop and carry on.
"""

import json
import sys
from pathlib import Path

import pyragym
from pyragym.seeds import SUITES

MEMORY_MB = 16_000  # every deal must be decided, or the hardest would drop out of the mean


def main(preset: str, deals: int) -> None:
    path = Path(__file__).parents[1] / "seeds" / "optimum" / f"{preset}.json"
    chances = json.loads(path.read_text("utf-8"))["test"] if path.exists() else []
    for deal in SUITES["test"][len(chances) : deals]:
        chance = pyragym.solve(preset, deal, fair=True, memory_mb=MEMORY_MB).chance
        if chance is None:
            raise RuntimeError(f"deal {deal} of {preset} is beyond the solver's limits")
        chances.append(float(f"{chance:.6g}"))
        path.write_text(json.dumps({"format": 1, "test": chances}) + "\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
