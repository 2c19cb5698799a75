"""Time `solve --fair` on one core: python benchmarks/optimum_speed.py [DECKS].

The decks are those of Golf whose optimum another program found, and every answer is checked. Each
is solved in a process of its own, so that the peak of memory is its own.
"""

import multiprocessing
import resource
import sys
import time
from pathlib import Path

import numpy as np

import pyragym

REFERENCE = Path(__file__).parents[1] / "tests" / "cases" / "golf-optimum.txt"


def measure(line: str) -> tuple[float, float, float]:
    """CPU seconds, the process's peak in MB, and the distance from the other program's answer."""
    deck, expected = line.split("\t")
    began = time.process_time()
    chance = pyragym.solve("golf", deck=deck, fair=True).chance
    seconds, peak = time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / 1024, abs(chance - float(expected))


def main(decks: int | None) -> None:
    pyragym.solve("golf", 0, after=["draw"] * 12, fair=True)  # compiles
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        rows = pool.map(measure, REFERENCE.read_text("utf-8").splitlines()[:decks], chunksize=1)
    for title, column in zip(("seconds", "peak MB", "error"), np.transpose(rows), strict=True):
        mean, median, most = column.mean(), np.median(column), column.max()
        print(f"{title}: mean {mean:.4g}, median {median:.4g}, most {most:.4g}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else None)
