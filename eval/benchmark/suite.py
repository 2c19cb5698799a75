"""The tasks of the benchmark, as seeds/benchmark-VERSION.json declares them."""

import functools
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyragym import seeds
from pyragym.agents.core.agent import Agent
from pyragym.agents.drinking.strangers import Strangers, Style
from pyragym.agents.registry import make_opponents
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError, one_of, whole_number
from pyragym.envs.games import Game, make_game
from pyragym.envs.level_sets import random_levels
from pyragym.eval.analysis.positions import Position

NEWEST_VERSION = 2
FOLDER = Path(seeds.__file__).parent
TEST, VALIDATION = "test", "validation"
WIN_RATE, PAYOFF, NASH_CONV, REGRET = "win rate", "payoff", "NashConv", "regret"
_ROUNDING = 1e-6  # an exact NashConv can come out just below zero
_MOST_SIPS = 1000  # no game of the suite pays so many
_RANGES = {WIN_RATE: (0, 1), PAYOFF: (-_MOST_SIPS, _MOST_SIPS)}
_QUICK_SHARE = 20  # a quick run plays one deal in so many


class Reference(NamedTuple):
    name: str
    score: float
    reach: float = 0.0  # of its 95% interval


@dataclass(frozen=True)
class Task:
    name: str
    track: str
    observations: list[str]  # that its track allows, the usual one first; none, if it allows all
    game: Game
    training_game: Game  # the one that an agent for this task is made for
    measure: str
    against: str | list[Style] | None
    deals: range
    positions: list[Position]  # to be answered, in place of deals to be played
    zero: Reference
    one: Reference
    tips: float
    paired_with: str  # the agent that shares the luck of the deals with both ends of the scale
    is_logarithmic: bool

    def count_deals(self, quick: bool) -> int:
        return len(self.positions or self.deals) // (_QUICK_SHARE if quick else 1)

    def opponents(self) -> list[Agent]:
        if isinstance(self.against, list):
            return make_opponents(Strangers(self.name, self.game, self.against), self.game)
        return make_opponents(self.against, self.game)

    def could_score(self, raw: float, error: float) -> bool:
        """Whether a stored score, with its standard error, is possible in this measure."""
        low, high = _RANGES.get(self.measure, (-_ROUNDING, _MOST_SIPS))
        return bool(low <= raw <= high and 0 <= error <= high - low)

    def normalise(self, scores: Any) -> Array:
        zero, one, own = (np.array(each) for each in (self.zero.score, self.one.score, scores))
        if self.is_logarithmic:
            zero, one, own = (np.log(np.maximum(each, _ROUNDING)) for each in (zero, one, own))
        normalised: Array = (own - zero) / (one - zero)
        return normalised


@dataclass(frozen=True)
class Suite:
    version: int
    name: str  # TEST or VALIDATION
    is_interquartile: bool  # a score is the middle half of all runs, and else the mean of the tasks
    tiers: list[int]  # the most steps of training in each. With none, an entry need state nothing.
    tasks: dict[str, Task]

    def tasks_of(self, tracks: str | Iterable[str]) -> list[Task]:
        """In the suite's own order."""
        known = tracks_in(self.tasks.values())
        given = [tracks] if isinstance(tracks, str) else tracks
        kind = f"track of version {self.version}:"
        if not (wanted := {one_of(kind, track, known) for track in given}):
            raise UserError(f"name at least one track, from {', '.join(known)}")
        return [task for task in self.tasks.values() if task.track in wanted]


def tracks_in(tasks: Iterable[Task]) -> list[str]:
    return list(dict.fromkeys(task.track for task in tasks))


def load_suite(version: int = NEWEST_VERSION, name: str = TEST) -> Suite:
    version = whole_number("the benchmark's version", version, 1, NEWEST_VERSION)
    return _load(version, one_of("suite", name, (TEST, VALIDATION)))


@functools.cache
def _load(version: int, name: str) -> Suite:
    declared = json.loads((FOLDER / f"benchmark-{version}.json").read_text("utf-8"))
    tasks = {
        task["name"]: make_task(title, track | task | task.get(name, {}), declared["deals"][name])
        for title, track in declared["tracks"].items()
        for task in track["tasks"]
    }
    return Suite(version, name, declared["interquartile"], declared["tiers"], tasks)


def make_task(track: str, declared: dict[str, Any], first_deal: int) -> Task:
    """`declared` has its track's keys too, and those that this suite changes."""
    return Task(
        name=declared["name"],
        track=track,
        observations=declared["observations"],
        game=_game(declared),
        training_game=_game(declared.get("training", declared)),
        measure=declared["measure"],
        against=declared.get("against"),
        deals=range(first_deal, first_deal + declared.get("deals", 0)),
        positions=[Position(first_deal + n, *rest) for n, *rest in declared.get("positions", ())],
        zero=Reference(**declared["zero"]),
        one=Reference(**declared["one"]),
        tips=declared["tips"],
        paired_with=declared.get("paired_with", declared["zero"]["name"]),
        is_logarithmic=declared.get("logarithmic", False),
    )


def _game(declared: dict[str, Any]) -> Game:
    if "random_levels" in declared:
        return random_levels(**declared["random_levels"])
    return make_game(declared["game"], **declared["options"])
