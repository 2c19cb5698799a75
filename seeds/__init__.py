"""Frozen suites of deal numbers. Published figures depend on them, so they never change."""

import itertools
import json
from importlib import resources

_stored = json.loads(resources.files(__name__).joinpath("suites.json").read_text("utf-8"))


def _as_range(entry: dict[str, int]) -> range:
    return range(entry["first"], entry["first"] + entry["count"])


SUITES: dict[str, range] = {name: _as_range(entry) for name, entry in _stored["suites"].items()}

# Every seeded or unseeded reset draws from here, so no training run can meet a suite's deal.
TRAINING: range = _as_range(_stored["training"])

# Where each preset's lists of winnable deals come from.
WINNABLE_SOURCES = {
    "test": SUITES["test"],
    "training": TRAINING,
    "validation": SUITES["validation"],
}


def winnable(preset: str, source: str = "test") -> list[int]:
    """The first deals of a range, such as "validation", that can be won with every card known."""
    stored = resources.files(__name__).joinpath("winnable", f"{preset}.json")
    if not stored.is_file() or source not in WINNABLE_SOURCES:
        raise ValueError(f"there is no suite of winnable {source!r} deals for {preset!r}")
    steps = map(int, json.loads(stored.read_text("utf-8"))["steps"][source].split())
    return [WINNABLE_SOURCES[source][offset] for offset in itertools.accumulate(steps)]


def optimum(preset: str) -> dict[int, float]:
    """For the first test deals of a Golf preset, the chance of winning by the best fair play."""
    stored = resources.files(__name__).joinpath("optimum", f"{preset}.json")
    if not stored.is_file():
        raise ValueError(f"the optimum of {preset!r} has not been computed")
    return dict(zip(SUITES["test"], json.loads(stored.read_text("utf-8"))["test"], strict=False))


def encode_winnable(suites: dict[str, list[int]]) -> str:
    """Each deal is stored as the step from the one before, or from the start of its range."""
    steps = {
        source: " ".join(
            str(after - before)
            for before, after in itertools.pairwise([WINNABLE_SOURCES[source].start, *deals])
        )
        for source, deals in suites.items()
    }
    return json.dumps({"format": 1, "steps": steps}, indent=2) + "\n"
