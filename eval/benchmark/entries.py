"""What an agent scored, as it is measured, saved and shipped. All else is worked out from this."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean

from pyragym.agents.provenance import Provenance
from pyragym.envs.errors import UserError
from pyragym.envs.stored import check_version, read_json
from pyragym.eval.benchmark import aggregates
from pyragym.eval.benchmark.aggregates import Scores
from pyragym.eval.benchmark.suite import (
    FOLDER,
    NEWEST_VERSION,
    TEST,
    Suite,
    Task,
    load_suite,
    tracks_in,
)
from pyragym.eval.benchmark.training import HOW_TO_STATE, REFERENCE, Training
from pyragym.eval.statistics import Estimate

FORMAT_VERSION = 1
RESULT_FILE = "benchmark.json"
BASELINES = FOLDER / "baselines"


@dataclass(frozen=True)
class TaskRuns:
    task: str
    raw: list[float]  # in the task's own measure, for each seed that plays in a way of its own
    errors: list[float]  # the standard error of each, from the luck of the deals
    illegal_moves: int
    sees_more: bool  # than the track's observation
    steps: int | None = None
    uses: list[str] | None = None
    grades: list[float] = field(default_factory=list)  # the score on the positions of each


@dataclass(frozen=True, kw_only=True)
class Entry:
    version: int
    suite: str = TEST
    agent: str
    quick: bool
    tasks: list[TaskRuns]
    provenance: Provenance

    def load_suite(self) -> Suite:
        return load_suite(self.version, self.suite)

    def played(self) -> list[tuple[Task, TaskRuns]]:
        return [(self.load_suite().tasks[runs.task], runs) for runs in self.tasks]

    def on(self, tasks: Iterable[Task | TaskRuns]) -> "Entry":
        """The part of it that has any of these tasks."""
        names = {each.name if isinstance(each, Task) else each.task for each in tasks}
        return replace(self, tasks=[runs for runs in self.tasks if runs.task in names])

    def on_track(self, track: str) -> "Entry":
        return self.on(self.load_suite().tasks_of(track))

    @property
    def tracks(self) -> list[str]:
        return tracks_in(task for task, _ in self.played())

    @property
    def seeds(self) -> int:
        return min(len(runs.raw) for runs in self.tasks)

    @property
    def sees_more(self) -> bool:
        return any(runs.sees_more for runs in self.tasks)

    @property
    def training(self) -> Training:
        return Training.of_all(Training(runs.steps, runs.uses) for runs in self.tasks)

    @property
    def is_whole(self) -> bool:
        """A built-in player leaves out the games that it does not know."""
        return len(self.tasks) == len(self.load_suite().tasks_of(self.tracks))

    @property
    def why_not_citable(self) -> str | None:
        if self.quick or self.suite != TEST:
            return "it is a quick run" if self.quick else f"it is on the {self.suite} suite"
        if self.load_suite().tiers and not self.training.is_stated:
            return f"it does not state its training: {HOW_TO_STATE}"
        return None if self.is_whole else "it does not play every game of its tracks"

    def scores(self) -> Scores:
        spans = [abs(task.one.score - task.zero.score) for task, _ in self.played()]
        return Scores(
            [task.normalise(runs.raw) for task, runs in self.played()],
            [fmean(runs.errors) / span for runs, span in zip(self.tasks, spans, strict=True)],
            [task.game.preset for task, _ in self.played()],
            self.load_suite().is_interquartile,
        )

    def score_of_tips(self) -> float:
        """On the same tasks."""
        tips = [replace(runs, raw=[task.tips]) for task, runs in self.played()]
        return aggregates.score(replace(self, tasks=tips).scores()).mean

    def chance_of_beating(self, other: "Entry") -> Estimate | None:
        """On the tasks that both have played, if there are any."""
        ours, theirs = self.on(other.tasks), other.on(self.tasks)
        return aggregates.improvement(ours.scores(), theirs.scores()) if ours.tasks else None


def is_saved_result(path: Path) -> bool:
    return (path / RESULT_FILE).exists() or (path.suffix.lower() == ".json" and not path.is_dir())


def read_entry(path: Path) -> Entry:
    """From a benchmark's folder or its JSON."""
    path = path / RESULT_FILE if path.is_dir() else path
    try:
        entry = read_json(path, Entry, FORMAT_VERSION)
    except UserError as error:
        raise UserError(f"expected the JSON of a benchmark, but {error}") from None
    check_version(f"{path} is from the benchmark's version", entry.version, NEWEST_VERSION)
    if not _is_complete(entry):
        raise UserError(f"{path} is damaged: it lacks some tasks or seeds of its tracks")
    for task, runs in entry.played():
        if not all(map(task.could_score, runs.raw, runs.errors)):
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


def _is_complete(entry: Entry) -> bool:
    names = [runs.task for runs in entry.tasks]
    if not names or names != [name for name in entry.load_suite().tasks if name in names]:
        return False
    are_full = all(len(runs.raw) == len(runs.errors) > 0 for runs in entry.tasks)
    return are_full and (entry.is_whole or entry.training.uses == [REFERENCE])


@functools.cache
def _shipped(version: int) -> list[Entry]:
    return [read_entry(path) for path in sorted((BASELINES / str(version)).glob("*.json"))]


def baselines_on(version: int, track: str) -> list[Entry]:
    return [entry.on_track(track) for entry in _shipped(version) if track in entry.tracks]
