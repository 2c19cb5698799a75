"""Time a deal of `pyragym.solve` on one core: python benchmarks/solver_speed.py [DEALS].

The time includes replaying each solution by the rules. Last comes the whole command, on a file.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scaling import python

import pyragym
from pyragym.envs.core.cards import format_deck

PRESETS = (
    "pyramid",
    "pyramid-microsoft",
    "tripeaks-wrap",
    "tripeaks",
    "pyramid-redeal",
    "tuts-tomb",
    "golf",
    "golf-wrap",
    "black-hole",
)


def main(deals: int) -> None:
    print(f"ms a deal, over the first {deals:,} test deals")
    print(f"{'game':20}{'mean':>8}{'median':>8}{'most':>8}{'winnable':>10}{'unknown':>9}")
    for preset in PRESETS:
        for deal in range(30):  # compiles
            pyragym.solve(preset, deal)
        times, verdicts = [], []
        for deal in range(deals):
            began = time.process_time()
            verdicts.append(pyragym.solve(preset, deal).solvable)
            times.append((time.process_time() - began) * 1000)
        figures = f"{np.mean(times):8.2f}{np.median(times):8.2f}{max(times):8.0f}"
        print(f"{preset:20}{figures}{verdicts.count(True):10}{verdicts.count(None):9}", flush=True)


def whole_command(decks: int = 5000) -> None:
    cards = pyragym.make_game("tripeaks-wrap").deal(range(decks))["cards"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "decks.txt")
        path.write_text("\n".join(map(format_deck, cards)))
        line = "-m", "pyragym", "solve", "tripeaks-wrap", path, "--workers", 1
        low, middle, high = sorted(python(*line).seconds for _ in range(3))
    print(f"solve tripeaks-wrap, {decks:,} decks: {middle:.1f} s ({low:.1f} to {high:.1f})")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
    whole_command()
