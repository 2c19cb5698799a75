"""Frozen ranges of deal numbers. Published figures depend on them, so they never change."""

import json
from importlib import resources

_stored = json.loads(resources.files(__name__).joinpath("suites.json").read_text("utf-8"))


def _as_range(entry: dict[str, int]) -> range:
    return range(entry["first"], entry["first"] + entry["count"])


SUITES: dict[str, range] = {name: _as_range(entry) for name, entry in _stored["suites"].items()}

# Every seeded or unseeded reset draws from here, so no training run can meet a suite's deal.
TRAINING: range = _as_range(_stored["training"])
