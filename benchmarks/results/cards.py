"""The network `cards`, which learns from the observation alone, and what memory is worth to it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from depends import of_training
from markup import estimate, plus_or_minus, prose, table
from measured import Result, figures, kept, trained
from scipy import stats

import pyragym
from pyragym.envs.compiled.jit import Array
from pyragym.envs.games import Game
from pyragym.eval.statistics import measure_of

SEEDS = range(3)


class Task(NamedTuple):
    million_steps: int
    deals: int
    against: str | None = None
    hidden: tuple[int, ...] | None = None


TASKS = {
    "tripeaks": Task(4, 100_000),
    "pyramid-microsoft": Task(20, 50_000, hidden=(24, 24)),
    "pyramid": Task(4, 100_000),
    "golf": Task(4, 100_000),
    "black-hole": Task(3, 20_000),
    "level": Task(3, 50_000),
    "drinking-bluff": Task(4, 4000, "tips"),
}
MEMORY_TASKS = {
    "tripeaks": TASKS["tripeaks"],
    "pyramid-microsoft": Task(3, 50_000),
    "drinking-bluff": Task(5, 4000, "caller"),
}
# With no memory, with a memory, and with the usual observation, which needs none.
ARMS = (("cards", "table"), ("cards-gru", "table"), ("cards", None))


@kept(lambda preset, network, *_: of_training(preset, network, preset != "drinking-bluff"))
def from_observation(
    preset: str, network: str, observation: str | None, seed: int, task: Task
) -> Result:
    """The last weights are tested, so that no run gains from a lucky validation."""
    game = tested = pyragym.make_game(preset)
    if preset == "level":
        game, tested = pyragym.random_levels(200, seed=1), pyragym.random_levels(100, seed=4)
    folder = run_folder(game, network, observation, seed, task)
    result = pyragym.evaluate(tested, folder, task.deals, against=task.against, workers=1)
    return figures(result["agents"][0])


def run_folder(game: Game, network: str, observation: str | None, seed: int, task: Task) -> Path:
    changes = {"validations": 0, "observation": observation, "hidden": task.hidden}
    changes = {name: value for name, value in changes.items() if value is not None}
    setup = {"network": network, "seed": seed, "against": task.against, "changes": changes}
    rules = game.changes.values() if game.preset != "level" else ()
    name = "-".join(map(str, (network, game.preset, *rules, observation, seed, *task[:3])))
    return trained(name, game, steps=task.million_steps * 10**6, workers=1, **setup)


def runs(preset: str, task: Task, arm: tuple[str, str | None] = ARMS[-1]) -> list[Result]:
    return [from_observation(preset, *arm, seed, task) for seed in SEEDS]


def scores(preset: str, found: list[Result], key: str = "mean") -> Array:
    return measure_of(pyragym.make_game(preset)).scale * np.array([row[key] for row in found])


def over_seeds(values: Array) -> Result:
    """The mean, with Student's interval."""
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    return {"mean": values.mean(), "low": low, "high": high}


def from_the_observation() -> str:
    rows = [["Game", "M steps", "Deals", "Each seed", "Mean", "Paired difference from `tips`"]]
    for preset, task in TASKS.items():
        own, gains = (scores(preset, runs(preset, task), key) for key in ("mean", "difference"))
        each = ", ".join(f"{score:.2f}" for score in own)
        cells = estimate(over_seeds(own), ".2f", 1), estimate(over_seeds(gains), "+.2f", 1)
        rows.append([f"`{preset}`", str(task.million_steps), f"{task.deals:,}", each, *cells])
    lead = prose(
        "The win % of `--network cards` with its last weights, or its payoff where it learned and "
        "played against `tips`. Intervals are over the seeds. `level` learned on "
        "`random_levels(200, seed=1)`, and played `random_levels(100, seed=4)`. The settings are "
        "the defaults, except for `hidden=24,24` in `pyramid-microsoft`."
    )
    return f"{lead}\n\n{table(rows)}"


def memory_arms(preset: str) -> list[Array]:
    return [scores(preset, runs(preset, MEMORY_TASKS[preset], arm)) for arm in ARMS]


def share_recovered(preset: str) -> float:
    none, remembering, told = (each.mean() for each in memory_arms(preset))
    return (remembering - none) / (told - none)


def _gain(values: Array, without: Array) -> str:
    low, high = stats.ttest_ind(values, without, equal_var=False).confidence_interval()
    return plus_or_minus(values.mean() - without.mean(), low, high, "+.2f")


def memory() -> str:
    rows = [["Game", "M steps", "No memory", "Told all", "The gap", "Gain of `cards-gru`", "Share"]]
    for preset, task in MEMORY_TASKS.items():
        none, remembering, told = memory_arms(preset)
        means = (f"{each.mean():.2f}" for each in (none, told))
        gains = _gain(told, none), _gain(remembering, none), f"{share_recovered(preset):.0%}"
        rows.append([f"`{preset}`", str(task.million_steps), *means, *gains])
    lead = prose(
        "`cards` with the table observation, and with the usual observation, beside `cards-gru` "
        "with the table observation. Each figure is a win %, or a payoff against `caller`, over "
        f"{len(SEEDS)} seeds, with Welch's interval."
    )
    return f"{lead}\n\n{table(rows)}"
