"""The suite as seeds/benchmark-1.json declares it."""

import functools
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyragym import seeds
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import Game, make_game
from pyragym.envs.level_sets import random_levels

VERSION = 1
FOLDER = Path(seeds.__file__).parent
NASH_CONV = "NashConv"
# No game of the suite pays 1,000 sips. An exact NashConv can round to just below zero.
_RANGES = {"win rate": (0, 1), "payoff": (-1000, 1000), NASH_CONV: (-1e-6, 1000)}
QUICK_SHARE = 20  # a quick run plays one deal in so many


class Reference(NamedTuple):
    name: str
    score: float


@dataclass(frozen=True)
class Task:
    name: str
    track: str
    observations: list[str]  # that its track allows, the usual one first
    game: Game
    training_game: Game  # the one that an agent for this task is made for
    measure: str
    against: str | None
    deals: int
    zero: Reference
    one: Reference
    tips: float

    def count_deals(self, quick: bool) -> int:
        return self.deals // QUICK_SHARE if quick else self.deals

    def could_score(self, raw: float, error: float) -> bool:
        """Whether a stored score, with its standard error, is possible in this measure."""
        low, high = _RANGES[self.measure]
        return bool(low <= raw <= high and 0 <= error <= high - low)

    def normalise(self, scores: Any) -> Array:
        normalised: Array = (np.array(scores) - self.zero.score) / self.span
        return normalised

    @property
    def span(self) -> float:
        """Below zero for NashConv, of which less is better."""
        return self.one.score - self.zero.score


@functools.cache
def every_task() -> dict[str, Task]:
    declared = json.loads((FOLDER / f"benchmark-{VERSION}.json").read_text("utf-8"))
    return {
        task["name"]: Task(
            name=task["name"],
            track=name,
            observations=track["observations"],
            game=_game(task),
            training_game=_game(track.get("training", task)),
            measure=task["measure"],
            against=task.get("against"),
            deals=task.get("deals", 0),
            zero=Reference(**task["zero"]),
            one=Reference(**task["one"]),
            tips=task["tips"],
        )
        for name, track in declared["tracks"].items()
        for task in track["tasks"]
    }


def tasks_of(tracks: str | Iterable[str]) -> list[Task]:
    """In the suite's own order."""
    tasks = every_task().values()
    known = list(dict.fromkeys(task.track for task in tasks))
    given = [tracks] if isinstance(tracks, str) else tracks
    if not (wanted := {one_of("track", track, known) for track in given}):
        raise UserError(f"name at least one track, from {', '.join(known)}")
    return [task for task in tasks if task.track in wanted]


def _game(declared: dict[str, Any]) -> Game:
    if "random_levels" in declared:
        return random_levels(**declared["random_levels"])
    return make_game(declared["game"], **declared["options"])
