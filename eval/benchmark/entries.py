"""What an agent scored, as it is measured, saved and shipped. All else is worked out from this."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pyragym.agents.provenance import Provenance
from pyragym.envs.errors import UserError
from pyragym.envs.stored import read_json
from pyragym.eval.benchmark import suite
from pyragym.eval.benchmark.aggregates import Scores
from pyragym.eval.benchmark.suite import Task

FORMAT_VERSION = 1
RESULT_FILE = "benchmark.json"
BASELINES = suite.FOLDER / "baselines"


@dataclass(frozen=True)
class TaskRuns:
    task: str
    raw: list[float]  # by seed, in the task's own measure
    errors: list[float]  # the standard error of each, from the luck of the deals
    illegal_moves: int
    sees_more: bool  # than the track's observation


@dataclass(frozen=True)
class Entry:
    version: int  # of the suite
    agent: str
    quick: bool
    tasks: list[TaskRuns]
    provenance: Provenance

    @property
    def seeds(self) -> int:
        return len(self.tasks[0].raw)

    @property
    def tracks(self) -> list[str]:
        return list(dict.fromkeys(suite.every_task()[runs.task].track for runs in self.tasks))

    def runs_on(self, task: Task) -> TaskRuns:
        return next(runs for runs in self.tasks if runs.task == task.name)

    def sees_more_on(self, tasks: Sequence[Task]) -> bool:
        return any(self.runs_on(task).sees_more for task in tasks)

    def scores_on(self, tasks: Sequence[Task]) -> Scores:
        return Scores(
            np.array([task.normalise(self.runs_on(task).raw) for task in tasks]),
            np.array([np.mean(self.runs_on(task).errors) / abs(task.span) for task in tasks]),
            [task.game.preset for task in tasks],
        )


def is_saved_result(path: Path) -> bool:
    return (path / RESULT_FILE).exists() or (path.suffix.lower() == ".json" and not path.is_dir())


def read_entry(path: Path) -> Entry:
    """From a benchmark's folder or its JSON."""
    path = path / RESULT_FILE if path.is_dir() else path
    try:
        entry = read_json(path, Entry, FORMAT_VERSION)
    except UserError as error:
        raise UserError(f"expected the JSON of a benchmark, but {error}") from None
    if entry.version != suite.VERSION:
        raise UserError(
            f"{path} is from version {entry.version} of the benchmark, and this is version "
            f"{suite.VERSION}; scores of different versions cannot be compared"
        )
    if not _is_whole(entry):
        raise UserError(f"{path} is damaged: it lacks some tasks or seeds of its tracks")
    for task in suite.tasks_of(entry.tracks):
        if not all(map(task.could_score, entry.runs_on(task).raw, entry.runs_on(task).errors)):
            raise UserError(
                f"{path} is damaged: it has an impossible {task.measure} on {task.name}"
            )
        then, now = entry.provenance["rules"].get(task.game.preset), task.game.family.rules_version
        if then != now:
            raise UserError(
                f"{path} is from version {then} of the rules of {task.game.preset}, and this is "
                f"version {now}; scores of different versions cannot be compared"
            )
    return entry


def _is_whole(entry: Entry) -> bool:
    names = [runs.task for runs in entry.tasks]
    if not (names and set(names) <= set(suite.every_task()) and entry.seeds):
        return False
    columns = [column for runs in entry.tasks for column in (runs.raw, runs.errors)]
    are_full = all(len(each) == entry.seeds for each in columns)
    return are_full and names == [task.name for task in suite.tasks_of(entry.tracks)]


@functools.cache
def _shipped() -> list[Entry]:
    return [read_entry(path) for path in sorted(BASELINES.glob("*.json"))]


def baselines_on(track: str) -> list[Entry]:
    return [entry for entry in _shipped() if track in entry.tracks]
