"""Check our solver against others: python benchmarks/reference_decks.py FOLDER.

FOLDER holds decks.txt from github.com/mchung94/pyramid-solver, and PRESET-shortest.txt with the
length of each deck's shortest win, or 0. Each line of its klondike.txt has a deck, a tab, and 1 if
github.com/vuonghy2442/lonelybot can win it.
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


def count_wrong_verdicts(folder: Path) -> int:
    pyragym.solve("klondike", deal=1)  # compiles
    agreed, quick, lines = 0, 0, (folder / "klondike.txt").read_text().splitlines()
    for deck, verdict in (line.split("\t") for line in lines):
        began = time.process_time()
        solvable = pyragym.solve("klondike", deck=deck, memory_mb=6000).solvable
        quick += solvable is not None and time.process_time() - began < 2
        agreed += solvable == (verdict == "1")
    print(f"klondike: {agreed} of {len(lines)} agree, {quick} within two seconds", flush=True)
    return len(lines) - agreed


if __name__ == "__main__":
    folder, presets = Path(sys.argv[1]), ("tripeaks-wrap", "pyramid-microsoft")
    wrong = count_wrong_verdicts(folder)
    sys.exit(wrong + sum(count_disagreements(folder, preset) for preset in presets) > 0)
