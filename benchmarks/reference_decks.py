"""Check every published shortest length: python benchmarks/reference_decks.py FOLDER.

FOLDER holds decks.txt from github.com/mchung94/pyramid-solver, and PRESET-shortest.txt with the
length of each deck's shortest win, or 0.
"""

import sys
import time
from pathlib import Path

import pyragym


def count_disagreements(folder: Path, preset: str) -> int:
    decks = (folder / "decks.txt").read_text().splitlines()
    lengths = [int(word) for word in (folder / f"{preset}-shortest.txt").read_text().split()]
    began, wrong = time.perf_counter(), 0
    for line, (deck, length) in enumerate(zip(decks, lengths, strict=False), 1):
        found = pyragym.solve(preset, deck=deck, shortest=True)
        is_proved = found.is_shortest or found.solvable is False
        if not is_proved or len(found.actions) != length:
            wrong += 1
            print(f"{preset}, line {line}: published {length}, found {found}", flush=True)
    seconds = time.perf_counter() - began
    print(
        f"{preset}: {len(lengths) - wrong} of {len(lengths)} agree, in {seconds:.0f} s", flush=True
    )
    return wrong


if __name__ == "__main__":
    presets = ("tripeaks-wrap", "pyramid-microsoft")
    sys.exit(sum(count_disagreements(Path(sys.argv[1]), preset) for preset in presets) > 0)
